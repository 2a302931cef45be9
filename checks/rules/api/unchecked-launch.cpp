#include "engine/decide/Statuses.h"
#include "rules/OnePerCause.h"

namespace warplint {
namespace {

Diagnostic report(Reporter &reporter, const Walk &walk, const Launch &launch,
                  const Violated<UncheckedLaunch> &unchecked) {
  const UncheckedLaunch &after = unchecked.witness;
  const std::string kernel = launch.kernel.empty() ? "this kernel" : "'" + launch.kernel + "'";
  Diagnostic finding =
      reporter.report(unchecked.provenance, launch.site,
                      "nothing checks whether the launch of {0} was accepted", kernel);
  finding.callChain(launch)
      .evidence("kernel", launch.kernel)
      .remedy(Remedy::CheckLaunch, launch.site);
  if (after.clearedBy != nullptr)
    finding.note(after.clearedBy->site, "the error is cleared here without being looked at");
  else if (after.unseenCode != nullptr)
    finding.note(after.unseenCode->site, "this code is out of sight, and may check it");
  else if (after.reachesCallers)
    finding.note(walk.site, "the callers of '{0}' are out of sight, and may check it", walk.name);
  finding.note(launch.site, "check 'cudaGetLastError()' after it; waits and copies succeed "
                            "even if the kernel never ran");
  return finding;
}

void checkUncheckedLaunch(const Trace &trace, Reporter &reporter) {
  std::map<Location, std::tuple<const Walk *, const Launch *, Violated<UncheckedLaunch>>> likely;
  for (const Walk &walk : trace.walks) {
    if (walk.isDevice())
      continue;
    Statuses statuses(trace, walk, reporter.solver);
    for (const Launch &launch : walk.all<Launch>()) {
      if (launch.returnsStatus || reporter.hasReported(launch.site, {Harm::Risk}))
        continue;
      const auto verdict = statuses.decide(launch);
      const auto *unchecked = reporter.weigh(launch.site, verdict);
      if (unchecked != nullptr && severityOf(unchecked->provenance) == Severity::Advice)
        likely.try_emplace(trace.sites[launch.site].location, &walk, &launch, *unchecked);
      else if (unchecked != nullptr)
        report(reporter, walk, launch, *unchecked);
    }
  }
  FileHabit habit(trace, reporter);
  for (const auto &[walk, launch, unchecked] : llvm::make_second_range(likely))
    habit.add(launch->site, unchecked.provenance, "nothing checks this launch either",
              [&] { return report(reporter, *walk, *launch, unchecked); });
}

const RegisterCheck registration({"cuda-unchecked-launch", "api",
                                  "A kernel launch that may fail unnoticed", checkUncheckedLaunch});

} // namespace
} // namespace warplint
