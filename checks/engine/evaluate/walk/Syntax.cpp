#include "engine/evaluate/walk/Syntax.h"

namespace warplint {

using namespace clang;

bool isKernel(const FunctionDecl &function) { return function.hasAttr<CUDAGlobalAttr>(); }

bool isDeviceOnly(const FunctionDecl &function) {
  return function.hasAttr<CUDADeviceAttr>() && !function.hasAttr<CUDAHostAttr>();
}

bool mayThrow(const FunctionDecl &function) {
  const auto *type = function.getType()->getAs<FunctionProtoType>();
  return !function.isExternC() && function.getBuiltinID() == 0 && type != nullptr &&
         !isa<CXXDestructorDecl>(function) &&
         (isUnresolvedExceptionSpec(type->getExceptionSpecType()) || !type->isNothrow());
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

const CXXRecordDecl *definedClass(QualType type) {
  const CXXRecordDecl *record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  return record != nullptr && record->hasDefinition() && !record->isInvalidDecl()
             ? record->getDefinition()
             : nullptr;
}

const DeclRefExpr *baseVariable(const Expr *expression) {
  expression = expression->IgnoreParens();
  if (const auto *member = dyn_cast<MemberExpr>(expression);
      member != nullptr && !member->isArrow())
    return baseVariable(member->getBase());
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(expression))
    if (const Expr *array = element->getBase()->IgnoreImpCasts(); array->getType()->isArrayType())
      return baseVariable(array);
  return dyn_cast<DeclRefExpr>(expression);
}

const Expr *assignedPlace(const Stmt &code) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&code))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  const auto *unary = dyn_cast<UnaryOperator>(&code);
  return unary != nullptr && unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
}

void forEachPart(const Stmt *statement, llvm::function_ref<void(const Stmt &)> visit) {
  if (statement == nullptr)
    return;
  visit(*statement);
  for (const Stmt *child : statement->children())
    forEachPart(child, visit);
}

} // namespace warplint
