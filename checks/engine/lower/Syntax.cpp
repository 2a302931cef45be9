#include "engine/lower/Syntax.h"

namespace warplint {

using namespace clang;

namespace {

void addWritten(const Decl &declaration, std::vector<const FunctionDecl *> &functions) {
  const auto *pattern = dyn_cast<TemplateDecl>(&declaration);
  const Decl *written = pattern != nullptr ? pattern->getTemplatedDecl() : &declaration;
  if (const auto *function = dyn_cast_or_null<FunctionDecl>(written)) {
    if (function->doesThisDeclarationHaveABody() && !function->isImplicit() &&
        !function->isTemplateInstantiation())
      functions.push_back(function);
  } else if (isa_and_nonnull<NamespaceDecl, LinkageSpecDecl, RecordDecl>(written)) {
    for (const Decl *member : cast<DeclContext>(written)->decls())
      addWritten(*member, functions);
  }
}

} // namespace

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

const FunctionDecl *destructorOf(QualType type) {
  const CXXRecordDecl *record =
      type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record != nullptr && record->hasDefinition() ? record->getDestructor() : nullptr;
}

const FunctionDecl *functionNamedBy(const Stmt &part) {
  if (const auto *name = dyn_cast<DeclRefExpr>(&part))
    return dyn_cast<FunctionDecl>(name->getDecl());
  if (const auto *member = dyn_cast<MemberExpr>(&part))
    return dyn_cast<FunctionDecl>(member->getMemberDecl());
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&part))
    return construction->getConstructor();
  if (const auto *lambda = dyn_cast<LambdaExpr>(&part))
    return lambda->getCallOperator();
  if (const auto *deletion = dyn_cast<CXXDeleteExpr>(&part);
      deletion != nullptr && !deletion->isTypeDependent())
    return destructorOf(deletion->getDestroyedType());
  return nullptr;
}

void forEachPartOf(const FunctionDecl &function, llvm::function_ref<void(const Stmt &)> visit) {
  forEachPart(function.getBody(), visit);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      forEachPart(initializer->getInit(), visit);
}

std::vector<const FunctionDecl *> writtenFunctions(ArrayRef<Decl *> declarations) {
  std::vector<const FunctionDecl *> functions;
  for (const Decl *declaration : declarations)
    addWritten(*declaration, functions);
  return functions;
}

} // namespace warplint
