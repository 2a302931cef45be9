#include "frontend/TemplateKeywords.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

namespace warplint {
namespace {

using namespace clang;

/// Whether what comes after a `<` is template arguments and then a call. Two comparisons can look
/// the same, as in `f(a.x < b, c > (d))`, so a comma is only for a name known as a template.
bool opensCallOfTemplate(Lexer &lexer, bool isKnown) {
  int angles = 1;
  int brackets = 0;
  Token token;
  while (angles > 0 && brackets >= 0) {
    lexer.LexFromRawLexer(token);
    if (token.isOneOf(tok::eof, tok::semi, tok::l_brace, tok::r_brace, tok::hash))
      return false;
    if (token.isOneOf(tok::l_paren, tok::l_square, tok::r_paren, tok::r_square))
      brackets += token.isOneOf(tok::l_paren, tok::l_square) ? 1 : -1;
    else if (brackets > 0)
      continue;
    else if (token.isOneOf(tok::less, tok::greater, tok::greatergreater))
      angles += token.is(tok::less) ? 1 : -static_cast<int>(token.getLength());
    else if (!token.isOneOf(tok::raw_identifier, tok::numeric_constant, tok::coloncolon, tok::star,
                            tok::slash, tok::percent, tok::plus, tok::minus, tok::ellipsis) &&
             !(isKnown && token.isOneOf(tok::comma, tok::exclaim)))
      return false;
  }
  lexer.LexFromRawLexer(token);
  return angles == 0 && token.is(tok::l_paren);
}

} // namespace

void TemplateKeywords::noteClass(const CXXRecordDecl &record) {
  for (const Decl *member : record.decls())
    if (const auto *pattern = dyn_cast<FunctionTemplateDecl>(member);
        pattern != nullptr && pattern->getIdentifier() != nullptr)
      memberTemplates.insert(pattern->getName());
}

void TemplateKeywords::watch(const Token &token, Sema &sema) const {
  if (!token.isOneOf(tok::coloncolon, tok::period, tok::arrow) || sema.getCurScope() == nullptr ||
      (sema.getCurScope()->getTemplateParamParent() == nullptr &&
       !sema.CurContext->isDependentContext()))
    return;
  const SourceManager &sources = sema.getSourceManager();
  const SourceLocation place = sources.getSpellingLoc(token.getLocation());
  if (sources.isInSystemHeader(place))
    return;
  const auto [file, offset] = sources.getDecomposedLoc(place);
  const StringRef text = sources.getBufferData(file);
  Lexer lexer(sources.getLocForStartOfFile(file), sema.getLangOpts(), text.begin(),
              text.begin() + offset + token.getLength(), text.end());
  Token name;
  Token angle;
  lexer.LexFromRawLexer(name);
  lexer.LexFromRawLexer(angle);
  if (name.isNot(tok::raw_identifier) || angle.isNot(tok::less) ||
      name.getRawIdentifier() == "operator" ||
      !opensCallOfTemplate(lexer, memberTemplates.contains(name.getRawIdentifier())))
    return;
  Preprocessor &preprocessor = sema.getPreprocessor();
  auto keyword = std::make_unique<Token[]>(1);
  keyword[0] = token;
  keyword[0].setKind(tok::kw_template);
  keyword[0].setIdentifierInfo(preprocessor.getIdentifierInfo("template"));
  preprocessor.EnterTokenStream(std::move(keyword), 1, /*DisableMacroExpansion=*/true,
                                /*IsReinject=*/true);
}

} // namespace warplint
