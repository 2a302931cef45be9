// Finds threads that a launch has beyond its data, and that reach an access with no guard.
#pragma once

#include "engine/decide/Launches.h"
#include "engine/symbolic/Solver.h"

namespace warplint {

/// The comparisons in a condition that hold an index of this axis below some bound.
std::vector<Term> guardsOn(Term condition, Traits axis);

/// The axes along which an access moves with the thread and has no guard.
std::vector<unsigned> unguardedAxes(const Access &access);

struct Surplus {
  Assignment witness;
  unsigned axis = 0;
  /// In the host's terms.
  Target target;
  /// How the grid was sized, unless the fault needs no input to be chosen.
  std::optional<Rounding> rounding;
};

/// A witness that the access passes the end of a buffer whose size is known, or, where it is not,
/// the last of the items that the grid was rounded up from.
std::optional<Surplus> findSurplus(const Trace &trace, Solver &solver, BoundLaunch &launch,
                                   const Access &access);

} // namespace warplint
