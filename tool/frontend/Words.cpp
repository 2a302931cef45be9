#include "frontend/Words.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

namespace warplint {

using namespace clang;

std::vector<Word> wordsOf(const std::string &text) {
  LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = 1;
  language.LineComment = language.RawStringLiterals = language.CUDA = 1;
  Lexer lexer(SourceLocation(), language, text.data(), text.data(), text.data() + text.size());
  std::vector<Word> words;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    const size_t end = lexer.getBufferLocation() - text.data();
    const size_t offset = end - token.getLength();
    words.push_back(
        {token.getKind(), offset, StringRef(text).slice(offset, end), token.isAtStartOfLine()});
  }
  return words;
}

} // namespace warplint
