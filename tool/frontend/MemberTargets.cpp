#include "frontend/MemberTargets.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Token.h>
#include <clang/Sema/Sema.h>

namespace warplint {

using namespace clang;

namespace {

/// The first word of the name, after the `::` of a definition.
StringRef firstWordOf(const CXXMethodDecl &method) {
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(method))
    return method.getParent()->getName();
  return method.getIdentifier() != nullptr ? method.getName() : "operator";
}

} // namespace

void MemberTargets::noteClass(const CXXRecordDecl &record) {
  if (isTemplateInstantiation(record.getTemplateSpecializationKind()) || record.isLambda())
    return;
  for (CXXMethodDecl *method : record.methods())
    if (const auto *device = method->getAttr<CUDADeviceAttr>();
        device != nullptr && !device->isImplicit() && !method->isInlined())
      undefined[firstWordOf(*method)].push_back(method);
}

void MemberTargets::setTargets(FunctionDecl &function, Targets targets) {
  function.dropAttrs<CUDAHostAttr, CUDADeviceAttr>();
  if (targets.host)
    function.addAttr(CUDAHostAttr::Create(function.getASTContext()));
  if (targets.device)
    function.addAttr(CUDADeviceAttr::Create(function.getASTContext()));
}

MemberTargets::Targets MemberTargets::targetsOf(const FunctionDecl &function) {
  return {function.hasAttr<CUDAHostAttr>(), function.hasAttr<CUDADeviceAttr>()};
}

void MemberTargets::disguise(FunctionDecl &function) {
  const Targets declared = targetsOf(function);
  if (function.isDefined() || (declared.host == spelled.host && declared.device == spelled.device))
    return;
  disguised.emplace_back(&function, declared);
  setTargets(function, spelled);
}

void MemberTargets::disguiseFreeFunctions(const IdentifierInfo &name, Sema &sema) {
  for (NamedDecl *found : sema.CurContext->getRedeclContext()->lookup(&name)) {
    FunctionDecl *function = found->getAsFunction();
    if (function == nullptr || isa<UsingShadowDecl>(found) || function->isConstexpr() ||
        function->hasAttr<CUDAGlobalAttr>() || function->getLocation().isInvalid() ||
        sema.getSourceManager().isInSystemHeader(function->getLocation()))
      continue;
    // One for the host and one that says `__device__` are a pair, in code that is meant for Clang.
    const Targets declared = targetsOf(*function);
    if (declared.device ? declared.host || spelled.device || !spelled.host
                        : spelled.host && spelled.device)
      disguise(*function);
  }
}

void MemberTargets::restore() {
  for (const auto &[function, declared] : llvm::reverse(disguised)) {
    const Targets added = function->isDefined() ? spelled : Targets();
    for (FunctionDecl *version : function->redecls())
      setTargets(*version, {declared.host || added.host, declared.device || added.device});
  }
  disguised.clear();
}

void MemberTargets::watch(const Token &token, Sema &sema) {
  if (!sema.getLangOpts().CUDA || token.isAnnotation())
    return;
  // The parser acts on a head when it has read one token past it.
  if (!disguised.empty() && (isAfterHead || sema.getCurFunctionDecl() != nullptr))
    restore();
  if (std::exchange(isAfterHead, token.isOneOf(tok::l_brace, tok::r_brace, tok::semi)))
    spelled = {};
  const IdentifierInfo *word = token.isLiteral() ? nullptr : token.getIdentifierInfo();
  if (word != nullptr) {
    spelled.host = spelled.host || word->isStr("host");
    spelled.device = spelled.device || word->isStr("device");
    if (isAfterScope && !undefined.empty() && sema.getCurLexicalContext()->isFileContext())
      for (FunctionDecl *member : undefined.lookup(word->getName()))
        disguise(*member);
  }
  if (token.is(tok::l_paren) && previousWord != nullptr && sema.CurContext != nullptr &&
      sema.CurContext->getRedeclContext()->isFileContext() &&
      !sema.getSourceManager().isInSystemHeader(token.getLocation()))
    disguiseFreeFunctions(*previousWord, sema);
  previousWord = token.is(tok::identifier) && !isAfterScope ? word : nullptr;
  isAfterScope = token.is(tok::coloncolon) || (isAfterScope && token.is(tok::tilde));
}

} // namespace warplint
