#include "engine/decide/simulate/Habits.h"

#include "engine/symbolic/Rewrite.h"

#include <llvm/ADT/SetVector.h>

namespace warplint {

Habits::Habits(const Walk &kernel) {
  constexpr Traits indexing = trait::anyThread | trait::anyBlock;
  llvm::SetVector<Term> parts;
  for (const AnyEvent &event : kernel.events) {
    const Term condition = baseOf(event).condition;
    const auto *exit = std::get_if<ThreadExit>(&event);
    if (exit != nullptr && exit->isFailure && !condition.has(~trait::parameter))
      asserted.push_back(!condition);
    usesWarps = usesWarps || std::holds_alternative<WarpOp>(event);
    parts.insert(condition);
    if (const auto *access = std::get_if<Access>(&event)) {
      parts.insert(access->offset);
      used |= access->value.exists() ? access->value->traits & (trait::threadX | trait::blockX) : 0;
    }
  }
  // A rank takes in every axis, whatever the kernel is launched with.
  const ThreadSpace &threads = kernel.threads;
  Substitution withoutRanks;
  withoutRanks.replace(rankOf(threads.threadIdx, threads.blockDim), threads.threadIdx[0]);
  withoutRanks.replace(rankOf(threads.blockIdx, threads.gridDim), threads.blockIdx[0]);
  for (const Term part : parts)
    if (part.has(indexing & ~used))
      used |= withoutRanks(part)->traits;
  for (const Term part : partsOf(parts.getArrayRef(), indexing, [](Term) { return true; })) {
    numbersWarps = numbersWarps || (part.is(Op::Div) && part[1].equals(warpSize)) ||
                   (part.is(Op::Shr) && part[1].equals(5));
    if (part.is(Op::Less))
      limits.insert(part[part[0].has(indexing) ? 1 : 0]);
  }
}

Launch imaginedLaunch(const Walk &kernel, const Habits &habits) {
  const ThreadSpace &threads = kernel.threads;
  Launch launch;
  launch.condition = threads.blockDim[0].pool().boolean(true);
  launch.maxThreads = kernel.maxThreads;
  launch.bindings = kernel.parameters;
  const auto extent = [&](Term size, Traits axis) {
    return size.is(Op::Constant) || (habits.used & axis) != 0 ? size : size.like(1);
  };
  for (unsigned axis = 0; axis < 3; ++axis) {
    launch.block[axis] = extent(threads.blockDim[axis], trait::thread(axis));
    launch.grid[axis] = extent(threads.gridDim[axis], trait::block(axis));
  }
  return launch;
}

} // namespace warplint
