// Barriers, fences, warp operations and cooperative groups.
#include "engine/evaluate/models/Call.h"

#include "engine/symbolic/Pointers.h"

#include <llvm/ADT/StringSwitch.h>

namespace warplint {
namespace {

constexpr Traits exchange = trait::lane | trait::varying | trait::shuffled;

/// The place of a thread in a cooperative group, and of the group among its peers.
struct Group {
  Term rank;
  Term size;
  Term metaRank;
  Term metaSize;
  Barrier::Scope scope = Barrier::Unknown;
  int64_t mostThreads = 0;
};

Group groupOf(Machine &machine, const TypeInfo &type) {
  const ThreadSpace &threads = machine.walk().threads;
  const Term inBlock = rankOf(threads.threadIdx, threads.blockDim);
  const Term blockSize = volumeOf(threads.blockDim);
  const llvm::StringRef name = type.className;
  if (name == "thread_block")
    return {inBlock, blockSize, {}, {}, Barrier::Block};
  if (name == "grid_group") {
    const Term block = cast(rankOf(threads.blockIdx, threads.gridDim), sizeType);
    const Term blocks = cast(volumeOf(threads.gridDim), sizeType);
    const Term each = cast(blockSize, sizeType);
    return {(block * each) + cast(inBlock, sizeType), blocks * each, block, blocks, Barrier::Grid};
  }
  if (name.contains("tile") && !type.numbers.empty() && type.numbers[0] > 0) {
    const Term size = inBlock.like(type.numbers[0]);
    return {inBlock % size, size,           inBlock / size, (blockSize + size - 1) / size,
            Barrier::Group, type.numbers[0]};
  }
  if (name == "coalesced_group")
    return {{}, {}, {}, {}, Barrier::Group, warpSize};
  return {};
}

Term barrier(Machine &machine, const Call &call, Barrier::Scope scope, int64_t groupSize = 0) {
  machine.synchronize(scope, call.site, groupSize);
  // The barriers that count or vote tell every thread the same.
  const std::optional<ScalarType> type = call.resultType->scalar;
  return type ? machine.terms.symbol(*type, trait::data) : unknownResult(machine, call);
}

Term exchangedResult(Machine &machine, const Call &call) {
  llvm::SmallVector<Term, 4> values;
  for (const Argument &argument : call.arguments)
    if (argument.type->scalar)
      values.push_back(scalarOf(machine, argument));
  if (!call.resultType->scalar || call.returnsReference)
    return unknownResult(machine, call, trait::data | exchange);
  return machine.terms.derived(*call.resultType->scalar, values, exchange);
}

/// `operands` are what follows the mask.
Term warpOperation(Machine &machine, const Call &call, Term mask, llvm::ArrayRef<Argument> operands,
                   Term width) {
  WarpOp event;
  event.function = call.name;
  event.mask = mask;
  event.kind = llvm::StringSwitch<WarpOp::Kind>(llvm::StringRef(call.name).ltrim('_'))
                   .StartsWith("shfl_up", WarpOp::ShuffleUp)
                   .StartsWith("shfl_down", WarpOp::ShuffleDown)
                   .StartsWith("shfl_xor", WarpOp::ShuffleXor)
                   .StartsWith("shfl", WarpOp::Shuffle)
                   .Default(WarpOp::Vote);
  if (operands.size() < 2)
    event.kind = WarpOp::Vote;
  if (event.kind != WarpOp::Vote) {
    event.value = operands[0].isAddress ? Term() : operands[0].value;
    event.operand = operands[1].value;
    event.width = operands.size() > 2 ? operands[2].value : width;
  }
  machine.record(event, call.site);
  machine.synchronize(Barrier::Group, call.site, static_cast<int64_t>(width->value));
  return exchangedResult(machine, call);
}

Term coordinates(Machine &machine, const Call &call, const Group &group) {
  const llvm::StringRef name = call.name;
  const ThreadSpace &threads = machine.walk().threads;
  const bool isGrid = group.scope == Barrier::Grid;
  const Dim3 *extent = nullptr;
  if (name == "thread_index" && !isGrid)
    extent = &threads.threadIdx;
  else if (name == (isGrid ? "block_index" : "group_index"))
    extent = &threads.blockIdx;
  else if (name == "group_dim" || name == (isGrid ? "dim_blocks" : "dim_threads"))
    extent = isGrid ? &threads.gridDim : &threads.blockDim;
  if (extent == nullptr || (!isGrid && group.scope != Barrier::Block) || !call.resultSlot.exists())
    return {};
  for (const auto &[axis, part] : llvm::enumerate(*extent))
    machine.poke(advance(call.resultSlot, static_cast<int64_t>(axis) * unsignedType.bytes()), part);
  return call.resultSlot;
}

Term groupFunction(Machine &machine, const Call &call) {
  const llvm::StringRef name = call.name;
  if (call.isConstructor || (call.ownerType == nullptr && call.arguments.empty()))
    return {};
  const Group group =
      groupOf(machine, call.ownerType != nullptr ? *call.ownerType : *call.arguments[0].type);
  if (name == "sync" || name == "synchronize")
    return barrier(machine, call, group.scope, group.mostThreads);
  if (name.starts_with("wait") || name.starts_with("barrier_"))
    return barrier(machine, call, Barrier::Unknown);
  const Term value = llvm::StringSwitch<Term>(name)
                         .Case("thread_rank", group.rank)
                         .Cases({"size", "num_threads", "group_size"}, group.size)
                         .Cases({"meta_group_rank", "block_rank"}, group.metaRank)
                         .Cases({"meta_group_size", "num_blocks"}, group.metaSize)
                         .Default({});
  if (value.exists())
    return resultOf(machine, call, value);
  if (name == "thread_rank" && group.scope == Barrier::Group)
    return resultOf(machine, call,
                    machine.terms.symbol(
                        unsignedType, trait::data | trait::lane | trait::varying | trait::laneRank,
                        {}, Range{0, warpSize - 1}));
  const bool votes =
      name == "any" || name == "all" || name == "ballot" || name.starts_with("match_");
  if (!votes && !name.starts_with("shfl") && name != "reduce" && !name.ends_with("_scan"))
    return coordinates(machine, call, group);
  if (call.ownerType == nullptr || !group.size.exists() || group.mostThreads > warpSize) {
    machine.synchronize(group.scope == Barrier::Group ? group.scope : Barrier::Unknown, call.site,
                        group.mostThreads);
    return exchangedResult(machine, call);
  }
  const Term lanes = group.size.like((Wide{1} << group.mostThreads) - 1);
  const Term mask = binary(Op::Shl, lanes, group.metaRank * group.size % warpSize);
  return warpOperation(machine, call, mask, call.arguments, group.size);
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

/// libcu++'s barriers, pipelines, semaphores and atomics, and the PTX that it wraps.
bool mayOrderAccesses(const Call &call) {
  const auto namesOrder = [](llvm::StringRef name) {
    return name.contains("barrier") || name.contains("pipeline") || name.contains("semaphore") ||
           name.contains("latch") || name.contains("wait") || name.contains("cluster_sync");
  };
  return !call.isConstructor && (namesOrder(call.owner) || namesOrder(call.name));
}

Term asyncStep(Machine &machine, const Call &call) {
  AsyncStep event;
  if (!call.arguments.empty())
    event.batchesLeft = call.arguments[0].value;
  machine.record(event, call.site);
  machine.forgetSharedData();
  return unknownResult(machine, call);
}

} // namespace

Term callSynchronization(Machine &machine, const Call &call) {
  const llvm::StringRef name = call.name;
  if (call.library == Library::Groups)
    return groupFunction(machine, call);
  if (call.library == Library::Cub && call.self && llvm::StringRef(call.owner).starts_with("Block"))
    return blockPrimitive(machine, call);
  if (name.starts_with("__syncthreads"))
    return barrier(machine, call, Barrier::Block);
  if (name.contains("_fence") || name.starts_with("__threadfence"))
    return barrier(machine, call, Barrier::Fence);
  if (name == "__pipeline_commit" || name == "__pipeline_wait_prior")
    return asyncStep(machine, call);
  if (name != "__pipeline_memcpy_async" && mayOrderAccesses(call)) {
    machine.synchronize(Barrier::Unknown, call.site);
    return {};
  }
  if (call.library == Library::Cub && llvm::StringRef(call.owner).starts_with("Warp") &&
      !call.isConstructor)
    machine.synchronize(Barrier::Group, call.site, warpSize);
  const Term wholeWarp = machine.terms.constant(warpSize, intType);
  if (name == "__syncwarp" && call.arguments.empty())
    return warpOperation(machine, call, machine.terms.constant(-1, unsignedType), {}, wholeWarp);
  if (name == "__syncwarp" ||
      (name.starts_with("__") && name.ends_with("_sync") && !call.arguments.empty()))
    return warpOperation(machine, call, call.arguments[0].value,
                         llvm::ArrayRef(call.arguments).drop_front(), wholeWarp);
  return {};
}

} // namespace warplint
