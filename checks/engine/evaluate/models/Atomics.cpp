// `atomicAdd` and its kin, nvcc's `__nv_atomic_` built-ins, and libcu++'s atomic objects.
#include "engine/evaluate/models/order/Operations.h"

namespace warplint {
namespace {

using model::Atomic;

/// The value of __NV_THREAD_SCOPE_SYSTEM.
constexpr Wide systemScope = 4;

struct AtomicAccess {
  Place place;
  int64_t size = 0;
  Atomic::Kind kind = Atomic::Update;
  Term stored;
  bool acquires = false;
  bool releases = false;

  void takeOrder(Term order) {
    const MemoryOrder given(order);
    acquires = acquires || given.acquires;
    releases = releases || (given.releases && kind != Atomic::Load);
  }
};

constexpr Traits oldValue = trait::data | trait::ticket;

Term perform(Machine &machine, const Call &call, AtomicAccess access) {
  Place &place = access.place;
  OrderModel order(machine, call.site);
  const Fence::Scope scope = place.isBlockWide ? Fence::Block : Fence::Device;
  if (access.releases)
    order.fence(scope, false, true);
  // A load writes nothing, and like a volatile read it expects others to.
  place.isVolatile = access.kind == Atomic::Load;
  place.isExchange = access.kind == Atomic::Exchange;
  std::vector<AnyEvent> &events = machine.walk().events;
  const size_t first = events.size();
  machine.recordInstruction(place, place.isVolatile ? Access::Read : Access::Atomic, access.size,
                            access.stored);
  const Term result = unknownResult(machine, call, oldValue);
  if (access.kind == Atomic::Addition)
    for (AnyEvent &event : llvm::drop_begin(events, first))
      std::get<Access>(event).old = result;
  machine.forget(place.address, machine.terms.constant(access.size), trait::data);
  if (access.acquires)
    order.fence(scope, true, false);
  return result;
}

/// A method of `atomic` or `atomic_ref`. A reference keeps its target's address at its start.
Term callObject(Machine &machine, const Call &call) {
  const llvm::StringRef name = call.name;
  const bool isReference = llvm::StringRef(call.owner).contains("_ref");
  if (!call.self || call.element == nullptr || (call.isConstructor && !isReference))
    return {};
  if (call.isConstructor) {
    const Argument &target = call.arguments[0];
    machine.poke(call.self->value, target.type == call.ownerType
                                       ? machine.peek(target.value, pointerType)
                                       : target.value);
    return call.self->value;
  }
  if (name == "wait")
    return {};
  if (name.starts_with("notify_") || name == "is_lock_free")
    return unknownResult(machine, call);
  AtomicAccess access{
      {isReference ? machine.peek(call.self->value, pointerType) : call.self->value, call.site},
      call.element->size};
  if (name == "load" || name.starts_with("operator "))
    access.kind = Atomic::Load;
  else if (name == "store" || name == "exchange" || name == "operator=")
    access.kind = Atomic::Exchange;
  const TypeInfo &owner = *call.ownerType;
  access.place.isBlockWide =
      llvm::is_contained(owner.classArguments, "__thread_scope_block_tag") ||
      (!owner.numbers.empty() &&
       scopeOf(call, machine.terms.constant(owner.numbers.back())) == Fence::Block);
  access.place.isSystemWide = llvm::is_contained(owner.classArguments, "__thread_scope_system_tag");
  // An operator takes no order, and is sequentially consistent.
  if (name.starts_with("operator") || call.arguments.empty())
    access.takeOrder(machine.terms.constant(__ATOMIC_SEQ_CST));
  else
    access.takeOrder(call.arguments[std::min<size_t>(call.arguments.size() - 1, 2)].value);
  const Term result = perform(machine, call, access);
  if (name.starts_with("compare_exchange"))
    machine.forget(call.arguments[0].value, machine.terms.constant(access.size), oldValue);
  return result;
}

} // namespace

Term callAtomic(Machine &machine, const Call &call) {
  if (call.is(model::Device::AtomicObject))
    return callObject(machine, call);
  const auto *atomic = call.as<Atomic>();
  if (atomic == nullptr || call.arguments.empty() || call.arguments[0].pointee == nullptr)
    return {};
  const int64_t size = call.arguments[0].pointee->size;
  const auto parts = llvm::zip(atomic->parts, llvm::drop_begin(call.arguments));
  AtomicAccess access{{call.arguments[0].value, call.site}, size, atomic->kind};
  access.place.isBlockWide = atomic->reach == Atomic::Block;
  access.place.isSystemWide = atomic->reach == Atomic::System;
  for (const auto &[part, argument] : parts) {
    if (part == Atomic::Operand && !argument.isAddress)
      access.stored = argument.value;
    if (part == Atomic::OperandAt || part == Atomic::ExpectedAt)
      machine.recordInstruction({argument.value, argument.site}, Access::Read, size);
    if ((part == Atomic::Operand || part == Atomic::OperandAt) && !machine.allocations.empty())
      machine.escape(argument.value, call.site);
    if (part == Atomic::Order)
      access.takeOrder(argument.value);
    if (part == Atomic::Scope) {
      access.place.isBlockWide = scopeOf(call, argument.value) == Fence::Block;
      access.place.isSystemWide = argument.value->range.high >= systemScope;
    }
  }
  const Term result = perform(machine, call, access);
  for (const auto &[part, argument] : parts) {
    if (part != Atomic::ResultAt && part != Atomic::ExpectedAt)
      continue;
    machine.recordInstruction({argument.value, argument.site}, Access::Write, size);
    machine.forget(argument.value, machine.terms.constant(size), oldValue);
  }
  return result;
}

} // namespace warplint
