#include "rules/Check.h"

namespace warplint {
namespace {

/// What follows a launch, up to the first look at the last error.
struct Aftermath {
  bool isChecked = false;
  const Status *clearedBy = nullptr;
  const Unseen *unseenCode = nullptr;
};

Aftermath aftermathOf(const Walk &walk, const Launch &launch) {
  Aftermath after;
  for (const AnyEvent &event : llvm::drop_begin(walk.events, launch.order + 1)) {
    const auto *unseen = std::get_if<Unseen>(&event);
    if (unseen != nullptr && unseen->isUserCode && after.unseenCode == nullptr &&
        !excludes(launch.condition, unseen->condition))
      after.unseenCode = unseen;
    const auto *status = std::get_if<Status>(&event);
    if (status == nullptr || status->lastError == Status::Ignores ||
        excludes(launch.condition, status->condition))
      continue;
    after.isChecked = status->isUsed;
    if (status->isUsed)
      break;
    if (status->lastError == Status::Clears && implies(launch.condition, status->condition)) {
      after.clearedBy = status;
      break;
    }
  }
  return after;
}

void checkUncheckedLaunch(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    if (walk.isDevice() || !walk.isComplete)
      continue;
    for (const Launch &launch : walk.all<Launch>()) {
      if (launch.returnsStatus || reporter.hasReported(launch.site, Severity::Warning))
        continue;
      const Aftermath after = aftermathOf(walk, launch);
      const bool mayBeCheckedElsewhere =
          after.unseenCode != nullptr || (walk.kind != Walk::Main && after.clearedBy == nullptr);
      const Severity severity = mayBeCheckedElsewhere ? Severity::Advice : Severity::Warning;
      if (after.isChecked || reporter.hasReported(launch.site, severity) ||
          !reporter.solver.findAmongMany(launch.condition, launch.site))
        continue;
      const std::string kernel = launch.kernel.empty() ? "this kernel" : "'" + launch.kernel + "'";
      Diagnostic finding = reporter.report(
          severity, launch.site, "nothing checks whether the launch of {0} was accepted", kernel);
      finding.callChain(launch)
          .evidence("kernel", launch.kernel)
          .remedy(Remedy::CheckLaunch, launch.site);
      if (after.clearedBy != nullptr)
        finding.note(after.clearedBy->site, "the error is cleared here without being looked at");
      else if (after.unseenCode != nullptr)
        finding.note(after.unseenCode->site, "this code is out of sight, and may check it");
      else if (mayBeCheckedElsewhere)
        finding.note(walk.site, "the callers of '{0}' are out of sight, and may check it",
                     walk.name);
      finding.note(launch.site, "check 'cudaGetLastError()' after it; waits and copies succeed "
                                "even if the kernel never ran");
    }
  }
}

const RegisterCheck registration({"cuda-unchecked-launch", "api",
                                  "A kernel launch that may fail unnoticed", checkUncheckedLaunch});

} // namespace
} // namespace warplint
