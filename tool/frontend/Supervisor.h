// Sits in on a parse: skips the bodies that no walk enters, bends Clang to nvcc's ways as tokens go
// by, and ends a parse that runs away.
#pragma once

#include "frontend/Errors.h"
#include "frontend/HostView.h"
#include "frontend/MemberTargets.h"
#include "frontend/TemplateKeywords.h"

#include <clang/Sema/SemaConsumer.h>

namespace warplint {

class Supervisor : public clang::SemaConsumer {
public:
  explicit Supervisor(ErrorCollector &collector) : collector(collector) {}

  void InitializeSema(clang::Sema &semantics) override;
  void HandleTagDeclDefinition(clang::TagDecl *tag) override;
  void HandleInterestingDecl(clang::DeclGroupRef /*loaded*/) override {}
  bool shouldSkipFunctionBody(clang::Decl *declaration) override;

  /// Catches up on a declaration that was parsed into a preamble.
  void notePrecompiled(const clang::Decl &declaration);

protected:
  virtual void noteToken(const clang::Token & /*token*/) {}

  ErrorCollector &collector;
  clang::Sema *sema = nullptr;

private:
  void noteClass(const clang::CXXRecordDecl &record);

  MemberTargets members;
  Scopes scopes;
  HostView hostView;
  TemplateKeywords keywords;
  uint64_t tokens = 0;
};

/// The outermost declarations of this parse, preambles aside, that are in no system header.
std::vector<clang::Decl *> ownDeclarations(const clang::ASTContext &context);

} // namespace warplint
