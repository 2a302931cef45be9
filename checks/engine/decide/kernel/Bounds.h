// Does an access stay inside its buffer? Asked of ranges, then of the simulation, then of the
// solver.
#pragma once

#include "engine/decide/Settled.h"
#include "engine/decide/Surplus.h"
#include "engine/decide/kernel/Counts.h"
#include "engine/decide/kernel/LaunchRanges.h"
#include "engine/decide/kernel/LoadedIndices.h"
#include "engine/decide/kernel/ParallelBuffers.h"
#include "engine/decide/simulate/Limits.h"
#include "engine/decide/simulate/Strays.h"

#include <llvm/ADT/DenseSet.h>

namespace warplint {

class ProofSession;

/// An index by the thread's place in a grid that is out of sight, with no guard.
struct Unguarded {
  /// Null if the kernel has none in sight.
  const Launch *launch = nullptr;
  /// With a launch: the axis, and another whose guard says that the grid may not fit.
  unsigned axis = 0;
  unsigned guardedAxis = 0;
  /// Without: more such accesses, on other lines.
  std::vector<const Access *> others;
};

struct Overrun {
  const Walk *kernel = nullptr;
  const Access *access = nullptr;
  /// Of a stray thread, a loose guard or a bad index.
  const Execution *execution = nullptr;
  std::variant<Stray, LooseGuard, Surplus, Unguarded, ShortBuffer, BadIndex, IgnoredCount,
               UnevenGuard>
      how;

  bool lacksGuard() const {
    return std::holds_alternative<Surplus>(how) || std::holds_alternative<Unguarded>(how) ||
           std::holds_alternative<IgnoredCount>(how) || std::holds_alternative<UnevenGuard>(how);
  }
};

/// What the questions about one file's kernels share.
struct BoundsSession {
  BoundsSession(const Trace &trace, ProofSession *proofs)
      : trace(trace), proofs(proofs), solver(trace.deadEnds), guarded(trace), unguarded(trace) {}

  const Trace &trace;
  /// Null unless verdicts are asked for.
  ProofSession *proofs;
  Solver solver;
  /// The overruns found so far, by Overrun::lacksGuard().
  Settled guarded;
  Settled unguarded;
  /// Of the executions that only bounds needed, in threads times steps.
  uint64_t work = 0;
  /// How often the solver gave up, by the sites of the access and the launch.
  llvm::DenseMap<std::pair<SiteId, SiteId>, unsigned> misses;
};

class Bounds {
public:
  Bounds(BoundsSession &session, const Walk &kernel, llvm::ArrayRef<const Launch *> launches,
         Scenarios &scenarios);

  /// To be asked for each of the launches in order, or for none if there are none: once with each
  /// execution that was made of it for other questions, or else once without. Witnesses are valid
  /// until the next call.
  Answers<Overrun> decide(const Launch *launch, const Execution *execution);

private:
  bool isOpen(const Access &access) {
    return ranges->knowsSizeOf(access) && !ranges->provesInBounds(access);
  }
  void simulate(const Launch &launch);
  void askSimulation(const Execution &execution);
  void askSolver(const Launch &launch);
  bool addSurplus(const Access &access);
  void askCounts(const Execution &execution);
  void addUnlaunched();
  void addUnguardedAxes(const Launch &launch);
  void add(Overrun overrun, Provenance provenance);

  BoundsSession &session;
  const Trace &trace;
  const Walk &kernel;
  llvm::ArrayRef<const Launch *> launches;
  Scenarios &scenarios;
  std::vector<const Access *> suspects;
  /// One test of the sizes on the host cures all accesses of a kernel for whole tiles.
  bool isTilingFound = false;
  unsigned openLaunches = 0;
  bool areCountsAsked = false;
  /// The limits of the guards that admit one item too many; each has one cure.
  llvm::DenseSet<Term> looseLimits;

  // Of the launch that is being asked.
  const Launch *current = nullptr;
  std::optional<LaunchRanges> ranges;
  std::optional<BoundLaunch> bound;
  bool isSolverAsked = false;
  llvm::DenseMap<const Access *, bool> hasSurplus;
  std::vector<Scenario> ownScenarios;
  std::deque<Execution> ownExecutions;
  Answers<Overrun> answers;
};

} // namespace warplint
