#include "engine/evaluate/machine/Machine.h"

namespace warplint {
namespace {

constexpr int64_t deviceOffset = 0;
constexpr int64_t streamOffset = 8;

} // namespace

void RuntimeState::beginWalk() {
  mayBuildGraph = false;
  captureTargets.clear();
  guards.clear();
  callersStreams.clear();
  graphWrites.clear();
  if (machine.isDevice())
    return;
  TermPool &terms = machine.terms;
  Walk &walk = machine.walk();
  walk.device = walk.kind == Walk::Main
                    ? terms.constant(0, intType)
                    : terms.symbol(intType, trait::input, "the caller's device", deviceNumbers);
  object = machine.memory.create({}, Lifetime::Static);
  auto &initial = machine.memory.region(object).initial;
  initial = llvm::makeIntrusiveRefCnt<Contents>();
  initial->put({deviceOffset, intType.bytes(), walk.device});
  initial->put({streamOffset, pointerType.bytes(), terms.constant(0, pointerType)});
}

Term RuntimeState::device() {
  return machine.isDevice() ? Term()
                            : machine.peek(machine.terms.pointer(object, deviceOffset), intType);
}

void RuntimeState::setDevice(Term device) {
  machine.poke(machine.terms.pointer(object, deviceOffset), cast(device, intType));
}

void RuntimeState::forget() {
  const Contents *contents = machine.state.find(object);
  const bool isForgotten =
      contents != nullptr && contents->cells.size() == 1 && contents->cells.front().isFill;
  if (!machine.isDevice() && !isForgotten)
    machine.memory.forget(machine.state, object);
}

Term RuntimeState::chosenStream() {
  return machine.peek(machine.terms.pointer(object, streamOffset), pointerType);
}

void RuntimeState::chooseStream(Term stream) {
  machine.poke(machine.terms.pointer(object, streamOffset), stream);
}

Term RuntimeState::currentStream(Term device) {
  device = cast(device, intType);
  return mapAlternatives(chosenStream(), [&](Term chosen) {
    if (chosen.is(Op::Pointer)) {
      const Object &own = machine.trace.objects[chosen.object()];
      const bool isOfDevice = !own.device.exists() || own.device == device;
      if (!own.isOpaque)
        return isOfDevice ? chosen : machine.unknown(pointerType);
    } else if (!chosen.equals(0)) {
      return chosen;
    }
    // One that code out of sight may have chosen is as unknown as the caller's.
    Term &callers = callersStreams[device];
    if (!callers.exists()) {
      Object stream;
      stream.name = "the current stream";
      stream.device = device;
      callers = machine.terms.pointer(machine.memory.create(
          stream, Lifetime::Static, trait::input, machine.terms.symbol(boolType, trait::input)));
    }
    return callers;
  });
}

void RuntimeState::noteGraphWrite(Term pointer) {
  if (mayBuildGraph)
    for (const ObjectId written : objectsIn(pointer))
      if (!llvm::is_contained(graphWrites, written))
        graphWrites.push_back(written);
}

void RuntimeState::forgetGraphWrites() {
  for (const ObjectId written : graphWrites)
    if (machine.state.find(written) != nullptr)
      machine.forgetNumbersIn(machine.terms.pointer(written));
}

} // namespace warplint
