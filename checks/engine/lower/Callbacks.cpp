// Which of the program's own code a library that is not entered may run.
#include "engine/lower/Lowering.h"

namespace warplint {

using namespace clang;

namespace {

using Classes = llvm::SmallSetVector<const CXXRecordDecl *, 8>;

void addClasses(Classes &classes, ArrayRef<TemplateArgument> arguments) {
  for (const TemplateArgument &argument : arguments) {
    if (argument.getKind() == TemplateArgument::Pack)
      addClasses(classes, argument.getPackAsArray());
    else if (argument.getKind() == TemplateArgument::Type)
      if (const CXXRecordDecl *record =
              definedClass(QualType(argument.getAsType()->getBaseElementTypeUnsafe(), 0)))
        classes.insert(record);
  }
}

SmallVector<const FunctionDecl *, 1> callOperatorsOf(const CXXRecordDecl &record) {
  SmallVector<const FunctionDecl *, 1> operators;
  for (const NamedDecl *found :
       record.lookup(record.getASTContext().DeclarationNames.getCXXOperatorName(OO_Call)))
    if (const FunctionDecl *function = found->getAsFunction())
      operators.push_back(function);
  return operators;
}

/// A class of the library that holds something callable, as `std::function` does.
bool wrapsCallback(const Index &index, const CXXRecordDecl &record) {
  const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record);
  if (instance == nullptr || !index.isLibrary(record) || callOperatorsOf(record).empty())
    return false;
  return llvm::any_of(instance->getTemplateArgs().asArray(), [&](const TemplateArgument &argument) {
    if (argument.getKind() != TemplateArgument::Type)
      return false;
    const QualType type = argument.getAsType();
    const CXXRecordDecl *held = definedClass(type);
    return type->isFunctionType() || type->isMemberFunctionPointerType() ||
           (held != nullptr && !index.isLibrary(*held) && !callOperatorsOf(*held).empty());
  });
}

/// An accessor of a container neither makes nor ends an element.
bool mayMakeOrEndObjects(const FunctionDecl &function) {
  if (function.isOverloadedOperator())
    return function.getOverloadedOperator() == OO_Equal;
  if (function.getReturnType()->isVoidType())
    return true;
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  if (method == nullptr)
    return !function.getReturnType()->isReferenceType();
  return !method->isConst() && method->getNumParams() > 0;
}

} // namespace

ArrayRef<ir::Ref<ir::Function>> Lowering::specialMembersUnder(const NamedDecl &library) {
  SmallVector<const ir::Function *> members;
  Classes classes;
  if (const auto *record = dyn_cast<CXXRecordDecl>(&library))
    classes.insert(record);
  if (const auto *method = dyn_cast<CXXMethodDecl>(&library))
    classes.insert(method->getParent());
  if (const auto *function = dyn_cast<FunctionDecl>(&library))
    if (const TemplateArgumentList *arguments = function->getTemplateSpecializationArgs())
      addClasses(classes, arguments->asArray());
  for (size_t next = 0; next < classes.size(); ++next) {
    const CXXRecordDecl &record = *classes[next];
    if (index.isLibrary(record)) {
      if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record))
        addClasses(classes, instance->getTemplateArgs().asArray());
      continue;
    }
    for (const FieldDecl *field : record.fields())
      addClasses(classes, TemplateArgument(field->getType()));
    for (const CXXBaseSpecifier &base : record.bases())
      addClasses(classes, TemplateArgument(base.getType()));
    for (const CXXMethodDecl *method : record.methods())
      if (method->isUserProvided() && (isa<CXXConstructorDecl, CXXDestructorDecl>(method) ||
                                       method->getOverloadedOperator() == OO_Equal))
        members.push_back(functionOf(*method));
  }
  return image.refs<ir::Function>(members);
}

void Lowering::describeCallable(ir::Callable &callable, QualType type) {
  const CXXRecordDecl *record = definedClass(type);
  if (type->isFunctionType()) {
    callable.kind = ir::Callable::Named;
  } else if (type->isFunctionPointerType() || type->isMemberFunctionPointerType()) {
    callable.kind = ir::Callable::Pointer;
  } else if (record != nullptr && index.isLibrary(*record)) {
    callable.kind = wrapsCallback(index, *record) ? ir::Callable::Wrapper : ir::Callable::None;
  } else if (record != nullptr) {
    callable.kind = record->isLambda() ? ir::Callable::Closure : ir::Callable::Functor;
    callable.operators = functionsOf(callOperatorsOf(*record));
  }
}

void Lowering::describeCallbacks(ir::Function &function, const FunctionDecl &library) {
  const auto *method = dyn_cast<CXXMethodDecl>(&library);
  function.isOfWrapper = method != nullptr && wrapsCallback(index, *method->getParent());
  if (mayMakeOrEndObjects(library))
    function.specialMembers = specialMembersUnder(library);
}

} // namespace warplint
