#include "frontend/SharedObjects.h"

#include <clang/Basic/SourceManager.h>

namespace warplint {
namespace {

using namespace clang;

/// The function whose body is instantiated, if it is the program's own.
const FunctionDecl *instanceOf(const Sema &sema, const SharedObjects::Step &step) {
  const auto *function = dyn_cast_if_present<FunctionDecl>(step.Entity);
  return step.Kind == SharedObjects::Step::TemplateInstantiation && function != nullptr &&
                 function->getTemplateInstantiationPattern() != nullptr &&
                 !sema.getSourceManager().isInSystemHeader(function->getLocation())
             ? function
             : nullptr;
}

void forEachLocal(const DeclContext &scope, llvm::function_ref<void(VarDecl &)> visit) {
  for (Decl *declaration : scope.decls()) {
    if (auto *variable = dyn_cast<VarDecl>(declaration))
      visit(*variable);
    else if (const auto *inner = dyn_cast<DeclContext>(declaration))
      forEachLocal(*inner, visit);
  }
}

template <class From, class To> void replaceAttribute(VarDecl &variable) {
  if (const From *old = variable.getAttr<From>()) {
    variable.dropAttr<From>();
    variable.addAttr(To::Create(variable.getASTContext(), old->getRange()));
  }
}

} // namespace

void SharedObjects::atTemplateBegin(const Sema &sema, const Step &step) {
  const FunctionDecl *instance = instanceOf(sema, step);
  if (instance == nullptr)
    return;
  forEachLocal(*instance->getTemplateInstantiationPattern(), [&](VarDecl &variable) {
    if (!variable.hasAttr<CUDASharedAttr>() || variable.hasExternalStorage() ||
        variable.getType()->getBaseElementTypeUnsafe()->isBuiltinType())
      return;
    disguised.insert(variable.getLocation());
    variable.dropAttr<CUDADeviceAttr>();
    replaceAttribute<CUDASharedAttr, CUDADeviceAttr>(variable);
  });
}

void SharedObjects::atTemplateEnd(const Sema &sema, const Step &step) {
  const FunctionDecl *instance = disguised.empty() ? nullptr : instanceOf(sema, step);
  if (instance == nullptr)
    return;
  const auto restore = [&](VarDecl &variable) {
    if (disguised.contains(variable.getLocation()))
      replaceAttribute<CUDADeviceAttr, CUDASharedAttr>(variable);
  };
  forEachLocal(*instance, restore);
  forEachLocal(*instance->getTemplateInstantiationPattern(), restore);
}

} // namespace warplint
