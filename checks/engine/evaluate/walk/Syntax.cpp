#include "engine/evaluate/walk/Syntax.h"

namespace warplint {

using namespace clang;

bool isKernel(const FunctionDecl &function) { return function.hasAttr<CUDAGlobalAttr>(); }

bool isDeviceOnly(const FunctionDecl &function) {
  return function.hasAttr<CUDADeviceAttr>() && !function.hasAttr<CUDAHostAttr>();
}

const FunctionDecl &asWritten(const FunctionDecl &function) {
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  const FunctionDecl &written = pattern != nullptr ? *pattern : function;
  return written.getDefinition() != nullptr ? *written.getDefinition() : written;
}

std::string fullNameOf(const NamedDecl &declaration) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  declaration.getNameForDiagnostic(stream, declaration.getASTContext().getPrintingPolicy(), true);
  return name;
}

StatusKind statusKindOf(QualType type) {
  const EnumDecl *enumeration = type.isNull() ? nullptr : type->getAsEnumDecl();
  if (enumeration == nullptr)
    return StatusKind::None;
  const TypedefNameDecl *alias = enumeration->getTypedefNameForAnonDecl();
  return statusKindOf(
      std::string_view(alias != nullptr ? alias->getName() : enumeration->getName()));
}

StringRef ownerOf(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  return method != nullptr ? method->getParent()->getName() : StringRef();
}

void forEachPart(const Stmt *statement, llvm::function_ref<void(const Stmt &)> visit) {
  if (statement == nullptr)
    return;
  visit(*statement);
  for (const Stmt *child : statement->children())
    forEachPart(child, visit);
}

} // namespace warplint
