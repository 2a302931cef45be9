// Intrinsics, cooperative groups and CUB, as device code calls them.
#include "evaluate/models/Call.h"

#include "symbolic/Pointers.h"

#include <llvm/ADT/StringSet.h>

namespace warplint {
namespace {

Term barrier(Machine &machine, const Call &call, Barrier::Scope scope) {
  Barrier event;
  event.scope = scope;
  machine.record(event, call.site);
  machine.forgetSharedData();
  // The barriers that count or vote tell every thread the same.
  const std::optional<ScalarType> type = call.resultType->scalar;
  return type ? machine.terms.symbol(*type, trait::data) : unknownResult(machine, call);
}

/// The place of a thread in a cooperative group, and of the group among its peers.
struct Group {
  Term rank;
  Term size;
  Term metaRank;
  Term metaSize;
  Barrier::Scope scope = Barrier::Group;
};

Group groupOf(Machine &machine, const Call &call) {
  const ThreadSpace &threads = machine.walk().threads;
  const Term inBlock = rankOf(threads.threadIdx, threads.blockDim);
  const Term blockSize = volumeOf(threads.blockDim);
  if (call.owner == "thread_block")
    return {inBlock, blockSize, {}, {}, Barrier::Block};
  if (call.owner == "grid_group") {
    const Term block = cast(rankOf(threads.blockIdx, threads.gridDim), sizeType);
    const Term blocks = cast(volumeOf(threads.gridDim), sizeType);
    const Term each = cast(blockSize, sizeType);
    return {(block * each) + cast(inBlock, sizeType), blocks * each, block, blocks, Barrier::Grid};
  }
  if (llvm::StringRef(call.owner).contains("tile") && call.count > 0) {
    const Term size = inBlock.like(*call.count);
    return {inBlock % size, size, inBlock / size, (blockSize + size - 1) / size};
  }
  return {};
}

Term groupFunction(Machine &machine, const Call &call) {
  const llvm::StringRef name = call.name;
  const Group group = groupOf(machine, call);
  if (name == "sync")
    return barrier(machine, call, group.scope);
  Term value;
  if (name == "thread_rank")
    value = group.rank;
  else if (name == "size" || name == "num_threads")
    value = group.size;
  else if (name == "meta_group_rank" || name == "block_rank")
    value = group.metaRank;
  else if (name == "meta_group_size" || name == "num_blocks")
    value = group.metaSize;
  if (value.exists())
    return resultOf(machine, call, value);

  const ThreadSpace &threads = machine.walk().threads;
  const bool isGrid = call.owner == "grid_group";
  const Dim3 *extent = nullptr;
  if (name == "thread_index" && !isGrid)
    extent = &threads.threadIdx;
  else if (name == (isGrid ? "block_index" : "group_index"))
    extent = &threads.blockIdx;
  else if (name == "group_dim" || name == (isGrid ? "dim_blocks" : "dim_threads"))
    extent = isGrid ? &threads.gridDim : &threads.blockDim;
  if (extent == nullptr || group.scope == Barrier::Group || !call.resultSlot.exists())
    return {};
  for (const auto &[axis, part] : llvm::enumerate(*extent))
    machine.poke(advance(call.resultSlot, static_cast<int64_t>(axis) * unsignedType.bytes()), part);
  return call.resultSlot;
}

Term warpFunction(Machine &machine, const Call &call) {
  const llvm::StringRef name = call.name;
  WarpOp event;
  event.function = call.name;
  event.mask =
      call.arguments.empty() ? machine.terms.constant(0xffffffff) : call.arguments[0].value;
  machine.record(event, call.site);
  if (name == "__syncwarp")
    return barrier(machine, call, Barrier::Group);
  if (!call.resultType->scalar)
    return unknownResult(machine, call);
  llvm::SmallVector<Term, 4> values;
  for (const Argument &argument : call.arguments)
    values.push_back(argument.value);
  return machine.terms.derived(*call.resultType->scalar, values, trait::lane | trait::varying);
}

/// Loads and stores with a cache hint, and atomics.
Term memoryFunction(Machine &machine, const Call &call) {
  static const llvm::StringSet<> loads{"__ldg", "__ldca", "__ldcg", "__ldcs", "__ldlu", "__ldcv"};
  static const llvm::StringSet<> stores{"__stwb", "__stcg", "__stcs", "__stwt"};
  const llvm::StringRef name = call.name;
  if (call.self || call.arguments.empty() || call.arguments[0].pointee == nullptr)
    return {};
  const Place place{call.arguments[0].value, call.site, false, name.ends_with("_system")};
  if (loads.contains(name)) {
    if (call.resultType->scalar)
      return machine.load(place, *call.resultType->scalar);
    machine.copy({call.resultSlot}, place, *call.resultType);
    return call.resultSlot;
  }
  const bool isAtomic = name.starts_with("atomic") || name.starts_with("__nv_atomic_");
  if (!isAtomic && !stores.contains(name))
    return {};
  const Term size = machine.terms.constant(call.arguments[0].pointee->size);
  machine.recordAccess(place, isAtomic ? Access::Atomic : Access::Write, size);
  machine.forget(place.address, size, trait::data);
  return unknownResult(machine, call, trait::data);
}

Term asyncCopy(Machine &machine, const Call &call) {
  const Term size = toOffset(call.arguments[2].value);
  machine.recordAccess({call.arguments[1].value, call.arguments[1].site}, Access::Read, size, true);
  machine.recordAccess({call.arguments[0].value, call.arguments[0].site}, Access::Write, size,
                       true);
  machine.forget(call.arguments[0].value, size, trait::data);
  return unknownResult(machine, call);
}

/// Small values such as `half` are classes, whose operators read and write like built-in ones.
void touchOperand(Machine &machine, const Call &call, const Argument &operand, bool isTarget,
                  llvm::SmallVectorImpl<Term> &values) {
  constexpr int64_t largestValue = 16;
  const TypeInfo &type = *operand.type;
  const Term size = machine.terms.constant(type.size);
  const bool isValue = call.library == Library::C && type.size > 0 && type.size <= largestValue;
  const bool isAssigned = isTarget && (call.isConstructor || call.name == "operator=");
  if (isValue && !isAssigned) {
    machine.recordAccess({operand.value, operand.site}, Access::Read, size);
    for (const Leaf &leaf : type.leaves)
      values.push_back(machine.peek(advance(operand.value, leaf.offset), leaf.type));
  } else if (!isValue) {
    values.push_back(machine.unknown(intType));
  }
  if (isValue && operand.isWritable)
    machine.recordAccess({operand.value, operand.site}, Access::Write, size);
}

Term otherFunction(Machine &machine, const Call &call) {
  llvm::SmallVector<Term, 4> values;
  for (const Argument &argument : call.arguments) {
    if (argument.isAddress)
      touchOperand(machine, call, argument, false, values);
    else
      values.push_back(argument.value.isAddress() ? machine.unknown(intType, trait::data)
                                                  : argument.value);
  }
  if (call.self)
    touchOperand(machine, call, *call.self, true, values);
  if (values.empty())
    values.push_back(machine.unknown(intType));
  const auto overwrite = [&](Term address, const TypeInfo *type) {
    machine.fill(address, type != nullptr ? machine.terms.constant(type->size) : Term(),
                 machine.terms.derived(offsetType, values));
  };
  for (const Argument &argument : call.arguments)
    if (argument.isWritable && call.name != "printf")
      overwrite(argument.value, argument.isAddress ? argument.type : nullptr);
  if (call.self && call.self->isWritable)
    overwrite(call.self->value, call.self->type);
  if (call.library == Library::Cub && llvm::StringRef(call.owner).starts_with("Block") &&
      !call.isConstructor)
    barrier(machine, call, Barrier::Fence);

  if (call.returnsReference) {
    const bool isAssignment =
        llvm::StringRef(call.name).starts_with("operator") && call.name.back() == '=';
    if (isAssignment && (call.self || !call.arguments.empty()))
      return call.self ? call.self->value : call.arguments[0].value;
    return unknownResult(machine, call);
  }
  if (call.resultType->scalar)
    return resultOf(machine, call, machine.terms.derived(*call.resultType->scalar, values));
  if (!call.resultSlot.exists())
    return unknownResult(machine, call);
  overwrite(call.resultSlot, call.resultType);
  return call.resultSlot;
}

} // namespace

Term callDeviceLibrary(Machine &machine, const Call &call) {
  const llvm::StringRef name = call.name;
  if (call.library == Library::Groups)
    if (const Term result = groupFunction(machine, call); result.exists())
      return result;
  if (name.starts_with("__syncthreads") || name.starts_with("__barrier_sync"))
    return barrier(machine, call, Barrier::Block);
  if (name.starts_with("__threadfence") || name == "__pipeline_wait_prior")
    return barrier(machine, call, Barrier::Fence);
  if (name == "__syncwarp" || (name.starts_with("__") && name.ends_with("_sync")))
    return warpFunction(machine, call);
  if (name == "__trap" || name == "__assert_fail") {
    machine.stop();
    return unknownResult(machine, call);
  }
  if (name == "__pipeline_memcpy_async" && call.arguments.size() >= 3)
    return asyncCopy(machine, call);
  if (const Term result = memoryFunction(machine, call); result.exists())
    return result;
  return otherFunction(machine, call);
}

} // namespace warplint
