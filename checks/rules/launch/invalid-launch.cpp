#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"
#include "engine/decide/simulate/Replays.h"
#include "rules/Check.h"

namespace warplint {
namespace {

struct Limit {
  /// Such as "the block's z extent".
  std::string subject;
  SiteId site = 0;
  Term value;
  int64_t most = 0;
  bool isLaunchBound = false;
};

std::vector<Limit> limitsOf(const Launch &launch) {
  const Term threads =
      volumeOf({toOffset(launch.block[0]), toOffset(launch.block[1]), toOffset(launch.block[2])});
  std::vector<Limit> limits{
      {"the block's thread count", launch.blockSite, threads, maxThreadsPerBlock}};
  if (launch.maxThreads)
    limits.push_back(
        {"the block's thread count", launch.blockSite, threads, *launch.maxThreads, true});
  for (size_t axis = 0; axis < 3; ++axis) {
    limits.push_back({llvm::formatv("the block's {0} extent", axisNames[axis]), launch.blockSite,
                      launch.block[axis], maxBlockExtent[axis]});
    limits.push_back({llvm::formatv("the grid's {0} extent", axisNames[axis]), launch.gridSite,
                      launch.grid[axis], maxGridExtent[axis]});
  }
  return limits;
}

/// A default of zero is more often a value that must be given than one that is meant to be used.
Term isViolated(const Limit &limit) {
  const Term value = limit.value;
  Term violated = !less(value, Wide{limit.most} + 1);
  if (!value.has(trait::input))
    violated = violated || equal(value, 0);
  return forAll(violated && isFixed(value), [](Term atom) { return atom.has(trait::opaque); });
}

void report(const Trace &trace, Reporter &reporter, const Launch &launch, const Limit &limit,
            const Assignment &witness) {
  const int64_t value = witness[limit.value];
  std::string fault = llvm::formatv("{0}, over the limit of {1}", value, limit.most);
  if (value == 0 || limit.isLaunchBound)
    fault =
        value == 0
            ? "zero"
            : llvm::formatv("{0}, over the kernel's launch bound of {1}", value, limit.most).str();
  Diagnostic finding =
      reporter.report(limit.value.has(trait::input) ? Severity::Warning : Severity::Error,
                      launch.site, "this launch is rejected: {0} is {1}", limit.subject, fault);
  finding.callChain(launch).evidence("value", value).evidence("limit", limit.most);
  finding.replay(replayOf(trace, launch, witness, Symptom::RejectedLaunch));
  const bool isBlock = limit.site == launch.blockSite && limit.subject.starts_with("the block");
  const Dim3 &extent = isBlock ? launch.block : launch.grid;
  if (isFixed(extent).isTrue() || witness.holds(isFixed(extent)))
    finding.note(limit.site, "the {0} is {1}", isBlock ? "block" : "grid",
                 describeExtent(witness, extent));
  if (limit.isLaunchBound)
    finding.note(launch.kernelSite, "'__launch_bounds__' is set here");
  if (value == 0)
    finding.note(launch.site,
                 "skip the launch when there is nothing to do, and round a quotient up");
  else if (isBlock)
    finding.note(launch.site, "use smaller blocks, and more of them");
  else
    finding.note(launch.site,
                 "cap the grid and loop over the rest; only its x extent may pass 65535");
}

void checkInvalidLaunch(const Trace &trace, Reporter &reporter) {
  for (const Launch &launch : allLaunches(trace)) {
    for (const Limit &limit : limitsOf(launch)) {
      const Term violated = isViolated(limit);
      // Many launches share a shape, and asking about that alone is cheap.
      if (reporter.hasReported(launch.site, Severity::Error) ||
          !reporter.solver.isPossible(violated))
        continue;
      const Term goal = happens(launch) && violated && inputsArePositive(limit.value);
      if (const std::optional<Assignment> witness = reporter.solver.find(goal)) {
        report(trace, reporter, launch, limit, *witness);
        break;
      }
    }
  }
}

const RegisterCheck registration({"cuda-invalid-launch", "launch",
                                  "A block or grid that CUDA rejects", checkInvalidLaunch});

} // namespace
} // namespace warplint
