// Which barriers can lie between two threads' accesses, through any iterations of the loops around
// them. A barrier counts only if all the threads that it joins agree on reaching it.
#pragma once

#include "engine/decide/prove/SymbolicLaunch.h"

namespace warplint {

class Phases {
public:
  explicit Phases(const Anatomy &anatomy);

  /// Holds at least wherever the two are different threads, and nothing orders their accesses.
  /// `one` comes no later in the walk than `other`.
  Term areUnordered(SymbolicLaunch &launch, const Access &one, SymbolicThread &second,
                    const Access &other) const;
  /// Some block barrier may be reached by only a part of the block.
  bool mayDiverge() const { return isDivergent; }

private:
  using Barriers = std::vector<const Barrier *>;
  struct Side {
    SymbolicThread &thread;
    const Access &access;
    llvm::SmallVector<const Repeat *, 4> loops;
  };

  bool isUniform(const Barrier &barrier, Traits differing) const;
  Term passesAny(const Barriers &barriers, const Side &side, uint32_t from, uint32_t to) const;
  bool passesEachTime(const Barriers &barriers, const Repeat &loop) const;
  Term comesDirectly(const Barriers &barriers, const Side &side, uint32_t from) const;
  Term sharePhase(const Barriers &barriers, const Side &one, const Side &other) const;

  const Anatomy &anatomy;
  Barriers ofGrid;
  Barriers ofBlock;
  /// By the size of the group.
  std::map<int64_t, Barriers> ofGroups;
  bool isDivergent = false;
};

} // namespace warplint
