// The libraries' fences, barriers with phases and cluster intrinsics.
#include "engine/evaluate/models/order/Operations.h"

namespace warplint {
namespace {

using model::Phase;

/// The enumerators of `cuda::ptx`.
enum Semantics : uint8_t { AcquireRelease, Acquire, Relaxed, Release };

void fenceByTags(OrderModel &order, const Call &call) {
  int64_t semantics = AcquireRelease;
  int64_t scope = Fence::Device;
  for (const Argument &tag : call.arguments) {
    if (tag.type->numbers.empty())
      continue;
    if (llvm::is_contained(tag.type->classArguments, "dot_sem"))
      semantics = tag.type->numbers[0];
    else
      scope = std::min<int64_t>(tag.type->numbers[0], Fence::Device);
  }
  order.fence(static_cast<Fence::Scope>(scope), semantics != Release, semantics != Acquire);
}

/// The barrier in memory, and the arguments after it.
class MemoryBarrierCall {
public:
  MemoryBarrierCall(Machine &machine, const Call &call)
      : machine(machine), call(call), order(machine, call.site), operands(operandsOf(call)) {
    if (call.self)
      operands.insert(operands.begin(), *call.self);
    barrier = operands.empty() ? Term() : operands[0].value;
  }

  Term run(Phase kind) {
    if (kind != Phase::Nothing && kind != Phase::Handle && hasCompletion()) {
      noteUnmodelled(machine, "a barrier's completion function", call.site);
      machine.record(Unseen(), call.site);
      machine.forgetSharedData();
      return unknownResult(machine, call);
    }
    switch (kind) {
    case Phase::Init:
      order.signal(Signal::Init, barrier, number(1));
      break;
    case Phase::ArriveExpecting:
    case Phase::ArriveCountExpecting:
    case Phase::Expect:
      order.signal(Signal::Expect, barrier, number(operands.size() - 1));
      if (kind != Phase::Expect)
        order.signal(Signal::Arrive, barrier, operands.size() > 2 ? number(1) : Term());
      break;
    case Phase::Arrive:
    case Phase::ArriveAndDrop:
      order.signal(kind == Phase::Arrive ? Signal::Arrive : Signal::Drop, barrier, number(1));
      break;
    case Phase::ArriveAndWait:
      order.signal(Signal::Arrive, barrier);
      [[fallthrough]];
    case Phase::Wait:
    case Phase::WaitParity:
      order.signal(Signal::Wait, barrier, kind == Phase::WaitParity ? number(1) : Term());
      break;
    case Phase::ArriveOnCopies:
    case Phase::CountCopiesAsArrival:
      order.deliverCopies(barrier);
      if (kind == Phase::CountCopiesAsArrival)
        order.signal(Signal::Arrive, barrier);
      break;
    case Phase::TryWait:
    case Phase::TryWaitParity:
      return resultOf(machine, call,
                      order.tryWait(barrier, kind == Phase::TryWait ? Term() : number(1)));
    case Phase::Handle:
      return barrier;
    default:
      break;
    }
    return unknownResult(machine, call);
  }

private:
  bool hasCompletion() const {
    const TypeInfo *type = operands.empty() ? nullptr : operands[0].pointee;
    type = call.self ? call.ownerType : type;
    return type != nullptr && type->className == "barrier" &&
           !llvm::is_contained(type->classArguments, "__empty_completion");
  }

  Term number(size_t index) {
    return index < operands.size() ? toOffset(scalarOf(machine, operands[index])) : Term();
  }

  Machine &machine;
  const Call &call;
  OrderModel order;
  llvm::SmallVector<Argument, 4> operands;
  Term barrier;
};

} // namespace

MemoryOrder::MemoryOrder(Term order) {
  if (!order.is(Op::Constant))
    return;
  acquires = !order.equals(__ATOMIC_RELAXED) && !order.equals(__ATOMIC_RELEASE);
  releases = order->value >= __ATOMIC_RELEASE;
}

Fence::Scope scopeOf(const Call &call, Term scope) {
  // nvcc counts from the thread up to the system, and libcu++ the other way.
  constexpr Wide nvccBlock = 1;
  constexpr Wide libraryBlock = 2;
  const bool isBlock = call.name.starts_with("__nv_") ? scope->range.high <= nvccBlock
                                                      : scope->range.low >= libraryBlock;
  return isBlock ? Fence::Block : Fence::Device;
}

Term callFence(Machine &machine, const Call &call) {
  const auto *kind = call.as<model::Fence>();
  if (kind == nullptr)
    return {};
  OrderModel order(machine, call.site);
  if (*kind <= model::Fence::Device)
    order.fence(static_cast<Fence::Scope>(*kind));
  else if (*kind == model::Fence::Proxy)
    order.fence(Fence::Proxy);
  else if (*kind == model::Fence::ByTags)
    fenceByTags(order, call);
  else if (*kind == model::Fence::ByOrder && !call.arguments.empty()) {
    const MemoryOrder given(call.arguments[0].value);
    if (given.acquires || given.releases)
      order.fence(call.arguments.size() > 1 ? scopeOf(call, call.arguments[1].value)
                                            : Fence::Device,
                  given.acquires, given.releases);
  }
  return unknownResult(machine, call);
}

Term callPhase(Machine &machine, const Call &call) {
  const auto *kind = call.as<Phase>();
  if (kind == nullptr)
    return {};
  OrderModel order(machine, call.site);
  if (*kind < Phase::NamedAligned)
    return MemoryBarrierCall(machine, call).run(*kind);
  if (*kind == Phase::GridWait || *kind == Phase::GridRelease)
    order.orderGrids(*kind == Phase::GridWait);
  else if (*kind == Phase::ClusterArrive || *kind == Phase::ClusterWait)
    order.clusterBarrier(*kind == Phase::ClusterWait ? Signal::Wait : Signal::Arrive);
  else if (!call.arguments.empty())
    order.namedBarrier(call.arguments[0].value,
                       call.arguments.size() > 1 ? call.arguments[1].value : Term(), true,
                       *kind == Phase::NamedAligned);
  return unknownResult(machine, call);
}

Term callCluster(Machine &machine, const Call &call) {
  OrderModel order(machine, call.site);
  if (call.is(model::Cluster::Map) && call.arguments.size() == 2)
    return order.inBlock(call.arguments[0].value, call.arguments[1].value);
  if (call.is(model::Cluster::Rank))
    return resultOf(machine, call, order.rankInCluster());
  if (call.is(model::Cluster::Size))
    return resultOf(machine, call, volumeOf(machine.walk().threads.clusterDim));
  return {};
}

} // namespace warplint
