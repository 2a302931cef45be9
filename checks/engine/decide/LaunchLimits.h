// Whether a launch's shape and shared memory fit the hardware.
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/symbolic/Solver.h"
#include "engine/trace/Trace.h"

namespace warplint {

/// A number of a launch's shape that must lie between one and `most`.
struct ShapeLimit {
  enum Kind : uint8_t { Threads, LaunchBound, BlockExtent, GridExtent };
  Kind kind = Threads;
  size_t axis = 0;
  Term value;
  int64_t most = 0;
};

llvm::SmallVector<ShapeLimit, 8> limitsOf(const Launch &launch);

/// Where the launch is given its grid or its block, whichever the limit is about.
inline SiteId siteOfExtent(const Launch &launch, const ShapeLimit &limit) {
  return limit.kind == ShapeLimit::GridExtent ? launch.gridSite : launch.blockSite;
}

struct InvalidShape {
  ShapeLimit limit;
  Assignment values;
};

Verdict<InvalidShape> decideShape(const Walk &walk, Solver &solver, const Launch &launch);

/// The grid is no multiple of the cluster along an axis, or with no axis the cluster is too large.
struct InvalidCluster {
  std::optional<size_t> axis;
  Assignment values;
};

Verdict<InvalidCluster> decideCluster(const Walk &walk, Solver &solver, const Launch &launch);

struct GridBarrier {
  const Barrier *barrier = nullptr;
};

/// Whether a kernel that waits for its whole grid is launched cooperatively.
Verdict<GridBarrier> decideCooperation(const Trace &trace, Solver &solver, const Launch &launch);

/// Whether the launch happens, with no blocks, for a tensor that has no elements.
bool failsForEmptyTensor(Solver &solver, const Launch &launch);

struct PartialWarp {
  int64_t threads = 0;
  Assignment values;
};

Verdict<PartialWarp> decideWholeWarps(const Walk &walk, Solver &solver, const Launch &launch);

struct SharedExcess {
  /// In all, and of those in static arrays.
  int64_t bytes = 0;
  int64_t staticBytes = 0;
  int64_t limit = 0;
  bool hasOptIn = false;
  /// The opt-in that sets the limit, where a larger one is possible.
  const SharedOptIn *shortOptIn = nullptr;
  /// There is no opt-in, and one would be enough.
  bool lacksOptIn = false;
  Assignment values;
};

/// An opt-in that may be for a launch's kernel counts wherever in the file it is made.
bool mayBeFor(const Trace &trace, const SharedOptIn &optIn, const Launch &launch);

class SharedLimits {
public:
  SharedLimits(const Trace &trace, Solver &solver);

  Verdict<SharedExcess> decide(const Walk &walk, const Launch &launch);
  /// For the static arrays alone.
  Verdict<SharedExcess> decide(const Walk &kernel);

private:
  int64_t staticBytesOf(const Walk &kernel);

  const Trace &trace;
  Solver &solver;
  std::vector<const SharedOptIn *> allOptIns;
  llvm::DenseMap<const Walk *, int64_t> staticBytes;
};

} // namespace warplint
