// Whether what is allocated is, on every path, released or handed on.
#pragma once

#include "engine/decide/KeptBuffers.h"
#include "engine/symbolic/Solver.h"

namespace warplint {

/// A path on which the last pointer to an allocation goes.
struct LostPointer {
  const Lose *loss = nullptr;
  /// The store that replaces the pointer on that path, if any.
  const Overwrite *overwrite = nullptr;
  /// A release that the path does not reach, if there is any.
  const Release *missed = nullptr;
  /// If it has none: one in a clean-up function, of a buffer that the same structure keeps.
  const Release *ofSibling = nullptr;
  /// The calls that must fail for the path to be taken.
  std::vector<const Status *> failures;
  /// It is held on every path to the loss, so a release can be put there.
  bool isStillHeld = false;
  /// On another path, code out of sight may release it.
  bool isHandedOn = false;
};

using Leak = std::variant<LostPointer, KeptBuffer>;

class Leaks {
public:
  Leaks(const Trace &trace, Solver &solver) : trace(trace), solver(solver) {}

  Verdict<Leak> decide(const Walk &walk, const Allocate &made);

  /// Each path on which the allocation of the last decide() is lost.
  std::vector<LostPointer> allLosses(const Walk &walk, const Allocate &made);

  /// What happens to one allocation during its walk.
  struct History {
    std::vector<const Release *> releases;
    std::vector<const Reset *> resets;
    std::vector<const Overwrite *> overwrites;
    std::vector<const Lose *> losses;
    const Escape *firstEscape = nullptr;
    /// The conditions under which it is released or handed on.
    std::vector<Term> covers;
  };

private:
  const Trace &trace;
  Solver &solver;
  /// The walk that was last asked about, and its allocations.
  const Walk *current = nullptr;
  std::map<ObjectId, History> histories;
  std::optional<KeptBuffers> keptBuffers;
};

} // namespace warplint
