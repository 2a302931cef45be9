#include "engine/evaluate/walk/Sites.h"

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

namespace warplint {
namespace {

using namespace clang;

constexpr size_t longestQuote = 72;

std::string onOneLine(StringRef text) {
  SmallVector<StringRef> words;
  llvm::SplitString(text, words);
  std::string line = llvm::join(words, " ");
  return line.size() <= longestQuote ? line : std::string();
}

std::optional<Location> placeNearSuppression(const SourceManager &sources, SourceLocation place) {
  const auto [file, offset] = sources.getDecomposedSpellingLoc(place);
  const StringRef text = sources.getBufferData(file);
  const size_t lineBefore = text.rfind('\n', text.rfind('\n', offset)) + 1;
  if (!text.slice(lineBefore, text.find('\n', offset)).contains("NOLINT"))
    return std::nullopt;
  const unsigned line = sources.getLineNumber(file, offset);
  return Location{sources.getFilename(sources.getSpellingLoc(place)).str(), line, 1, line, 1};
}

} // namespace

Site Sites::describe(SourceRange range) const {
  const SourceManager &sources = context.getSourceManager();
  const LangOptions &language = context.getLangOpts();
  Site site;
  const SourceLocation begin = sources.getFileLoc(range.getBegin());
  CharSourceRange spelled =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(range), sources, language);
  if (spelled.isValid() && spelled.getBegin() == begin) {
    site.text = onOneLine(Lexer::getSourceText(spelled, sources, language));
  } else {
    spelled = CharSourceRange::getCharRange(
        begin, Lexer::getLocForEndOfToken(begin, 0, sources, language));
  }
  if (range.getBegin().isMacroID() && sources.getSpellingLoc(range.getBegin()) != begin) {
    site.macro = Lexer::getSourceText(CharSourceRange::getTokenRange(begin), sources, language);
    if (!sources.isInSystemMacro(range.getBegin()))
      site.inMacro = placeNearSuppression(sources, range.getBegin());
  }
  const SourceLocation end = spelled.getEnd().isValid() ? spelled.getEnd() : begin;

  site.location = {sources.getFilename(begin).str(), sources.getSpellingLineNumber(begin),
                   sources.getSpellingColumnNumber(begin), sources.getSpellingLineNumber(end),
                   sources.getSpellingColumnNumber(end)};
  site.offset = sources.getFileOffset(begin);
  site.endOffset = sources.getFileOffset(end);
  site.isInLibrary = sources.isInSystemHeader(begin);
  return site;
}

SiteId Sites::of(SourceRange range) {
  if (range.getBegin().isInvalid())
    return 0;
  if (range.getEnd().isInvalid())
    range.setEnd(range.getBegin());
  const auto [entry, isNew] = known.try_emplace({range.getBegin(), range.getEnd()},
                                                static_cast<SiteId>(trace.sites.size()));
  if (isNew)
    trace.sites.push_back(describe(range));
  return entry->second;
}

} // namespace warplint
