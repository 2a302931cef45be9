#include "frontend/Supervisor.h"

#include "engine/lower/Lower.h"
#include "frontend/AssumedNames.h"
#include "frontend/SharedObjects.h"
#include "system/Workers.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {

using namespace clang;

namespace {

// These stop runaway macros and templates, and leave room for files that use CUB and Thrust.
constexpr uint64_t mostTokens = 30'000'000;
constexpr uint64_t mostInstantiations = 300'000;

class InstantiationLimit : public TemplateInstantiationCallback {
public:
  void initialize(const Sema & /*sema*/) override {}
  void finalize(const Sema & /*sema*/) override {}
  void atTemplateEnd(const Sema & /*sema*/, const Sema::CodeSynthesisContext & /*what*/) override {}
  void atTemplateBegin(const Sema & /*sema*/, const Sema::CodeSynthesisContext &what) override {
    if (what.Kind == Sema::CodeSynthesisContext::TemplateInstantiation &&
        ++count > mostInstantiations)
      abandonTask(llvm::formatv("it instantiates more than {0:N} templates", mostInstantiations));
  }

private:
  uint64_t count = 0;
};

bool isInSystemHeader(const Decl &declaration) {
  const SourceManager &sources = declaration.getASTContext().getSourceManager();
  return sources.isInSystemHeader(sources.getExpansionLoc(declaration.getLocation()));
}

} // namespace

void Supervisor::InitializeSema(Sema &semantics) {
  sema = &semantics;
  // To tell whether a consumer wants a preamble's declaration, Clang would load all its namesakes.
  if (ExternalASTSource *preamble = sema->getASTContext().getExternalSource())
    preamble->StartTranslationUnit(nullptr);
  sema->TemplateInstCallbacks.push_back(std::make_unique<InstantiationLimit>());
  sema->TemplateInstCallbacks.push_back(std::make_unique<SharedObjects>());
  if (sema->getLangOpts().CUDA)
    sema->addExternalSource(llvm::makeIntrusiveRefCnt<AssumedNames>());
  sema->getPreprocessor().setTokenWatcher([this](const Token &token) {
    if (++tokens > mostTokens)
      abandonTask(llvm::formatv("it expands to more than {0:N} tokens", mostTokens));
    // What Clang puts off to the end is about code generation, and leaves the tree whole.
    if (token.is(tok::eof))
      sema->DeclsToCheckForDeferredDiags.clear();
    members.watch(token, *sema);
    if (sema->getLangOpts().CUDA && !token.isAnnotation()) {
      if (members.isInDeviceHead())
        scopes.markDevice();
      const IdentifierInfo *word = token.isLiteral() ? nullptr : token.getIdentifierInfo();
      scopes.take(token.getKind(), word != nullptr ? word->getName() : "");
      hostView.follow(scopes, token, sema->getPreprocessor());
      if (scopes.current() != Scopes::Declarations)
        keywords.watch(token, *sema);
    }
    noteToken(token);
    if (sema->CurContext != nullptr)
      collector.reviveShared(*sema->CurContext);
  });
}

void Supervisor::noteClass(const CXXRecordDecl &record) {
  members.noteClass(record);
  keywords.noteClass(record);
}

void Supervisor::HandleTagDeclDefinition(TagDecl *tag) {
  if (const auto *record = dyn_cast<CXXRecordDecl>(tag);
      record != nullptr && !isInSystemHeader(*tag))
    noteClass(*record);
}

void Supervisor::notePrecompiled(const Decl &declaration) {
  const auto *pattern = dyn_cast<ClassTemplateDecl>(&declaration);
  const Decl *written = pattern != nullptr ? pattern->getTemplatedDecl() : &declaration;
  const auto *record = dyn_cast<CXXRecordDecl>(written);
  if (record != nullptr && !record->isThisDeclarationADefinition())
    return;
  if (record != nullptr)
    noteClass(*record);
  if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(written))
    for (const Decl *member : cast<DeclContext>(written)->decls())
      notePrecompiled(*member);
}

bool Supervisor::shouldSkipFunctionBody(Decl *declaration) {
  const FunctionDecl *function = declaration->getAsFunction();
  // Whether these are empty decides whether their class may be `__shared__`.
  const bool isStructor = isa_and_nonnull<CXXConstructorDecl, CXXDestructorDecl>(function) &&
                          function->getNumParams() == 0 && function->hasAttr<CUDADeviceAttr>();
  return function != nullptr && !isStructor && isInSystemHeader(*declaration) &&
         !needsLibraryBody(*function);
}

std::vector<Decl *> ownDeclarations(const ASTContext &context) {
  std::vector<Decl *> own;
  for (Decl *declaration : context.getTranslationUnitDecl()->noload_decls())
    if (!declaration->isFromASTFile() && !declaration->isImplicit() &&
        declaration->getLocation().isValid() && !isInSystemHeader(*declaration))
      own.push_back(declaration);
  return own;
}

} // namespace warplint
