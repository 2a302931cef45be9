#include "frontend/HostGroups.h"

#include "frontend/Scopes.h"
#include "frontend/Words.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

namespace warplint {
namespace {

using namespace clang;
using Words = llvm::ArrayRef<Word>;

constexpr StringRef architectureMacro = "__CUDA_ARCH__";

/// Takes a whole directive, or else one word.
Words takePiece(Words &words) {
  size_t size = 1;
  if (words.front().kind == tok::hash && words.front().startsLine)
    while (size < words.size() && !words[size].startsLine)
      ++size;
  const Words piece = words.take_front(size);
  words = words.drop_front(size);
  return piece;
}

StringRef directiveOf(Words piece) { return piece.size() > 1 ? piece[1].text : ""; }

bool mentions(Words words, StringRef name) {
  return llvm::is_contained(llvm::map_range(words, std::mem_fn(&Word::text)), name);
}

enum class Pass : uint8_t { Unknown, Host, Device };

/// The one pass in which a whole expression is true.
Pass passOfExpression(Words expression) {
  std::string text;
  for (const Word &word : expression)
    if (word.kind != tok::l_paren && word.kind != tok::r_paren)
      text += word.text == architectureMacro ? "@" : word.text;
  if (llvm::is_contained({"!defined@", "!@", "@==0"}, text))
    return Pass::Host;
  return llvm::is_contained({"defined@", "@", "@>0", "@!=0", "defined@&&@>0"}, text)
             ? Pass::Device
             : Pass::Unknown;
}

Pass passOf(Words directive) {
  if (directiveOf(directive) == "if")
    return passOfExpression(directive.drop_front(2));
  if (directive.size() != 3 || directive[2].text != architectureMacro)
    return Pass::Unknown;
  return directiveOf(directive) == "ifndef" ? Pass::Host : Pass::Device;
}

/// In `#if a && b && c`, the operand that only the host pass meets.
Words hostOperandOf(Words directive) {
  Words found;
  int depth = 0;
  const Word *start = directive.begin() + 2;
  for (const Word &word : directive.drop_front(2)) {
    depth += (word.kind == tok::l_paren ? 1 : 0) - (word.kind == tok::r_paren ? 1 : 0);
    if (depth == 0 && (word.kind == tok::pipepipe || word.kind == tok::question))
      return {};
    if (depth != 0 || (word.kind != tok::ampamp && &word != &directive.back()))
      continue;
    if (const Words operand(start, word.kind == tok::ampamp ? &word : directive.end());
        passOfExpression(operand) == Pass::Host)
      found = operand;
    start = &word + 1;
  }
  return found;
}

struct Conditional {
  /// From its `#if` to its `#endif`.
  llvm::SmallVector<Words, 3> directives;
  bool isAmongDeclarations = false;

  Words group(size_t index) const {
    return index + 1 < directives.size()
               ? Words(directives[index].end(), directives[index + 1].begin())
               : Words();
  }
};

/// Those that test the macro and stand between declarations.
std::vector<Conditional> conditionalsOf(Words words) {
  std::vector<Conditional> found;
  std::vector<std::pair<Conditional, Scopes>> open;
  Scopes scopes;
  while (!words.empty()) {
    const Words piece = takePiece(words);
    const StringRef name = directiveOf(piece);
    if (piece.front().kind != tok::hash) {
      scopes.take(piece.front().kind, piece.front().text);
    } else if (name.starts_with("if")) {
      open.push_back({{{piece}, scopes.isBetweenDeclarations()}, scopes});
    } else if (!open.empty() && (name.starts_with("el") || name == "endif")) {
      auto &[conditional, before] = open.back();
      conditional.directives.push_back(piece);
      conditional.isAmongDeclarations &= scopes.current() == Scopes::Declarations;
      if (name != "endif") {
        scopes = before;
        continue;
      }
      if (conditional.isAmongDeclarations &&
          mentions(conditional.directives.front(), architectureMacro))
        found.push_back(conditional);
      open.pop_back();
    }
  }
  return found;
}

/// What a group adds to the scope around it, going by its punctuation.
struct Contents {
  llvm::StringSet<> names;
  llvm::StringSet<> macros;
  bool hasCode = false;
  bool hasInclude = false;
  /// It stops the compiler, or changes how later code is read.
  bool isUnsafe = false;

  void add(Words words) {
    int depth = 0;
    while (!words.empty()) {
      const Words piece = takePiece(words);
      const Word &word = piece.front();
      if (word.kind == tok::hash) {
        addDirective(piece);
        continue;
      }
      hasCode = true;
      depth += (word.kind == tok::l_paren || word.kind == tok::l_brace ? 1 : 0) -
               (word.kind == tok::r_paren || word.kind == tok::r_brace ? 1 : 0);
      if (depth == 0 && word.kind == tok::raw_identifier && !words.empty() &&
          llvm::is_contained({tok::l_paren, tok::l_brace, tok::l_square, tok::equal, tok::semi,
                              tok::comma, tok::colon},
                             words.front().kind) &&
          !llvm::is_contained({"const", "noexcept", "__attribute__", "namespace"}, word.text))
        names.insert(word.text);
      if (depth == 0 && word.text == "operator")
        names.insert(word.text);
    }
    isUnsafe = isUnsafe || depth != 0;
  }

  void addDirective(Words directive) {
    const StringRef name = directiveOf(directive);
    if ((name == "define" || name == "undef") && directive.size() > 2)
      macros.insert(directive[2].text);
    hasInclude = hasInclude || name == "include";
    isUnsafe = isUnsafe || name == "error";
  }
};

/// A conditional, sorted by pass.
struct Choice {
  const Conditional &conditional;
  Words host;
  Words device;
  /// Set if the condition asks for more than the host pass.
  Words operand;
};

Choice choiceOf(const Conditional &conditional) {
  const auto &directives = conditional.directives;
  const bool isTwoWay = directives.size() == 3 && directiveOf(directives[1]) == "else";
  const Pass first = directives.size() == 2 || isTwoWay ? passOf(directives[0]) : Pass::Unknown;
  if (first != Pass::Unknown)
    return {conditional, conditional.group(first == Pass::Host ? 0 : 1),
            conditional.group(first == Pass::Host ? 1 : 0)};
  if (const Words operand = hostOperandOf(directives[0]);
      directives.size() == 2 && !operand.empty())
    return {conditional, conditional.group(0), {}, operand};
  return {conditional, {}, Words(directives.front().end(), directives.back().begin())};
}

/// The names that the text uses outside its host groups.
llvm::StringSet<> namesOutside(Words words, llvm::ArrayRef<Choice> choices) {
  std::vector<bool> isHost(words.size());
  for (const Choice &choice : choices)
    if (!choice.host.empty())
      std::fill_n(isHost.begin() + (choice.host.begin() - words.begin()), choice.host.size(), true);
  llvm::StringSet<> names;
  for (const auto &[word, isInHostGroup] : llvm::zip(words, isHost))
    if (!isInHostGroup && word.kind == tok::raw_identifier)
      names.insert(word.text);
  return names;
}

/// A host group must not be the twin of something for the device, nor stand in for a built-in.
bool isHarmless(const Choice &choice, const Contents &device, const llvm::StringSet<> &outside) {
  Contents host;
  host.add(choice.host);
  Contents alternative;
  alternative.add(choice.device);
  const auto isTwin = [&](StringRef name) {
    return device.names.contains(name) || device.macros.contains(name);
  };
  const auto reachesDevice = [&](StringRef macro) {
    return macro.starts_with("__") || outside.contains(macro);
  };
  return (host.hasCode || host.hasInclude) && !host.isUnsafe && !alternative.hasInclude &&
         !mentions(choice.host, "__device__") && !mentions(choice.host, "__global__") &&
         llvm::none_of(host.names.keys(), isTwin) &&
         llvm::none_of(host.macros.keys(), reachesDevice);
}

void blank(std::string &text, Words words) {
  for (const Word &word : words)
    for (char &one : llvm::MutableArrayRef(text.data() + word.offset, word.text.size()))
      one = one == '\n' || one == '\r' ? one : ' ';
}

} // namespace

void revealHostGroups(std::string &text, DeviceAlternatives alternatives) {
  if (!StringRef(text).contains(architectureMacro))
    return;
  const std::string original = text;
  const std::vector<Word> words = wordsOf(original);
  const std::vector<Conditional> conditionals = conditionalsOf(words);
  std::vector<Choice> choices;
  Contents device;
  for (const Conditional &conditional : conditionals)
    device.add(choices.emplace_back(choiceOf(conditional)).device);
  const llvm::StringSet<> outside = namesOutside(words, choices);
  for (const Choice &choice : choices) {
    if ((alternatives == DeviceAlternatives::Win && !choice.device.empty()) ||
        !isHarmless(choice, device, outside))
      continue;
    if (choice.operand.empty()) {
      for (const Words directive : choice.conditional.directives)
        blank(text, directive);
    } else {
      blank(text, choice.operand);
      text[choice.operand.front().offset] = '1';
    }
  }
}

} // namespace warplint
