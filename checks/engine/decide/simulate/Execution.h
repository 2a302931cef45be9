// A scenario played through: for a few blocks, which threads do what, in program order.
#pragma once

#include "engine/decide/simulate/Lanes.h"

namespace warplint {

/// The loops around a step, innermost first.
struct Iteration {
  const Repeat *loop = nullptr;
  int64_t number = 0;
  const Iteration *outer = nullptr;
};

/// One event, as a block's threads meet it. A step of a Repeat stands for skipped iterations.
struct Step {
  const AnyEvent *event = nullptr;
  const Reach *reach = nullptr;
  const Iteration *iteration = nullptr;
  std::array<Values, 2> values;

  template <typename Kind> const Kind *as() const { return std::get_if<Kind>(event); }
  const Event &base() const { return baseOf(*event); }
  // Of an Access. For one at a loaded index, `stored` is where that index was loaded from.
  const Values &offset() const { return values[0]; }
  const Values &stored() const { return values[1]; }
  // Of a WarpOp.
  const Values &mask() const { return values[0]; }
  const Values &operand() const { return values[1]; }
  // Of NarrowArithmetic.
  const Values &narrow() const { return values[0]; }
  const Values &exact() const { return values[1]; }
};

struct Block {
  Extent index{};
  std::vector<Step> steps;
  /// False for a block that is run only to see whether it collides with its neighbour.
  bool isFirstOrLast = true;
};

/// One thread at one step.
struct Touch {
  const Block *block = nullptr;
  const Step *step = nullptr;
  size_t thread = 0;
};

struct ExecutionOptions {
  /// Besides the first and the last block, run those next to the first, to see if they collide.
  bool runsNeighbours = true;
  /// Questions give a verdict also where they find nothing, which takes longer.
  bool explains = false;
};

struct Schedule;

class Execution {
public:
  Execution(const Trace &trace, const Scenario &scenario, ExecutionOptions options = {});

  const Trace &trace;
  const Scenario &scenario;
  const Walk &kernel;
  const size_t threads;
  const bool explains;
  /// None if the scenario fails one of the kernel's assertions.
  std::vector<Block> blocks;
  /// False if the budget ended a block early.
  bool isComplete = true;
  /// Threads times steps.
  uint64_t work = 0;
  /// For terms that no thread, block or iteration is left in.
  mutable Lanes lanes;
  /// Made by scheduleOf(), for the checks to share.
  mutable std::shared_ptr<const Schedule> schedule;

  Buffer bufferOf(const Access &access) const { return scenario.bufferOf(trace, access.object); }
  Space spaceOf(const Access &access) const { return trace.objects[access.object].space; }
  bool isGlobal(const Access &access) const;
  /// The events that a step of skipped iterations stands for.
  llvm::ArrayRef<AnyEvent> bodyOf(const Repeat &loop) const;
  Extent indexOf(size_t thread) const;
  /// The events of a kind that need a verdict though nothing was found: none unless it explains.
  template <typename Kind> std::vector<std::reference_wrapper<const Kind>> toExplain() const {
    return explains ? kernel.all<Kind>() : std::vector<std::reference_wrapper<const Kind>>();
  }

private:
  class Player;
  std::deque<Iteration> iterations;
};

/// The lowest thread of a set that satisfies `wanted`.
template <typename Wanted>
std::optional<size_t> findThread(const ThreadSet &set, size_t threads, Wanted wanted) {
  for (size_t thread = 0; thread < threads; ++thread)
    if (set[thread] && wanted(thread))
      return thread;
  return std::nullopt;
}

inline std::optional<size_t> firstThread(const ThreadSet &set) {
  return set.none() ? std::nullopt : findThread(set, set.size(), [](size_t) { return true; });
}

} // namespace warplint
