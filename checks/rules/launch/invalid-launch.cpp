#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"
#include "engine/decide/SizeLimits.h"
#include "engine/decide/simulate/Replays.h"
#include "rules/OnePerCause.h"

namespace warplint {
namespace {

std::string describeFault(const ShapeLimit &limit, int64_t value) {
  if (value == 0)
    return "zero";
  return llvm::formatv("{0}, over the {1} of {2}", value,
                       limit.kind == ShapeLimit::LaunchBound ? "kernel's launch bound" : "limit",
                       limit.most);
}

const char *cureOf(const ShapeLimit &limit) {
  return limit.kind == ShapeLimit::GridExtent
             ? "cap the grid and loop over the rest; only its x extent may pass 65535"
             : "use smaller blocks, and more of them";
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
    finding.note(siteOfExtent(launch, limit), "the {0} is {1}", isBlock ? "block" : "grid",
                 describeExtent(values, extent));
  if (limit.kind == ShapeLimit::LaunchBound)
    finding.note(launch.kernelSite, "'__launch_bounds__' is set here");
  finding.note(launch.site,
               value == 0 ? "skip the launch when there is nothing to do, and round a quotient up"
                          : cureOf(limit));
}

void reportLimit(const Trace &trace, Reporter &reporter, SiteId site,
                 const Violated<SizeLimit> &found) {
  const SizeLimit &size = found.witness;
  const Launch &launch = *size.launch;
  const auto &limit = std::get<ShapeLimit>(size.how);
  const int64_t value = size.values[limit.value];
  reporter
      .report(found.provenance, site, "this launch is rejected for large inputs: {0} passes {1}",
              describeSubject(limit), limit.most)
      .callChain(launch)
      .note(siteOfExtent(launch, limit), "{0}it is {1}", describeInputs(size.values, size.sizes),
            value)
      .note(launch.site, cureOf(limit))
      .evidence("value", value)
      .evidence("limit", limit.most)
      .evidence("smallest_input", size.elements)
      .replay(replayOf(trace, launch, size.values, Symptom::RejectedLaunch));
}

void checkCooperation(const Trace &trace, Reporter &reporter, const Launch &launch) {
  const auto verdict = decideCooperation(trace, reporter.solver, launch);
  if (const auto *plain = reporter.weigh(launch.site, verdict);
      plain != nullptr && !reporter.hasReported(launch.site, plain->provenance))
    reporter
        .report(plain->provenance, launch.site,
                "kernel '{0}' waits for its whole grid, but this launch is not cooperative",
                launch.kernel)
        .callChain(launch)
        .note(plain->witness.barrier->site, "it waits here, and the launch fails")
        .callChain(*plain->witness.barrier)
        .note(launch.site, "launch it with 'cudaLaunchCooperativeKernel'");
}

void checkCluster(const Walk &walk, Reporter &reporter, const Launch &launch) {
  const auto verdict = decideCluster(walk, reporter.solver, launch);
  const auto *invalid = reporter.weigh(launch.site, verdict);
  if (invalid == nullptr || reporter.hasReported(launch.site, invalid->provenance))
    return;
  const auto &[axis, values] = invalid->witness;
  const int64_t value = values[axis ? launch.grid[*axis] : volumeOf(launch.cluster)];
  const std::string fault =
      axis
          ? llvm::formatv("the grid's {0} extent is {1}, which is no multiple of the cluster's {2}",
                          axisNames[*axis], value, values[launch.cluster[*axis]])
                .str()
          : llvm::formatv("its clusters have {0} blocks", value).str();
  reporter.report(invalid->provenance, launch.site, "this launch is rejected: {0}", fault)
      .callChain(launch)
      .note(launch.site, axis ? "round the grid up to whole clusters"
                              : "a cluster may have 8 blocks, or 16 with an opt-in")
      .evidence("value", value);
}

void checkEmptyTensors(const Trace &trace, Reporter &reporter) {
  constexpr Provenance likely{Harm::Fault, Ground::OutOfSight};
  FileHabit habit(trace, reporter);
  std::set<SiteId> asked;
  auto launches = allLaunches(trace);
  std::ranges::stable_sort(
      launches, {}, [&](const Launch &launch) { return trace.sites[launch.site].location.line; });
  for (const Launch &launch : launches)
    if (launch.tensorCount.exists() && !reporter.hasReported(launch.site) &&
        asked.insert(launch.site).second && failsForEmptyTensor(reporter.solver, launch))
      habit.add(launch.site, likely, "this launch is rejected for an empty tensor too", [&] {
        return reporter
            .report(likely, launch.site,
                    "this launch is rejected for an empty tensor: the grid's x extent is zero")
            .callChain(launch)
            .note(launch.site, "return early when there are no elements")
            .evidence("value", int64_t{0});
      });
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
      checkCooperation(trace, reporter, launch);
      checkCluster(walk, reporter, launch);
    }
  }
  for (const auto &[site, verdict] : decideShapeLimits(trace))
    if (const auto *limit = reporter.weigh(site, verdict);
        limit != nullptr && !reporter.hasReported(site, limit->provenance))
      reportLimit(trace, reporter, site, *limit);
  checkEmptyTensors(trace, reporter);
}

const RegisterCheck registration({.name = "cuda-invalid-launch",
                                  .group = "launch",
                                  .summary = "A block or grid that CUDA rejects",
                                  .run = checkInvalidLaunch,
                                  .blamesCallers = true});

} // namespace
} // namespace warplint
