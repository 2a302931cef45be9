#include "frontend/Directives.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

namespace warplint {
namespace {

using namespace clang;

struct Directive {
  StringRef text;
  SmallVector<StringRef, 4> words;

  StringRef word(size_t index) const { return index < words.size() ? words[index] : ""; }
  StringRef name() const { return word(1); }
  bool isPragmaOnce() const { return name() == "pragma" && word(2) == "once"; }
  /// How many conditionals it opens.
  int nesting() const { return (name().starts_with("if") ? 1 : 0) - (name() == "endif" ? 1 : 0); }
};

/// Up to the first token that is in none.
std::vector<Directive> readDirectives(const std::string &file) {
  LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.LineComment = 1;
  Lexer lexer(SourceLocation(), language, file.data(), file.data(), file.data() + file.size());
  std::vector<Directive> directives;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    const StringRef word(lexer.getBufferLocation() - token.getLength(), token.getLength());
    if (token.isAtStartOfLine() || directives.empty()) {
      if (token.isNot(tok::hash))
        break;
      directives.push_back({word, {}});
    }
    Directive &last = directives.back();
    last.text = StringRef(file).slice(last.text.begin() - file.data(), word.end() - file.data());
    last.words.push_back(word);
  }
  return directives;
}

/// Fixes and suppressions look for the file's own macros in its text, so those stay there.
bool canMove(const Directive &directive, StringRef file) {
  if (directive.name() == "define")
    return !directive.text.contains('(') && !file.contains("NOLINT");
  return llvm::is_contained(
      {"include", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "error", "warning"},
      directive.name());
}

/// Takes directives up to the last include that is in no open conditional.
LeadingDirectives takeMovable(ArrayRef<Directive> directives, StringRef file) {
  LeadingDirectives taken;
  LeadingDirectives pending;
  int depth = 0;
  bool hasInclude = false;
  for (const Directive &directive : directives) {
    if (directive.isPragmaOnce())
      continue;
    depth += directive.nesting();
    if (!canMove(directive, file) || depth < 0)
      break;
    pending.text += directive.text.str() + "\n";
    pending.spans.emplace_back(directive.text.data() - file.data(), directive.text.size());
    const bool includes = directive.name() == "include";
    const StringRef operand = directive.word(2);
    if ((includes && !operand.starts_with("<")) || directive.text.contains("__has_include"))
      pending.quotedNames.emplace_back(operand.starts_with("\"") ? operand.trim('"') : "");
    hasInclude = hasInclude || includes;
    if (depth == 0 && std::exchange(hasInclude, false))
      taken = pending;
  }
  return taken;
}

bool startWithGuard(ArrayRef<Directive> directives) {
  return directives.size() > 2 && directives[0].name() == "ifndef" &&
         directives[1].name() == "define" && directives[0].word(2) == directives[1].word(2) &&
         directives[2].name() != "endif";
}

} // namespace

void LeadingDirectives::removeFrom(std::string &file) const {
  for (const auto &[offset, length] : spans)
    for (char &one : MutableArrayRef(file.data() + offset, length))
      one = one == '\n' || one == '\r' ? one : ' ';
}

LeadingDirectives leadingDirectivesOf(const std::string &file) {
  const std::vector<Directive> directives = readDirectives(file);
  LeadingDirectives leading = takeMovable(directives, file);
  if (!leading.text.empty() || !startWithGuard(directives))
    return leading;
  // An include guard stays in the file, so the preamble has its macro only while it needs it.
  leading = takeMovable(ArrayRef(directives).drop_front(2), file);
  const std::string guard = directives[0].word(2).str();
  if (!leading.text.empty())
    leading.text = "#ifndef " + guard + "\n" + directives[1].text.str() + "\n" + leading.text +
                   "#undef " + guard + "\n#endif\n";
  return leading;
}

Opening openingOf(const std::string &file) {
  std::vector<Directive> directives = readDirectives(file);
  Opening opening;
  opening.isGuarded = std::erase_if(directives, std::mem_fn(&Directive::isPragmaOnce)) > 0;
  if (startWithGuard(directives)) {
    opening.isGuarded = true;
    directives.erase(directives.begin(), directives.begin() + 2);
  }
  int depth = 0;
  for (const Directive &directive : directives) {
    depth += directive.nesting();
    if (depth < 0 || (depth == 0 && directive.name().starts_with("el")))
      break;
    const StringRef operand = directive.text.split("include").second.ltrim();
    if (depth > 0 || directive.name() != "include" || operand.find_first_of("\"<") != 0)
      continue;
    opening.includes.push_back(
        {operand.slice(1, operand.find_first_of("\">", 1)).str(), operand.starts_with("\"")});
    opening.startsWithInclude = opening.startsWithInclude || &directive == directives.data();
  }
  return opening;
}

} // namespace warplint
