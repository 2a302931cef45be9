#include "engine/decide/Certainty.h"
#include "engine/decide/LaunchLimits.h"
#include "engine/decide/Launches.h"
#include "engine/decide/simulate/Replays.h"
#include "rules/Check.h"

namespace warplint {
namespace {

std::string describeSubject(const ShapeLimit &limit) {
  if (limit.kind == ShapeLimit::Threads || limit.kind == ShapeLimit::LaunchBound)
    return "the block's thread count";
  return llvm::formatv("the {0}'s {1} extent",
                       limit.kind == ShapeLimit::GridExtent ? "grid" : "block",
                       axisNames[limit.axis]);
}

std::string describeFault(const ShapeLimit &limit, int64_t value) {
  if (value == 0)
    return "zero";
  return llvm::formatv("{0}, over the {1} of {2}", value,
                       limit.kind == ShapeLimit::LaunchBound ? "kernel's launch bound" : "limit",
                       limit.most);
}

void report(const Trace &trace, Reporter &reporter, const Launch &launch,
            const Violated<InvalidShape> &invalid) {
  const auto &[limit, values] = invalid.witness;
  const int64_t value = values[limit.value];
  Diagnostic finding =
      reporter.report(invalid.provenance, launch.site, "this launch is rejected: {0} is {1}",
                      describeSubject(limit), describeFault(limit, value));
  finding.callChain(launch).evidence("value", value).evidence("limit", limit.most);
  finding.replay(replayOf(trace, launch, values, Symptom::RejectedLaunch));
  const bool isBlock = limit.kind != ShapeLimit::GridExtent;
  const Dim3 &extent = isBlock ? launch.block : launch.grid;
  if (values.holds(isFixed(extent)))
    finding.note(isBlock ? launch.blockSite : launch.gridSite, "the {0} is {1}",
                 isBlock ? "block" : "grid", describeExtent(values, extent));
  if (limit.kind == ShapeLimit::LaunchBound)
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
  for (const Walk &walk : trace.walks) {
    if (walk.isDevice())
      continue;
    for (const Launch &launch : walk.all<Launch>()) {
      if (reporter.hasReported(launch.site, {Harm::Fault}))
        continue;
      const auto verdict = decideShape(walk, reporter.solver, launch);
      if (const auto *invalid = reporter.weigh(launch.site, verdict);
          invalid != nullptr && !reporter.hasReported(launch.site, invalid->provenance))
        report(trace, reporter, launch, *invalid);
    }
  }
}

const RegisterCheck registration({"cuda-invalid-launch", "launch",
                                  "A block or grid that CUDA rejects", checkInvalidLaunch});

} // namespace
} // namespace warplint
