#include "frontend/MemberTargets.h"

#include <clang/AST/Attr.h>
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

void MemberTargets::disguise(StringRef name) {
  for (FunctionDecl *member : undefined.lookup(name)) {
    const Targets declared{member->hasAttr<CUDAHostAttr>(), member->hasAttr<CUDADeviceAttr>()};
    if (member->isDefined() || (declared.host == spelled.host && declared.device == spelled.device))
      continue;
    disguised.emplace_back(member, declared);
    setTargets(*member, spelled);
  }
}

void MemberTargets::restore() {
  for (const auto &[member, declared] : llvm::reverse(disguised))
    for (FunctionDecl *version : member->redecls())
      setTargets(*version,
                 {declared.host || (version->isDefined() && spelled.host), declared.device});
  disguised.clear();
}

void MemberTargets::watch(const Token &token, Sema &sema) {
  if (undefined.empty() || token.isAnnotation())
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
    if (isAfterScope && sema.getCurLexicalContext()->isFileContext())
      disguise(word->getName());
  }
  isAfterScope = token.is(tok::coloncolon) || (isAfterScope && token.is(tok::tilde));
}

} // namespace warplint
