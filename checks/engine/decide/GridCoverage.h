// Whether a grid has a thread for each item that its kernel's guard admits.
#pragma once

#include "engine/decide/BlockStrides.h"
#include "engine/decide/Doubts.h"
#include "engine/symbolic/Solver.h"

#include <llvm/ADT/DenseSet.h>

namespace warplint {

struct Shortfall {
  unsigned axis = 0;
  /// The guarded write that the last items never reach.
  const Access *write = nullptr;
  Term covered;
  Term items;
  Assignment values;
};

class GridCoverage {
public:
  GridCoverage(const Trace &trace, Solver &solver) : trace(trace), solver(solver) {}

  Verdict<Shortfall> decide(const Walk &host, const Launch &launch);
  /// Such a fault comes first, as no larger grid would cure it.
  std::optional<Violated<WrongStride>> wrongStrideOf(const Launch &launch);

private:
  /// What a kernel's guards along one axis say, and what was asked about them.
  struct Axis {
    /// The first write of one item a thread, if any.
    const Access *write = nullptr;
    bool hasOtherGuards = false;
    /// The questions about sizes that are not constants.
    llvm::SmallDenseSet<Term> asked;
  };

  Axis &axisOf(const Walk &kernel, unsigned axis);
  std::optional<Violated<Shortfall>> findShortfall(const Walk &host, const Launch &launch,
                                                   unsigned axis, Doubts &doubts);

  const Trace &trace;
  Solver &solver;
  std::map<std::pair<const Walk *, unsigned>, Axis> axes;
  llvm::DenseMap<const Walk *, unsigned> stridesAsked;
};

} // namespace warplint
