#include "engine/decide/Certainty.h"
#include "engine/decide/Surplus.h"
#include "engine/symbolic/Polynomial.h"
#include "rules/Check.h"
#include <llvm/ADT/DenseSet.h>

namespace warplint {
namespace {

constexpr size_t mostLaunches = 8;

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

void checkAxis(const Trace &trace, Reporter &reporter, const Walk &host, const Launch &launch,
               const Access &write, unsigned axis) {
  const Walk &kernel = *trace.kernelOf(launch);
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
  const Term extent = launch.grid[axis];
  // With inputs, the grid must be made from the very size that the guard compares with.
  const std::optional<Rounding> quotient = quotientOf(extent);
  const bool isRoundedDown = quotient && !roundingOf(extent) &&
                             !isShareChosenElsewhere(launch, quotient->unit) &&
                             (Polynomial(quotient->items) - Polynomial(limit)).isZero();
  const auto isPassed = [&](Term value) {
    return llvm::any_of(launch.bindings, [&](const Binding &one) {
      return one.argument.is(Op::Constant) && value.equals(one.argument->value);
    });
  };
  // `i <= n` is a wrong guard, not a wrong grid.
  if (isPassed(limit - 1) && !isPassed(limit))
    return;
  const Term isEvidence =
      isRoundedDown ? !equal(quotient->items % quotient->unit, 0) : isFixed({extent, limit, index});
  const Term goal = happens(launch) && isEvidence && !less(extent, 1) && less(index, limit) &&
                    atFirstAbsent(surelyReachable(write.condition));
  const bool isTailDone = llvm::any_of(bound.targetsOf(write), [&](const Target &target) {
    return mayFinishTail(host, launch, target.object);
  });
  const std::optional<Assignment> witness =
      isTailDone ? std::nullopt
                 : reporter.solver.find(goal && inputsArePositive({limit, index}),
                                        {equal(limit, index + 1), equal(extent, 1)});
  if (!witness)
    return;
  Severity severity =
      limit.has(trait::input) || extent.has(trait::input) ? Severity::Warning : Severity::Error;
  if (limit.has(trait::opaque) || extent.has(trait::opaque))
    severity = Severity::Advice;
  reporter
      .report(severity, launch.site,
              "this grid is too small along {0}: the last items are never processed",
              axisNames[axis])
      .callChain(launch)
      .note(launch.gridSite, "{0}its threads cover {1} of {2} items",
            describeInputs(*witness, {extent, limit}), (*witness)[index], (*witness)[limit])
      .note(write.site, "the guard on this write expects a grid that is rounded up")
      .note(launch.gridSite, "round up, as in '(n + block - 1) / block', or let the kernel loop")
      .remedy(Remedy::RoundUp, launch.gridSite, {.number = axis})
      .evidence("covered", (*witness)[index])
      .evidence("items", (*witness)[limit]);
}

void checkGridTooSmall(const Trace &trace, Reporter &reporter) {
  std::map<std::pair<const Walk *, unsigned>, std::pair<const Access *, size_t>> writes;
  for (const Walk &host : trace.walks) {
    for (const Launch &launch : host.all<Launch>()) {
      const Walk *kernel = trace.kernelOf(launch);
      for (unsigned axis = 0; axis < 3 && kernel != nullptr && kernel->isComplete; ++axis) {
        if (roundingOf(launch.grid[axis]) || reporter.hasReported(launch.site))
          continue;
        auto &[write, launches] = writes[{kernel, axis}];
        llvm::SmallDenseSet<SiteId> seen;
        for (const Access &access :
             launches++ == 0 ? kernel->all<Access>() : decltype(kernel->all<Access>())())
          if (write == nullptr && access.writes() && seen.insert(access.site).second &&
              isOneItemEach(trace, *kernel, access, axis))
            write = &access;
        if (write != nullptr && launches <= mostLaunches)
          checkAxis(trace, reporter, host, launch, *write, axis);
      }
    }
  }
}

const RegisterCheck registration({"cuda-grid-too-small", "launch",
                                  "A grid that leaves the last items unprocessed",
                                  checkGridTooSmall});

} // namespace
} // namespace warplint
