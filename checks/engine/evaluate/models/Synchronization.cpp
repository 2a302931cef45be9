// Barriers, warp operations and CUB's collectives.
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

Term semaphore(Machine &machine, const Call &call) {
  Barrier event;
  event.scope = Barrier::Unknown;
  event.strength = Barrier::Partial;
  machine.record(event, call.site);
  machine.forgetSharedData();
  return unknownResult(machine, call);
}

Term blockBarrier(Machine &machine, const Call &call) {
  machine.synchronize(Barrier::Block, call.site);
  // The barriers that count or vote tell every thread the same.
  const std::optional<ScalarType> type = call.resultType->scalar;
  return type ? machine.terms.symbol(*type, trait::data) : unknownResult(machine, call);
}

} // namespace

Term exchangedResult(Machine &machine, const Call &call) {
  llvm::SmallVector<Term, 4> values;
  for (const Argument &argument : call.arguments)
    if (argument.type->scalar)
      values.push_back(scalarOf(machine, argument));
  if (!call.resultType->scalar || call.returnsReference)
    return unknownResult(machine, call, trait::data | exchangeTraits);
  return machine.terms.derived(*call.resultType->scalar, values, exchangeTraits);
}

Term exchangeInWarp(Machine &machine, const WarpOp &operation, bool isBarrier, SiteId site,
                    int64_t lanes) {
  Barrier::Strength strength = Barrier::Incidental;
  if (isBarrier)
    strength = operation.mask.equals(UINT32_MAX) ? Barrier::Whole : Barrier::Partial;
  machine.record(operation, site);
  machine.synchronize(Barrier::Group, site, lanes, strength);
  return broadcastValue(machine, operation);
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
  const Term exact = exchangeInWarp(machine, event, call.resultType->size == 0, call.site,
                                    static_cast<int64_t>(width->value));
  return exact.exists() ? resultOf(machine, call, exact) : exchangedResult(machine, call);
}

Term callSynchronization(Machine &machine, const Call &call) {
  if (call.library == Library::Groups)
    return callGroups(machine, call);
  if (call.is(Sync::BlockPrimitive) && call.self)
    return blockPrimitive(machine, call);
  if (call.is(Sync::WarpPrimitive) && !call.isConstructor)
    machine.synchronize(Barrier::Group, call.site, warpSize);
  if (call.is(Sync::Semaphore))
    return semaphore(machine, call);
  if (call.is(Sync::BlockBarrier))
    return blockBarrier(machine, call);
  if (call.as<model::Warp>() == nullptr)
    return {};
  const Term wholeWarp = machine.terms.constant(warpSize, intType);
  if (call.arguments.empty())
    return warpOperation(machine, call, machine.terms.constant(-1, unsignedType), {}, wholeWarp);
  return warpOperation(machine, call, call.arguments[0].value,
                       llvm::ArrayRef(call.arguments).drop_front(), wholeWarp);
}

} // namespace warplint
