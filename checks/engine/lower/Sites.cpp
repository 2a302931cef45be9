// Copies places in the source into the module.
#include "engine/lower/Lowering.h"

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

namespace warplint {
namespace {

using namespace clang;

constexpr size_t longestQuote = 72;

/// Empty if it is too long to quote.
SmallString<longestQuote> onOneLine(StringRef text) {
  SmallString<longestQuote> line;
  for (auto [word, rest] = llvm::getToken(text); !word.empty();
       std::tie(word, rest) = llvm::getToken(rest)) {
    line.append({line.empty() ? "" : " ", word});
    if (line.size() > longestQuote)
      return {};
  }
  return line;
}

bool isNearSuppression(const SourceManager &sources, SourceLocation place) {
  const auto [file, offset] = sources.getDecomposedSpellingLoc(place);
  const StringRef text = sources.getBufferData(file);
  const size_t lineBefore = text.rfind('\n', text.rfind('\n', offset)) + 1;
  return text.slice(lineBefore, text.find('\n', offset)).contains("NOLINT");
}

} // namespace

void Lowering::describe(ir::Site &site, SourceRange range) {
  const LangOptions &language = context.getLangOpts();
  const SourceLocation first = range.getBegin();
  const SourceLocation begin = sources.getFileLoc(first);
  CharSourceRange spelled =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(range), sources, language);
  if (spelled.isValid() && spelled.getBegin() == begin) {
    site.text = image.text(onOneLine(Lexer::getSourceText(spelled, sources, language)));
  } else {
    spelled = CharSourceRange::getCharRange(
        begin, Lexer::getLocForEndOfToken(begin, 0, sources, language));
  }
  if (first.isMacroID() && sources.getSpellingLoc(first) != begin) {
    site.macro =
        image.text(Lexer::getSourceText(CharSourceRange::getTokenRange(begin), sources, language));
    if (!sources.isInSystemMacro(first) && isNearSuppression(sources, first)) {
      site.macroFile = image.text(sources.getFilename(sources.getSpellingLoc(first)));
      site.macroLine = sources.getSpellingLineNumber(first);
    }
  }
  const SourceLocation end = spelled.getEnd().isValid() ? spelled.getEnd() : begin;
  site.module = &module;
  site.file = image.text(sources.getFilename(begin));
  std::tie(site.line, site.column) = positionOf(begin);
  std::tie(site.endLine, site.endColumn) = positionOf(end);
  site.isInLibrary = sources.isInSystemHeader(begin);
}

const ir::Site *Lowering::siteOf(SourceRange range) {
  if (range.getBegin().isInvalid())
    return nullptr;
  if (range.getEnd().isInvalid())
    range.setEnd(range.getBegin());
  ir::Site *&site = sites[{range.getBegin(), range.getEnd()}];
  if (site == nullptr)
    describe(*(site = &image.make<ir::Site>()), range);
  return site;
}

} // namespace warplint
