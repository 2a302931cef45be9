// What the threads of a scenario's first cluster do to shared memory and to barriers. Unlike an
// Execution, it leaves out no iteration between two uses of a barrier with phases.
#pragma once

#include "engine/decide/simulate/Execution.h"

namespace warplint {

struct Act {
  enum Kind : uint8_t {
    Event,
    Skip, ///< Iterations are left out, which wait for all copies and have the step's barrier.
    Stop, ///< The threads are followed no further.
  };
  /// Those that `possible` has take part. For a Signal or an AsyncStep, the values are the
  /// barrier's place and the amount.
  Step step;
  Kind kind = Event;
  /// Of an access.
  Values size;
  Values rank;
  /// It is reached only if data lets a loop go on.
  bool isPresumed = false;

  const ThreadSet &threads() const { return step.reach->possible; }
  const Values &amount() const { return step.values[1]; }
  template <typename Wanted> const Wanted *as() const {
    return kind == Event ? step.as<Wanted>() : nullptr;
  }
};

class Script {
public:
  Script(const Execution &execution, const Extent &cluster);

  /// In the order of their ranks. Their steps are in `acts`.
  std::vector<Block> blocks;
  std::vector<std::vector<Act>> acts;
  /// Why some threads were stopped first, if any were.
  std::optional<Reason> stop;
  /// The waits that may give up, but are tried again until they pass.
  llvm::DenseSet<SiteId> spins;

private:
  class Player;
  Lanes lanes;
  std::deque<Iteration> iterations;
};

} // namespace warplint
