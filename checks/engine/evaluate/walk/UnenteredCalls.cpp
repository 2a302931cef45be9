// Calls that are not entered: they go to the models of libraries, or count as code out of sight.
#include "engine/evaluate/walk/Walker.h"

#include "engine/evaluate/models/CudaApi.h"
#include "engine/evaluate/models/ProjectFunctions.h"
#include "engine/symbolic/Logic.h"

namespace warplint {

using namespace clang;

namespace {

void describeClass(Call &call, Layout &layout, const CXXRecordDecl &record) {
  call.ownerType = &layout.of(record.getASTContext().getCanonicalTagType(&record));
  const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record);
  if (instance == nullptr)
    return;
  for (const TemplateArgument &argument : llvm::reverse(instance->getTemplateArgs().asArray()))
    if (argument.getKind() == TemplateArgument::Type)
      call.element = &layout.of(argument.getAsType());
}

Call describeCall(Layout &layout, QualType result, ArrayRef<Argument> arguments, Term slot,
                  SiteId site) {
  Call call;
  call.arguments.assign(arguments.begin(), arguments.end());
  call.returnsReference = result->isReferenceType();
  call.resultType = &layout.of(result.getNonReferenceType());
  call.resultSlot = slot;
  call.site = site;
  return call;
}

/// An exit status that comes from a failed call is a failure, whatever number it is.
Term successOf(Term exitStatus) {
  return forAll(equal(exitStatus, 0), [](Term atom) { return atom.has(trait::status); });
}

bool holdsOpaquePointer(Machine &machine, Term result, const Call &call) {
  const auto isOpaque = [&](Term pointer) {
    return llvm::any_of(targetsOf(pointer), [&](const Target &target) {
      return machine.trace.objects[target.object].isOpaque;
    });
  };
  if (!call.resultSlot.exists())
    return isOpaque(result);
  return llvm::any_of(call.resultType->leaves, [&](const Leaf &leaf) {
    return leaf.type == pointerType &&
           isOpaque(machine.peek(advance(call.resultSlot, leaf.offset), pointerType));
  });
}

ParameterKind kindOf(QualType type) {
  const QualType value = type.getNonReferenceType();
  const QualType target = type->getPointeeType();
  if (!target.isNull() && target->isPointerType() && !target.isConstQualified())
    return ParameterKind::PointerPlace;
  if (statusKindOf(value) != StatusKind::None)
    return ParameterKind::Status;
  if (!value->isPointerType())
    return value->isIntegerType() ? ParameterKind::Number : ParameterKind::Other;
  const RecordDecl *handle = value->getPointeeType()->getAsRecordDecl();
  const StringRef name = handle != nullptr ? handle->getName() : "";
  if (name == "CUstream_st" || name == "CUevent_st")
    return name == "CUstream_st" ? ParameterKind::Stream : ParameterKind::Event;
  return ParameterKind::Pointer;
}

SmallVector<ParameterKind> parameterKindsOf(const FunctionDecl &function) {
  SmallVector<ParameterKind> kinds;
  for (const ParmVarDecl *parameter : function.parameters())
    kinds.push_back(kindOf(parameter->getType()));
  return kinds;
}

} // namespace

Term Walker::callModel(const FunctionDecl *callee, Call &call) {
  if (callee == nullptr || !program.isLibrary(*callee)) {
    if (!machine.isDevice())
      return callUnseen(machine, call);
    if (call.self)
      call.arguments.push_back(*call.self);
    for (const Argument &argument : call.arguments) {
      machine.escape(argument.value, call.site);
      if (argument.isWritable)
        machine.forgetReachable(argument.value);
      else
        machine.forgetPointees(argument.value);
    }
    machine.record(Unseen(), call.site);
    machine.forgetSharedData();
    return unknownResult(machine, call);
  }
  if (call.library == Library::Cuda)
    return callCudaApi(machine, launcher, call);
  for (const auto model : {callCommon, callContainer})
    if (const Term result = model(machine, call); result.exists())
      return result;
  if (machine.isDevice())
    return callDeviceLibrary(machine, call);
  if (call.is(model::Host::Exits))
    machine.findLost(0, Lose::ProgramExit, call.site, successOf(call.arguments[0].value));
  const Term result = callHostLibrary(machine, call);
  return call.status != StatusKind::None ? produceStatus(machine, call) : result;
}

Term Walker::callOutOfSight(QualType result, std::optional<Argument> self,
                            ArrayRef<Argument> arguments, Term slot, SiteId site) {
  Call call = describeCall(layout, result, arguments, slot, site);
  call.self = self;
  const Term value = callModel(nullptr, call);
  machine.explain(value, {Origin::Call, site});
  suspectThrow();
  return value;
}

Term Walker::callUnentered(const FunctionDecl &callee, std::optional<Argument> self,
                           ArrayRef<Argument> arguments, Term slot, SiteId site) {
  Call call = describeCall(layout, callee.getReturnType(), arguments, slot, site);
  call.self = self;
  call.name = callee.getNameAsString();
  call.owner = ownerOf(callee);
  call.callee = &program.calleeOf(callee);
  call.library = call.callee->library;
  call.status = statusKindOf(callee.getReturnType());
  call.isConstructor = isa<CXXConstructorDecl>(callee);
  if (const auto *method = dyn_cast<CXXMethodDecl>(&callee)) {
    describeClass(call, layout, *method->getParent());
    call.isMove = method->isMoveAssignmentOperator() ||
                  (call.isConstructor && cast<CXXConstructorDecl>(method)->isMoveConstructor());
  }
  if (machine.state.isDead())
    return unknownResult(machine, call);
  if (!program.isLibrary(callee) && callee.hasBody() && !machine.isDevice())
    forgetGlobalsOf(sideEffects.of(callee));
  else if (program.isLibrary(callee) && call.library != Library::Cuda)
    runCallbacks(callee, call);
  const Term result = callModel(&callee, call);
  machine.explain(result, {Origin::Call, site});
  // What it returns may point into what it was given.
  if (holdsOpaquePointer(machine, result, call)) {
    for (const Argument &argument : arguments)
      machine.lend(argument.value);
    if (self)
      machine.lend(self->value);
  }
  if (mayThrow(callee) && (!program.isLibrary(callee) || !callee.isOverloadedOperator() ||
                           callee.getOverloadedOperator() == OO_Call))
    suspectThrow();
  return result;
}

Term Walker::callAsDescribed(const FunctionDecl &callee, const ProjectFunction &described,
                             ArrayRef<Argument> arguments, Term slot, SiteId site) {
  Call call = describeCall(layout, callee.getReturnType(), arguments, slot, site);
  call.name = described.name;
  call.status = statusKindOf(callee.getReturnType());
  return callProjectFunction(machine, launcher, call, described, parameterKindsOf(callee));
}

} // namespace warplint
