#include "engine/evaluate/models/order/Operations.h"

#include "engine/evaluate/models/order/TensorMaps.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {
namespace {

/// Every box and every matrix has at least so many bytes at its start.
constexpr int64_t leastTile = 16;
constexpr int64_t tensorAlignment = 128;

} // namespace

bool OrderModel::isShared(Term address) const {
  return address.exists() && address.isAddress() &&
         llvm::all_of(targetsOf(address), [&](const Target &target) {
           return machine.trace.objects[target.object].space == Space::Shared;
         });
}

void OrderModel::fence(Fence::Scope scope, bool acquires, bool releases) {
  Fence event;
  event.scope = scope;
  event.acquires = acquires;
  event.releases = releases;
  machine.record(event, site);
  machine.forgetSharedData();
}

void OrderModel::fence(Fence::Kind kind) {
  Fence event;
  event.kind = kind;
  machine.record(event, site);
}

void OrderModel::record(Signal event, Term barrier) {
  if (!isShared(barrier)) {
    noteUnmodelled(machine, "a barrier that is not known to lie in shared memory", site);
    return machine.synchronize(Barrier::Unknown, site);
  }
  for (const Target &target : targetsOf(barrier)) {
    const Region &region = machine.memory.region(target.object);
    event.object = region.rank.exists() ? region.twin : target.object;
    event.rank = region.rank;
    event.offset = target.offset;
    machine.record(event, site, target.guard);
  }
  if (event.kind == Signal::Wait)
    machine.forgetSharedData();
}

void OrderModel::signal(Signal::Kind kind, Term barrier, Term amount) {
  Signal event;
  event.kind = kind;
  const bool countsOne = !amount.exists() && (kind == Signal::Arrive || kind == Signal::Drop);
  event.amount = countsOne ? terms.constant(1) : amount;
  record(event, barrier);
}

Term OrderModel::tryWait(Term barrier, Term parity) {
  Signal event;
  event.kind = Signal::Wait;
  event.amount = parity;
  event.passes = machine.unknown(boolType);
  record(event, barrier);
  return event.passes;
}

void OrderModel::deliverCopies(Term barrier) {
  Signal event;
  event.kind = Signal::Deliver;
  event.engine = Engine::Copy;
  event.amount = terms.constant(0);
  record(event, barrier);
}

void OrderModel::namedBarrier(Term number, Term threads, bool waits, bool isAligned) {
  if (number.equals(0) && !threads.exists() &&
      (isAligned || !machine.state.path.has(trait::varying)))
    return machine.synchronize(Barrier::Block, site);
  Signal event;
  event.medium = Signal::Named;
  event.offset = number;
  event.amount = threads;
  event.isAligned = isAligned;
  machine.record(event, site);
  if (!waits)
    return;
  event.kind = Signal::Wait;
  event.amount = {};
  machine.record(event, site);
  machine.forgetSharedData();
}

void OrderModel::clusterBarrier(Signal::Kind kind) {
  Signal event;
  event.medium = Signal::Cluster;
  event.kind = kind;
  event.offset = terms.constant(0);
  machine.record(event, site);
  machine.forgetSharedData();
}

void OrderModel::orderGrids(bool waits) {
  GridOrder event;
  event.waits = waits;
  machine.record(event, site);
}

void OrderModel::copy(const ThreadCopy &copy) {
  Access access;
  access.size = copy.size;
  access.isBulk = true;
  access.alignment = copy.isOneInstruction ? access.width() : 0;
  if (copy.source.address.exists())
    machine.recordAt(copy.source, access);
  access.kind = Access::Write;
  // Only shared memory is filled in the background.
  access.engine = isShared(copy.destination.address) ? Engine::Copy : Engine::Thread;
  access.isOneRequest = copy.isOneInstruction && !copy.passesCache;
  machine.recordAt(copy.destination, access);
  machine.forget(copy.destination.address, copy.size, trait::data);
}

void OrderModel::touchInBulk(Term address, Access::Kind kind, const BulkCopy &copy) {
  if (!address.exists())
    return;
  Access access;
  access.kind = kind;
  access.engine = Engine::Bulk;
  access.size = copy.size.exists() ? copy.size : terms.constant(leastTile);
  access.isBulk = true;
  access.alignment = copy.alignment;
  machine.recordAt({address, site}, access);
  if (kind == Access::Read)
    return;
  if (!copy.size.exists())
    machine.escape(address, site);
  machine.forget(address, copy.size, trait::data);
}

void OrderModel::copy(const BulkCopy &copy) {
  touchInBulk(copy.source, Access::Read, copy);
  const auto deliver = [&](Term destination, std::optional<Term> barrier) {
    touchInBulk(destination, copy.reduces ? Access::Atomic : Access::Write, copy);
    if (barrier)
      signal(Signal::Deliver, *barrier, copy.size);
  };
  if (!copy.receivers.exists() || !copy.barrier)
    return deliver(copy.destination, copy.barrier);
  const Term blocks = volumeOf(machine.walk().threads.clusterDim);
  const Term mask = toOffset(copy.receivers);
  for (Wide rank = 0; rank < std::min<Wide>(blocks->range.high, maxBlocksPerCluster); ++rank) {
    const llvm::SaveAndRestore path(machine.state.path);
    machine.assume(toBool(binary(Op::BitAnd, mask, mask.like(Wide{1} << rank))));
    deliver(inBlock(copy.destination, mask.like(rank)), inBlock(*copy.barrier, mask.like(rank)));
  }
}

void OrderModel::copyTensor(BulkCopy tile, Term map) {
  const Term handle = map.exists() ? tensorMapAt(machine, map) : Term();
  tile.size = handle.exists() ? machine.trace.objects[handle.object()].size : Term();
  tile.alignment = tensorAlignment;
  // It uses a buffer that no argument of the kernel names.
  noteUnmodelled(machine, "the global side of a tensor copy", site);
  copy(tile);
}

void OrderModel::readMatrix(Term address) {
  Access access;
  access.engine = Engine::Matrix;
  access.size = terms.constant(leastTile);
  access.isBulk = true;
  machine.recordAt({address, site}, access);
}

void OrderModel::commit(Engine engine) {
  AsyncStep event;
  event.engine = engine;
  machine.record(event, site);
}

void OrderModel::wait(Engine engine, Term batchesLeft) {
  AsyncStep event;
  event.engine = engine;
  event.batchesLeft = batchesLeft.exists() ? batchesLeft : terms.constant(0);
  machine.record(event, site);
  // A warpgroup's four warps multiply as one, and programs let any thread speak for them all.
  if (engine == Engine::Matrix)
    machine.synchronize(Barrier::Group, site, warpgroupSize);
  machine.forgetSharedData();
}

Term OrderModel::inBlock(Term address, Term rank) {
  if (!isShared(address))
    return {};
  // What other blocks put there leaves no access in this one.
  machine.escape(address, site);
  return mapAlternatives(address, [&](Term one) {
    if (!one.is(Op::Pointer))
      return one;
    const Region &near = machine.memory.region(one.object());
    const ObjectId twin = near.rank.exists() ? near.twin : one.object();
    const ObjectId far =
        machine.memory.create(machine.trace.objects[twin], Lifetime::Dynamic, trait::data);
    machine.memory.region(far).rank = rank;
    machine.memory.region(far).twin = twin;
    return terms.pointer(far, one[0]);
  });
}

Dim3 OrderModel::indexInCluster() const {
  const ThreadSpace &threads = machine.walk().threads;
  Dim3 index;
  for (size_t axis = 0; axis < 3; ++axis)
    index[axis] = threads.blockIdx[axis] % threads.clusterDim[axis];
  return index;
}

Term OrderModel::rankInCluster() const {
  return rankOf(indexInCluster(), machine.walk().threads.clusterDim);
}

llvm::SmallVector<Argument, 4> operandsOf(const Call &call) {
  return llvm::to_vector<4>(llvm::make_filter_range(call.arguments, [](const Argument &argument) {
    return argument.type->className != "integral_constant";
  }));
}

} // namespace warplint
