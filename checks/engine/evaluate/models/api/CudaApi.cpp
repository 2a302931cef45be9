#include "engine/evaluate/models/api/CudaApi.h"

#include "engine/evaluate/models/api/ApiModel.h"
#include "engine/evaluate/models/order/TensorMaps.h"

namespace warplint {
namespace {

bool isPlain(Effect effect) {
  return effect == Effect::Plain || effect == Effect::Keep || effect == Effect::ChangeContext;
}

/// A call with no roles fills its outputs. If the table lacks it too, its name tells whether it
/// keeps a buffer; and it may wait, if it is not asynchronous by name and is given something to
/// work on.
void callWithoutRoles(Machine &machine, const Call &call, const ApiCall *api) {
  const llvm::StringRef name = call.name;
  const bool keeps =
      api != nullptr ? api->effect == Effect::Keep : hasHint(name, NameHint::KeepsArguments);
  bool touchesMemory = hasHint(name, NameHint::Waits);
  for (const Argument &argument : call.arguments) {
    if (keeps || hasHint(name, NameHint::Releases))
      machine.escape(argument.value, call.site);
    if (!hasHint(name, NameHint::Returns) || api == nullptr)
      machine.noteReachableFilled(argument.value);
    for (const Target &target :
         targetsOf(argument.value.has(trait::address) ? machine.memory.asPointer(argument.value)
                                                      : argument.value)) {
      const Space space = machine.trace.objects[target.object].space;
      touchesMemory = touchesMemory || isCudaMemory(space) ||
                      (space == Space::Handle && !name.starts_with("cuda"));
      if ((isCudaMemory(space) || isHandle(space)) && !hasHint(name, NameHint::Inspects)) {
        Pass pass;
        pass.object = target.object;
        pass.function = withoutVersionSuffix(call.name);
        machine.record(pass, call.site, target.guard);
      }
      const bool isOneValue = argument.pointee != nullptr && argument.pointee->size > 0 &&
                              machine.memory.region(target.object).lifetime != Lifetime::Dynamic &&
                              machine.trace.objects[target.object].extents.empty();
      if (argument.isWritable && space < Space::Stream)
        machine.forget(machine.terms.pointer(target.object, target.offset),
                       isOneValue ? machine.terms.constant(argument.pointee->size) : Term());
    }
  }
  touchesMemory = touchesMemory && api == nullptr;
  if (keeps || (touchesMemory && !hasHint(name, NameHint::Returns)))
    machine.record(Unseen(), call.site);
  if (keeps || touchesMemory)
    noteUnmodelled(machine, withoutVersionSuffix(name), call.site);
  if (api != nullptr && api->effect == Effect::ChangeContext)
    machine.runtime.forget();
}

/// For a look at the last error that has just been recorded: the status of the only call since the
/// error was cleared. No term if there may be others.
Term soleStatusSinceClear(Machine &machine) {
  const Status *sole = nullptr;
  for (const AnyEvent &event : llvm::drop_begin(llvm::reverse(machine.walk().events))) {
    const auto *status = std::get_if<Status>(&event);
    // A query's "not ready" is not remembered as an error.
    const auto *operation = std::get_if<StreamOp>(&event);
    if (std::holds_alternative<Launch>(event) || std::holds_alternative<Unseen>(event) ||
        (operation != nullptr && operation->query.exists()))
      break;
    if (status == nullptr)
      continue;
    if (status->kind != StatusKind::Runtime || !implies(machine.state.path, status->condition))
      break;
    if (sole != nullptr || status->lastError != Status::Ignores)
      return sole != nullptr && status->lastError == Status::Clears ? sole->value : Term();
    sole = status;
  }
  return {};
}

} // namespace

Term produceStatus(Machine &machine, const Call &call) {
  constexpr Wide largestStatus = 10'000;
  Status event;
  event.function = call.owner.empty() ? std::string(withoutVersionSuffix(call.name))
                                      : call.owner + "::" + call.name;
  event.kind = call.status;
  event.value = machine.terms.symbol(call.resultType->scalar.value_or(intType), trait::status,
                                     event.function + "()", Range{0, largestStatus});
  event.isInDestructor = machine.destructorDepth > 0;
  event.isAtExit = machine.isExiting;
  if (const ApiCall *api = findApiCall(call.name)) {
    if (api->effect == Effect::GetLastError)
      event.lastError = Status::Clears;
    if (api->effect == Effect::PeekAtLastError)
      event.lastError = Status::Peeks;
  }
  machine.record(event, call.site);
  return event.value;
}

void carryOut(Machine &machine, Launcher &launcher, const Call &call, const ApiCall &api,
              Term status) {
  ApiModel(machine, launcher, call, api, status).run();
}

Term callCudaApi(Machine &machine, Launcher &launcher, const Call &call) {
  const ApiCall *api = machine.isDevice() ? nullptr : findApiCall(call.name);
  // Spelling out an error is what a check does, and needs no check of its own.
  if (call.status == StatusKind::None || hasHint(call.name, NameHint::SpellsOut)) {
    callWithoutRoles(machine, call, api);
    return unknownResult(machine, call);
  }
  const Term status = produceStatus(machine, call);
  if (api != nullptr && api->effect == Effect::GetLastError && machine.muted == 0 &&
      !machine.state.isDead())
    if (const Term sole = soleStatusSinceClear(machine); sole.exists())
      return sole;
  if (api != nullptr && !isPlain(api->effect))
    carryOut(machine, launcher, call, *api, status);
  else if (!queueRoutine(machine, call))
    callWithoutRoles(machine, call, api);
  encodeTensorMap(machine, call);
  return status;
}

} // namespace warplint
