// A library that is not entered may run the program's own code. What that can change is forgotten.
#include "engine/evaluate/walk/Walker.h"

namespace warplint {

using namespace clang;

namespace {

SmallVector<const FunctionDecl *, 1> callOperatorsOf(const CXXRecordDecl &record) {
  SmallVector<const FunctionDecl *, 1> operators;
  for (const NamedDecl *found :
       record.lookup(record.getASTContext().DeclarationNames.getCXXOperatorName(OO_Call)))
    if (const FunctionDecl *function = found->getAsFunction())
      operators.push_back(function);
  return operators;
}

/// A class of the library that holds something callable, as `std::function` does.
bool wrapsCallback(const Program &program, const CXXRecordDecl &record) {
  const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record);
  if (instance == nullptr || !program.isLibrary(record) || callOperatorsOf(record).empty())
    return false;
  return llvm::any_of(instance->getTemplateArgs().asArray(), [&](const TemplateArgument &argument) {
    if (argument.getKind() != TemplateArgument::Type)
      return false;
    const QualType type = argument.getAsType();
    const CXXRecordDecl *held = definedClass(type);
    return type->isFunctionType() || type->isMemberFunctionPointerType() ||
           (held != nullptr && !program.isLibrary(*held) && !callOperatorsOf(*held).empty());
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

void Walker::forgetGlobalsOf(const SideEffects &effects) {
  for (const VarDecl *variable : effects.changed)
    if (variable->hasGlobalStorage() && !program.isLibrary(*variable) && !variable->isTemplated())
      machine.forgetReachable(addressOf(*variable));
  for (const VarDecl *variable : effects.followed)
    if (variable->hasGlobalStorage() && !program.isLibrary(*variable) && !variable->isTemplated())
      machine.forgetPointees(addressOf(*variable));
}

void Walker::runAsCallback(const FunctionDecl &function, SiteId site) {
  if (machine.isDevice() || isDeviceOnly(function) || isKernel(function) ||
      program.isLibrary(function))
    return;
  const SideEffects &effects = sideEffects.of(function);
  forgetGlobalsOf(effects);
  if (effects.runsUnseenCode || program.touchesCuda(function))
    machine.runUnseenCode(site);
}

void Walker::runClosure(const CXXRecordDecl &closure, Term address, SiteId site) {
  const SideEffects &effects = sideEffects.of(*closure.getLambdaCallOperator());
  for (const auto &[capture, field] : llvm::zip(closure.captures(), closure.fields())) {
    const auto *variable =
        capture.capturesVariable() ? dyn_cast<VarDecl>(capture.getCapturedVar()) : nullptr;
    const bool isChanged = variable == nullptr || effects.changed.contains(variable);
    if (!isChanged && !effects.followed.contains(variable))
      continue;
    const Term place = advance(address, layout.offsetOf(*field));
    const bool isReference = field->getType()->isReferenceType();
    if (isReference && !isChanged)
      machine.forgetPointees(machine.peek(place, pointerType));
    else if (isReference || layout.of(field->getType()).scalar == pointerType)
      machine.forgetReachable(machine.peek(place, pointerType));
    else if (!layout.of(field->getType()).scalar)
      machine.forgetPointees(place);
  }
  runAsCallback(*closure.getLambdaCallOperator(), site);
}

void Walker::runCallable(QualType type, const Argument &argument, SiteId site) {
  if (type->isFunctionType() || type->isFunctionPointerType() ||
      type->isMemberFunctionPointerType()) {
    const bool isStored = argument.isAddress && !type->isFunctionType();
    for (const Target &target :
         targetsOf(isStored ? machine.peek(argument.value, pointerType) : argument.value)) {
      if (const FunctionDecl *function = functionAt(target.object))
        runAsCallback(*function, site);
      else if (!machine.isDevice())
        machine.runUnseenCode(site);
    }
  }
  const CXXRecordDecl *record = definedClass(type);
  if (record == nullptr)
    return;
  if (program.isLibrary(*record)) {
    if (!machine.isDevice() && wrapsCallback(program, *record))
      machine.runUnseenCode(site);
  } else if (record->isLambda()) {
    runClosure(*record, argument.value, site);
  } else {
    for (const FunctionDecl *function : callOperatorsOf(*record)) {
      machine.forgetPointees(argument.value);
      runAsCallback(*function, site);
    }
  }
}

void Walker::runSpecialMembers(const NamedDecl &library) {
  if (machine.isDevice())
    return;
  bool writesThroughPointers = false;
  for (const FunctionDecl *function : sideEffects.specialMembersUnder(library)) {
    forgetGlobalsOf(sideEffects.of(*function));
    writesThroughPointers =
        writesThroughPointers || sideEffects.of(*function).writesThroughPointers;
  }
  if (writesThroughPointers)
    machine.forgetExposed();
}

void Walker::runCallbacks(const FunctionDecl &library, const Call &call) {
  if (call.is(model::General::Identity) || call.is(model::Host::KeepsForExit))
    return;
  const auto *method = dyn_cast<CXXMethodDecl>(&library);
  const bool isWrapper = method != nullptr && wrapsCallback(program, *method->getParent());
  // A container only holds what it is given.
  if (!isWrapper && call.as<model::Vector>() == nullptr && call.as<model::Owner>() == nullptr)
    for (const auto &[parameter, argument] : llvm::zip(library.parameters(), call.arguments))
      runCallable(parameter->getType().getNonReferenceType(), argument, call.site);
  const bool isCalled = isWrapper && library.getOverloadedOperator() == OO_Call;
  if (!machine.isDevice() && (isCalled || call.is(model::Host::Joins)))
    machine.runUnseenCode(call.site);
  if (mayMakeOrEndObjects(library) && !call.is(model::Vector::Element))
    runSpecialMembers(library);
}

} // namespace warplint
