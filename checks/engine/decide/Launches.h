// A kernel's walk, seen through one launch of it.
#pragma once

#include "engine/symbolic/Assignment.h"
#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Rewrite.h"
#include "engine/trace/Trace.h"

namespace warplint {

std::vector<std::reference_wrapper<const Launch>> allLaunches(const Trace &trace);

/// The walk that makes the launch.
const Walk &hostOf(const Trace &trace, const Launch &launch);

/// The launches of each walk of a kernel.
std::map<const Walk *, std::vector<const Launch *>> launchesByKernel(const Trace &trace);

/// The first of each set of launches that give the kernel the same shape, numbers and buffer sizes.
std::vector<const Launch *> distinctLaunches(const Trace &trace,
                                             llvm::ArrayRef<const Launch *> launches);

/// What the launch passes for the pointer parameter that leads to this object of the kernel's walk.
std::optional<Term> argumentFor(const Launch &launch, ObjectId pointee);

/// Without the arrays that are never used, which the compiler drops.
int64_t staticSharedBytes(const Trace &trace, const Walk &kernel);

/// When a launch happens. Which iterations of a loop run may hang on unknown conditions, so these
/// are not trusted if the launch's shape changes with the iteration.
Term happens(const Launch &launch);

/// One arm of a dispatch on a block size that comes from elsewhere, where the choice was made.
bool isDispatchedOn(const Launch &launch, int64_t threads);

/// "256" or "16 x 16".
std::string describeExtent(const Extent &extent);
std::string describeExtent(const Assignment &witness, const Dim3 &extent);
/// "7" or "(3, 1)", with as many axes as the extent uses.
std::string describeIndex(const Extent &index, const Extent &extent);
std::string describeIndex(const Assignment &witness, const Dim3 &index, const Dim3 &extent);

/// A grid extent of the form ceil(items / unit), which admits surplus threads.
struct Rounding {
  Term items;
  Term unit;
};
std::optional<Rounding> roundingOf(Term extent);
/// The two sides of a division or a right shift.
std::optional<Rounding> quotientOf(Term term);
/// A quotient that is not rounded up says that the division comes out even.
Term divisionsAreExact(const Dim3 &grid);

class BoundLaunch {
public:
  BoundLaunch(const Trace &trace, const Launch &launch, const Walk &kernel);

  const Launch &launch;
  const Walk &kernel;
  /// The launch's own variables for a thread and its block.
  Dim3 threadIdx;
  Dim3 blockIdx;
  /// The launch happens, is valid, and the thread is one of its own.
  Term domain;

  /// A term of the kernel in the host's terms.
  Term operator()(Term term) { return bindings(term); }
  /// Where in the host's objects an access of the kernel lands.
  llvm::SmallVector<Target, 1> targetsOf(const Access &access);

private:
  const Trace &trace;
  Substitution bindings;
};

} // namespace warplint
