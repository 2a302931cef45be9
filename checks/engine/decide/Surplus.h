// Finds threads that a launch has beyond its data, and that reach an access with no guard.
#pragma once

#include "engine/decide/Launches.h"
#include "engine/decide/Verdict.h"
#include "engine/symbolic/Solver.h"

namespace warplint {

/// The comparisons in a condition that hold an index of this axis below some bound.
std::vector<Term> guardsOn(Term condition, Traits axis);

/// The axes along which an access moves with the thread and has no guard.
std::vector<unsigned> unguardedAxes(const Access &access);

/// The kernel's accesses to global memory that lack a guard, writes first. Of an access in an
/// unrolled loop, the first and the last instance decide.
std::vector<const Access *> unguardedAccesses(const Trace &trace, const Walk &kernel);

struct Surplus {
  BoundLaunch *bound = nullptr;
  Assignment witness;
  unsigned axis = 0;
  /// In the host's terms.
  Target target;
  /// How the grid was sized, unless the fault needs no input to be chosen.
  std::optional<Rounding> rounding;
  /// What the fault depends on: the grid, the address and the size of the buffer.
  std::vector<Term> sizes;
  /// The grid and the buffer are sized by different inputs.
  bool isUnrelated = false;
};

/// A witness that the access passes the end of a buffer whose size is known, or, where it is not,
/// the last of the items that the grid was rounded up from.
Verdict<Surplus> findSurplus(const Trace &trace, Solver &solver, BoundLaunch &launch,
                             const Access &access);

/// The argument that a variable of the kernel must stay below to keep such threads out; null unless
/// one is that very number.
const Binding *boundFor(const Trace &trace, const Surplus &surplus, Term index);

} // namespace warplint
