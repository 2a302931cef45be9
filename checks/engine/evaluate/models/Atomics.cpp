// `atomicAdd` and its kin, and nvcc's `__nv_atomic_` built-ins.
#include "engine/evaluate/models/Call.h"

namespace warplint {
namespace {

using model::Atomic;

// The values of __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK and __NV_THREAD_SCOPE_SYSTEM.
constexpr Wide relaxedOrder = 0;
constexpr Wide blockScope = 1;
constexpr Wide systemScope = 4;

} // namespace

Term callAtomic(Machine &machine, const Call &call) {
  const auto *atomic = call.as<Atomic>();
  if (atomic == nullptr || call.arguments.empty() || call.arguments[0].pointee == nullptr)
    return {};
  const int64_t size = call.arguments[0].pointee->size;
  const auto parts = llvm::zip(atomic->parts, llvm::drop_begin(call.arguments));
  Place place{call.arguments[0].value, call.site};
  place.isBlockWide = atomic->reach == Atomic::Block;
  place.isSystemWide = atomic->reach == Atomic::System;
  place.isExchange = atomic->kind == Atomic::Exchange;
  Term stored;
  bool orders = false;
  for (const auto &[part, argument] : parts) {
    if (part == Atomic::Operand && !argument.isAddress)
      stored = argument.value;
    if (part == Atomic::OperandAt || part == Atomic::ExpectedAt)
      machine.recordInstruction({argument.value, argument.site}, Access::Read, size);
    if ((part == Atomic::Operand || part == Atomic::OperandAt) && !machine.allocations.empty())
      machine.escape(argument.value, call.site);
    orders = orders || (part == Atomic::Order && !argument.value.equals(relaxedOrder));
    if (part == Atomic::Scope) {
      place.isBlockWide = argument.value->range.high <= blockScope;
      place.isSystemWide = argument.value->range.high >= systemScope;
    }
  }

  if (orders)
    machine.synchronize(Barrier::Fence, call.site);
  // A load writes nothing, and like a volatile read it expects others to.
  place.isVolatile = atomic->kind == Atomic::Load;
  std::vector<AnyEvent> &events = machine.walk().events;
  const size_t first = events.size();
  machine.recordInstruction(place, place.isVolatile ? Access::Read : Access::Atomic, size, stored);
  constexpr Traits old = trait::data | trait::ticket;
  const Term result = unknownResult(machine, call, old);
  if (atomic->kind == Atomic::Addition)
    for (AnyEvent &event : llvm::drop_begin(events, first))
      std::get<Access>(event).old = result;
  machine.forget(place.address, machine.terms.constant(size), trait::data);
  if (orders)
    machine.synchronize(Barrier::Fence, call.site);
  for (const auto &[part, argument] : parts) {
    if (part != Atomic::ResultAt && part != Atomic::ExpectedAt)
      continue;
    machine.recordInstruction({argument.value, argument.site}, Access::Write, size);
    machine.forget(argument.value, machine.terms.constant(size), old);
  }
  return result;
}

} // namespace warplint
