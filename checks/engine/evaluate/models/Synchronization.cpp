// Barriers, fences, warp operations and CUB's collectives.
#include "engine/evaluate/models/Synchronization.h"

#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Rewrite.h"

namespace warplint {
namespace {

using model::Sync;

WarpOp::Kind kindOf(model::Warp operation) {
  constexpr std::array kinds{WarpOp::Vote, WarpOp::Shuffle, WarpOp::ShuffleUp, WarpOp::ShuffleDown,
                             WarpOp::ShuffleXor};
  return kinds[static_cast<size_t>(operation)];
}

/// The primitive keeps the address of its storage at the start of its object.
Term blockPrimitive(Machine &machine, const Call &call) {
  const Term self = call.self->value;
  if (call.self->type->size < pointerType.bytes())
    return {};
  if (call.isConstructor) {
    // The algorithms that need no storage declare an empty one.
    const bool hasStorage =
        !call.arguments.empty() && call.arguments[0].isAddress && call.arguments[0].type->size > 1;
    if (hasStorage)
      machine.escape(call.arguments[0].value, call.site);
    machine.poke(self,
                 hasStorage ? call.arguments[0].value : machine.terms.constant(0, pointerType));
    return self;
  }
  for (const Target &target : targetsOf(machine.peek(self, pointerType))) {
    Collective event;
    event.function = call.owner + "::" + call.name;
    event.storage = target.object;
    event.offset = target.offset;
    if (machine.trace.objects[target.object].space == Space::Shared)
      machine.record(event, call.site, target.guard);
  }
  machine.synchronize(Barrier::Unknown, call.site);
  return {};
}

Term asyncStep(Machine &machine, const Call &call) {
  AsyncStep event;
  if (!call.arguments.empty())
    event.batchesLeft = call.arguments[0].value;
  machine.record(event, call.site);
  machine.forgetSharedData();
  return unknownResult(machine, call);
}

/// What the source lane computes, where the whole warp takes part and the value says how it
/// depends on the thread.
Term broadcastValue(Machine &machine, const WarpOp &shuffle) {
  const ThreadSpace &threads = machine.walk().threads;
  const Term thread = threads.threadIdx[0];
  const auto isPrivate = [&](Term part) {
    return part.is(Op::Symbol) && part.has(trait::lane | trait::carried) && part != thread;
  };
  if (shuffle.kind != WarpOp::Shuffle || !shuffle.value.exists() || shuffle.value.isReal() ||
      shuffle.value.has(trait::address) || !shuffle.mask.equals(UINT32_MAX) ||
      !shuffle.width.equals(warpSize) || machine.state.path.has(trait::lane) ||
      threads.blockDim[0].constant().value_or(1) % warpSize != 0 ||
      !partsOf(shuffle.value, trait::lane | trait::carried, isPrivate).empty())
    return {};
  const Term lane = cast(shuffle.operand, unsignedType) % warpSize;
  return substituted(shuffle.value, thread, (thread / warpSize * warpSize) + lane);
}

} // namespace

Term barrier(Machine &machine, const Call &call, Barrier::Scope scope, int64_t groupSize,
             Barrier::Strength strength) {
  machine.synchronize(scope, call.site, groupSize, strength);
  // The barriers that count or vote tell every thread the same.
  const std::optional<ScalarType> type = call.resultType->scalar;
  return type ? machine.terms.symbol(*type, trait::data) : unknownResult(machine, call);
}

Term exchangedResult(Machine &machine, const Call &call) {
  constexpr Traits exchange = trait::lane | trait::varying | trait::shuffled;
  llvm::SmallVector<Term, 4> values;
  for (const Argument &argument : call.arguments)
    if (argument.type->scalar)
      values.push_back(scalarOf(machine, argument));
  if (!call.resultType->scalar || call.returnsReference)
    return unknownResult(machine, call, trait::data | exchange);
  return machine.terms.derived(*call.resultType->scalar, values, exchange);
}

Term warpOperation(Machine &machine, const Call &call, Term mask, llvm::ArrayRef<Argument> operands,
                   Term width) {
  WarpOp event;
  event.function = call.name;
  event.mask = mask;
  event.kind = operands.size() < 2 ? WarpOp::Vote : kindOf(*call.as<model::Warp>());
  if (event.kind != WarpOp::Vote) {
    event.value = operands[0].isAddress ? Term() : operands[0].value;
    event.operand = operands[1].value;
    event.width = operands.size() > 2 ? operands[2].value : width;
  }
  Barrier::Strength strength = Barrier::Incidental;
  if (call.resultType->size == 0)
    strength = mask.equals(UINT32_MAX) ? Barrier::Whole : Barrier::Partial;
  machine.record(event, call.site);
  machine.synchronize(Barrier::Group, call.site, static_cast<int64_t>(width->value), strength);
  const Term exact = broadcastValue(machine, event);
  return exact.exists() ? resultOf(machine, call, exact) : exchangedResult(machine, call);
}

Term callSynchronization(Machine &machine, const Call &call) {
  if (call.library == Library::Groups)
    return callGroups(machine, call);
  if (call.is(Sync::BlockPrimitive) && call.self)
    return blockPrimitive(machine, call);
  if (call.is(Sync::WarpPrimitive) && !call.isConstructor)
    machine.synchronize(Barrier::Group, call.site, warpSize);
  if (call.is(Sync::BlockBarrier) || call.is(Sync::Fence))
    return barrier(machine, call, call.is(Sync::Fence) ? Barrier::Fence : Barrier::Block);
  if (call.is(Sync::AsyncStep))
    return asyncStep(machine, call);
  if (call.as<model::Warp>() == nullptr)
    return {};
  const Term wholeWarp = machine.terms.constant(warpSize, intType);
  if (call.arguments.empty())
    return warpOperation(machine, call, machine.terms.constant(-1, unsignedType), {}, wholeWarp);
  return warpOperation(machine, call, call.arguments[0].value,
                       llvm::ArrayRef(call.arguments).drop_front(), wholeWarp);
}

} // namespace warplint
