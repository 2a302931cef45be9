// Code that did not parse. Clang leaves no trace of some statements, so their tokens are read to
// learn which variables they can touch, and whether they can be a guard.
#include "engine/lower/Lowering.h"

#include <clang/Basic/OperatorPrecedence.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringMap.h>

namespace warplint {

using namespace clang;

namespace {

/// The names in a stretch of source, and in the macros that it uses.
class Mentions {
public:
  Mentions(const Preprocessor &preprocessor, SourceRange range) : preprocessor(preprocessor) {
    const SourceManager &sources = preprocessor.getSourceManager();
    const CharSourceRange expanded = sources.getExpansionRange(range);
    // The range ends with the first token of the next statement, which did parse.
    const std::string text =
        Lexer::getSourceText(range.getEnd().isMacroID()
                                 ? expanded
                                 : CharSourceRange::getCharRange(expanded.getAsRange()),
                             sources, preprocessor.getLangOpts())
            .str();
    isUnreadable = text.empty();
    Lexer lexer({}, preprocessor.getLangOpts(), text.data(), text.data(),
                text.data() + text.size());
    std::vector<Token> tokens;
    do
      lexer.LexFromRawLexer(tokens.emplace_back());
    while (tokens.back().isNot(tok::eof));
    add(tokens);
  }

  llvm::StringMap<bool> mayChangeByName;
  bool hasJump = false;
  bool compares = false;
  bool isUnreadable = false;

private:
  static bool isChanged(tok::TokenKind before, tok::TokenKind after) {
    using llvm::is_contained;
    const bool isWholeArgument =
        is_contained({tok::l_paren, tok::l_brace, tok::comma, tok::equal}, before) &&
        is_contained({tok::r_paren, tok::r_brace, tok::comma, tok::semi}, after);
    return isWholeArgument ||
           is_contained({tok::plusplus, tok::minusminus, tok::amp, tok::greatergreater}, before) ||
           is_contained({tok::plusplus, tok::minusminus}, after) ||
           getBinOpPrecedence(after, true, true) == prec::Assignment;
  }

  void add(ArrayRef<Token> tokens) {
    for (const auto &[index, token] : llvm::enumerate(tokens)) {
      // A template's brackets have no space before them.
      compares =
          compares ||
          token.isOneOf(tok::lessequal, tok::greaterequal, tok::equalequal, tok::exclaimequal) ||
          (token.isOneOf(tok::less, tok::greater) && token.hasLeadingSpace());
      StringRef name;
      if (token.is(tok::raw_identifier))
        name = token.getRawIdentifier();
      else if (const IdentifierInfo *identifier = token.getIdentifierInfo())
        name = identifier->getName();
      else
        continue;
      const tok::TokenKind before = index > 0 ? tokens[index - 1].getKind() : tok::semi;
      const tok::TokenKind after =
          index + 1 < tokens.size() ? tokens[index + 1].getKind() : tok::semi;
      const IdentifierInfo *identifier = preprocessor.getIdentifierInfo(name);
      const MacroDirective *macro = preprocessor.getLocalMacroDirectiveHistory(identifier);
      // A statement that begins like a call may be the use of a macro that is not defined.
      hasJump = hasJump || llvm::is_contained({"return", "break", "continue", "goto"}, name) ||
                (macro == nullptr && after == tok::l_paren &&
                 llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace}, before));
      const auto [entry, isNew] = mayChangeByName.try_emplace(name);
      entry->second = entry->second || isChanged(before, after);
      for (; isNew && macro != nullptr; macro = macro->getPrevious())
        if (const auto *definition = dyn_cast<DefMacroDirective>(macro))
          add(definition->getInfo()->tokens());
    }
  }

  const Preprocessor &preprocessor;
};

} // namespace

ir::Unparsed &Lowering::lowerText(SourceRange range) {
  const Mentions mentions(file.preprocessor, range);
  auto &node = make<ir::Unparsed>();
  node.isUnreadable = mentions.isUnreadable;
  node.mayLeave = mentions.isUnreadable || mentions.hasJump;
  node.compares = mentions.compares;
  node.site = siteOf(range.getEnd());
  SmallVector<StringRef> changed;
  for (const auto &[name, mayChange] : mentions.mayChangeByName)
    if (mayChange)
      changed.push_back(name);
  node.used = textsOf(llvm::to_vector(mentions.mayChangeByName.keys()));
  node.changed = textsOf(changed);
  return node;
}

ir::Expression &Lowering::lowerBroken(const Expr &expression) {
  auto &node = make<ir::Broken>(expression);
  node.site = siteOf(expression);
  node.mayBeGuard = &expression == wholeStatement && isa<RecoveryExpr, CallExpr>(expression);
  SmallVector<const ir::Expression *> operands;
  for (const Stmt *child : expression.children())
    if (const auto *operand = dyn_cast_or_null<Expr>(child))
      operands.push_back(&lower(*operand));
  // Of a test that did not parse, Clang may keep only the place.
  if (isa<RecoveryExpr>(expression))
    if (const Mentions mentions(file.preprocessor, expression.getSourceRange()); mentions.compares)
      node.tested = textsOf(llvm::to_vector(mentions.mayChangeByName.keys()));
  node.operands = image.refs<ir::Expression>(operands);
  return node;
}

bool Lowering::isBroken(const VarDecl &variable) const {
  const Expr *value = variable.getInit();
  // Where Clang has dropped the initialiser of a constant, it makes up a zero.
  if (variable.isInvalidDecl() || isa_and_nonnull<ImplicitValueInitExpr>(value))
    return true;
  if (!index.hasErrors() || value != nullptr || !variable.hasGlobalStorage())
    return false;
  const SourceManager &sources = context.getSourceManager();
  const std::optional<Token> next = Lexer::findNextToken(
      sources.getExpansionRange(variable.getEndLoc()).getEnd(), sources, context.getLangOpts());
  return variable.getLocation().isMacroID() || !next || !next->isOneOf(tok::semi, tok::comma);
}

/// Clang gives an enumerator whose value did not parse, and those after it, a made-up one.
bool Lowering::isBroken(const EnumConstantDecl &enumerator) const {
  return index.hasErrorIn(cast<EnumDecl>(enumerator.getDeclContext())->getSourceRange());
}

bool Lowering::namesBrokenConstant(const Stmt &constant) {
  bool names = false;
  forEachPart(index.hasErrors() ? &constant : nullptr, [&](const Stmt &part) {
    const auto *name = dyn_cast<DeclRefExpr>(&part);
    const auto *member = dyn_cast<MemberExpr>(&part);
    if (names || (name == nullptr && member == nullptr))
      return;
    const ValueDecl *named = name != nullptr ? name->getDecl() : member->getMemberDecl();
    if (const auto [known, isNew] = brokenConstants.try_emplace(named, false); !isNew) {
      names = known->second;
      return;
    }
    const Stmt *definition = nullptr;
    if (const auto *enumerator = dyn_cast<EnumConstantDecl>(named)) {
      names = isBroken(*enumerator);
      definition = enumerator->getInitExpr();
    } else if (const auto *variable = dyn_cast<VarDecl>(named)) {
      definition = variable->getAnyInitializer(variable);
      names = definition != nullptr && isBroken(*variable);
    } else if (const auto *function = dyn_cast<FunctionDecl>(named);
               function != nullptr && !index.isLibrary(*function)) {
      definition = function->getBody();
      names = index.hasErrorIn(function->getSourceRange());
    }
    names = names || (definition != nullptr && namesBrokenConstant(*definition));
    brokenConstants[named] = names;
  });
  return names;
}

} // namespace warplint
