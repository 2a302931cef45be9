#include "engine/decide/GridCoverage.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Exemptions.h"
#include "engine/decide/Launches.h"
#include "engine/decide/Surplus.h"
#include "engine/symbolic/Polynomial.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

/// For each kernel and axis. Launches whose sizes are constants do not count.
constexpr size_t mostQuestions = 8;

/// A guarded write to global memory whose place follows from the thread's place in the grid alone.
bool isOneItemEach(const Trace &trace, const Walk &kernel, const Access &write, unsigned axis) {
  const Space space = trace.objects[write.object].space;
  const std::vector<Term> guards = guardsOn(write.condition, trait::block(axis));
  if (!write.writes() || (space != Space::Device && space != Space::Managed) ||
      guards.size() != 1 || !guards[0].is(Op::Less) || !guards[0].has(trait::anyThread) ||
      guards[0].has(trait::iteration | trait::opaque))
    return false;
  // An index with an offset belongs to one chunk of several.
  const Polynomial index(guards[0][guards[0][0].has(trait::anyBlock) ? 0 : 1]);
  return llvm::all_of(index.coefficients(),
                      [](const auto &entry) {
                        return entry.first.has(trait::anyThread | trait::anyBlock);
                      }) &&
         llvm::none_of(kernel.all<Access>(), [&](const Access &other) {
           const bool loops = other.condition.has(trait::iteration) &&
                              !guardsOn(other.condition, trait::block(axis)).empty() &&
                              guardsOn(other.condition, trait::block(axis)) != guards;
           const bool coversMore = other.writes() && other.object == write.object &&
                                   guardsOn(other.condition, trait::block(axis)) != guards;
           return loops || coversMore ||
                  llvm::is_contained(variablesOf({other.offset, other.condition}, trait::parameter),
                                     kernel.threads.gridDim[axis]);
         });
}

/// Another launch, from another place, that is given the same buffer at an offset or is one block.
bool mayFinishTail(const Walk &host, const Launch &launch, ObjectId buffer) {
  return llvm::any_of(host.all<Launch>(), [&](const Launch &other) {
    return other.site != launch.site && other.frame == launch.frame &&
           !excludes(other.condition, launch.condition) &&
           llvm::any_of(other.bindings, [&](const Binding &binding) {
             return llvm::any_of(targetsOf(binding.argument), [&](const Target &target) {
               return target.object == buffer &&
                      (!target.offset.equals(0) || other.grid[0].equals(1));
             });
           });
  });
}

/// A block's share that is an input apart from its size, or that picks among launches, may have
/// been chosen to divide.
bool isShareChosenElsewhere(const Launch &launch, Term share) {
  const Term threads = volumeOf(launch.block);
  return share.is(Op::Constant)
             ? isDispatchedOn(launch, static_cast<int64_t>(share->value))
             : variablesOf({share, threads}, trait::input) != variablesOf(threads, trait::input);
}

/// The guard admits one more than a number that the kernel is given, as `i <= n` does.
bool isInclusive(const Launch &launch, Term limit) {
  const auto isPassed = [&](Term value) {
    return llvm::any_of(launch.bindings, [&](const Binding &one) {
      return one.argument.is(Op::Constant) && value.equals(one.argument->value);
    });
  };
  return isPassed(limit - 1) && !isPassed(limit);
}

bool isPastBuffer(const Trace &trace, const Launch &launch, const Access &write, Term offset) {
  const auto isTooSmall = [&](const Target &target) {
    const Term size = trace.sizeOf(target.object, launch);
    return size.exists() && less(size, offset).isTrue();
  };
  const std::optional<Term> argument = argumentFor(launch, write.object);
  return argument && llvm::any_of(targetsOf(*argument), isTooSmall);
}

} // namespace

GridCoverage::Axis &GridCoverage::axisOf(const Walk &kernel, unsigned axis) {
  const auto [entry, isNew] = axes.try_emplace({&kernel, axis});
  Axis &found = entry->second;
  if (!isNew)
    return found;
  llvm::SmallDenseSet<SiteId> sites;
  llvm::SmallDenseSet<Term> guards;
  for (const Access &access : kernel.all<Access>()) {
    if (!access.writes() || !access.condition.has(trait::block(axis)))
      continue;
    if (guards.size() < 2)
      guards.insert_range(guardsOn(access.condition, trait::block(axis)));
    if (found.write == nullptr && sites.insert(access.site).second &&
        isOneItemEach(trace, kernel, access, axis))
      found.write = &access;
  }
  found.hasOtherGuards = guards.size() > (found.write != nullptr ? 1 : 0);
  return found;
}

std::optional<Violated<Shortfall>>
GridCoverage::findShortfall(const Walk &host, const Launch &launch, unsigned axis, Doubts &doubts) {
  const Walk &kernel = *trace.kernelOf(launch);
  Axis &guards = axisOf(kernel, axis);
  const Access &write = *guards.write;
  const Term extent = launch.grid[axis];
  const std::optional<Rounding> quotient = quotientOf(extent);
  if (!quotient && isFixed(extent).isFalse()) {
    doubts.add(Reason::Opaque, "the grid is neither fixed nor a quotient of the guard's size");
    return std::nullopt;
  }
  BoundLaunch bound(trace, launch, kernel);
  Substitution firstAbsent;
  for (unsigned other = 0; other < 3; ++other) {
    firstAbsent.replace(bound.threadIdx[other], bound.threadIdx[other].like(0));
    firstAbsent.replace(bound.blockIdx[other], bound.blockIdx[other].like(0));
  }
  Substitution pastTheGrid;
  pastTheGrid.replace(kernel.threads.blockIdx[axis], kernel.threads.gridDim[axis]);
  const auto atFirstAbsent = [&](Term term) { return firstAbsent(bound(pastTheGrid(term))); };
  const Term guard = guardsOn(write.condition, trait::block(axis)).front();
  const bool indexIsLeft = guard[0].has(trait::anyBlock);
  const Term index = atFirstAbsent(guard[indexIsLeft ? 0 : 1]);
  const Term limit = bound(guard[indexIsLeft ? 1 : 0]);
  const Term fallsShort = less(index, limit);
  if (excludes(launch.condition, fallsShort))
    return std::nullopt;
  doubts.addUnlessFalse(fallsShort);

  // With inputs, the grid must be made from the very size that the guard compares with.
  const bool isRoundedDown = quotient && !isShareChosenElsewhere(launch, quotient->unit) &&
                             (Polynomial(quotient->items) - Polynomial(limit)).isZero();
  const Term isEvidence =
      isRoundedDown ? !equal(quotient->items % quotient->unit, 0) : isFixed({extent, limit, index});
  // A grid that already passes the buffer shows a wrong guard, which is another check's.
  if (isPastBuffer(trace, launch, write, atFirstAbsent(write.offset))) {
    doubts.add(exempt(Exemption::OtherCheck));
    return std::nullopt;
  }
  const Term goal = happens(launch) && isEvidence && !less(extent, 1) && !less(index, 1) &&
                    fallsShort && atFirstAbsent(surelyReachable(write.condition)) &&
                    inputsArePositive({limit, index});
  if (!goal.isFalse() && !fallsShort.isTrue() && !guards.asked.contains(goal)) {
    if (guards.asked.size() >= mostQuestions) {
      doubts.add(
          Reason::Cap,
          llvm::formatv("only {0} launches of a kernel with open sizes are tried", mostQuestions)
              .str());
      return std::nullopt;
    }
    guards.asked.insert(goal);
  }
  std::optional<Assignment> values = solver.find(goal, {equal(limit, index + 1), equal(extent, 1)});
  if (!values)
    return std::nullopt;
  // A search that succeeds has not been wasted.
  guards.asked.erase(goal);

  const auto isFinished = [&](const Target &target) {
    return mayFinishTail(host, launch, target.object);
  };
  if (isInclusive(launch, limit)) {
    doubts.add(exempt(Exemption::InclusiveGuard, write.site));
    return std::nullopt;
  }
  if (llvm::any_of(bound.targetsOf(write), isFinished)) {
    doubts.add(exempt(Exemption::TailLaunch));
    return std::nullopt;
  }
  const bool isOpaque = limit.has(trait::opaque) || extent.has(trait::opaque);
  return Violated<Shortfall>{
      {axis, &write, index, limit, std::move(*values)},
      {Harm::Fault, isOpaque ? Ground::OutOfSight : groundOf({limit, extent})}};
}

std::optional<Violated<WrongStride>> GridCoverage::wrongStrideOf(const Launch &launch) {
  const Walk *kernel = trace.kernelOf(launch);
  if (kernel == nullptr || !kernel->isComplete || ++stridesAsked[kernel] > mostQuestions)
    return std::nullopt;
  return findWrongStride(trace, solver, launch);
}

Verdict<Shortfall> GridCoverage::decide(const Walk &host, const Launch &launch) {
  Doubts doubts(host);
  const Walk *kernel = trace.kernelOf(launch);
  if (kernel == nullptr)
    return doubts.add(Reason::Opaque, "the kernel's body was not walked");
  if (!kernel->isComplete)
    return doubts.add(gapOf(*kernel));
  bool hasGuard = false;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (roundingOf(launch.grid[axis])) {
      doubts.add(Reason::Unmodelled, "a grid that is rounded up is taken to be large enough");
      continue;
    }
    const Axis &guards = axisOf(*kernel, axis);
    hasGuard = hasGuard || guards.write != nullptr;
    if (guards.write != nullptr)
      if (auto shortfall = findShortfall(host, launch, axis, doubts))
        return std::move(*shortfall);
    if (guards.hasOtherGuards)
      doubts.add(Reason::Unmodelled,
                 "the kernel loops over its items, or guards them in other ways");
  }
  if (!hasGuard)
    doubts.add(Reason::Opaque, "no guard in the kernel says how many items there are");
  return doubts.isEmpty() ? doubts.add(gapOf(*kernel)) : doubts;
}

} // namespace warplint
