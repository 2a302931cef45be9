#include "engine/decide/Statuses.h"
#include "rules/OnePerCause.h"

namespace warplint {
namespace {

/// Where a wrapper's caller drops the status, or else the call itself.
SiteId placeOf(const Trace &trace, const Status &status) {
  const Location &call = trace.sites[status.site].location;
  const Location &drop = trace.sites[status.droppedAt].location;
  const bool isAround =
      drop.file == call.file &&
      std::tie(drop.line, drop.column) <= std::tie(call.line, call.column) &&
      std::tie(drop.endLine, drop.endColumn) >= std::tie(call.endLine, call.endColumn);
  return status.droppedAt != 0 && !isAround ? status.droppedAt : status.site;
}

Diagnostic report(Reporter &reporter, SiteId site, const Status &status,
                  const Violated<UncheckedCall> &unchecked) {
  Diagnostic finding =
      reporter.report(unchecked.provenance, site, "the status of '{0}' is {1}", status.function,
                      status.droppedAt != 0 ? "ignored" : "stored but never read");
  finding.evidence("function", status.function);
  if (status.droppedAt != 0)
    finding.remedy(Remedy::CheckCall, site, {.subject = status.function});
  if (site != status.site)
    finding.note(status.site, "the status comes from this call");
  if (const Status *caught = unchecked.witness.caughtBy)
    finding.note(caught->site, "a failure would show only here, as if it were another call's");
  finding.note(site, "check it, or cast the call to 'void' if a failure does not matter");
  return finding;
}

void checkUncheckedCall(const Trace &trace, Reporter &reporter) {
  // Code that leaves its checks to a later look at the last error does so throughout.
  std::map<Location, std::tuple<SiteId, const Status *, Violated<UncheckedCall>>> caughtLater;
  for (const Walk &walk : trace.walks) {
    Statuses statuses(trace, walk, reporter.solver);
    for (const Status &status : walk.all<Status>()) {
      const SiteId site = status.isUsed ? status.site : placeOf(trace, status);
      const auto verdict = statuses.decide(status);
      const auto *unchecked = reporter.weigh(site, verdict);
      if (unchecked != nullptr && unchecked->witness.caughtBy != nullptr)
        caughtLater.try_emplace(trace.sites[site].location, site, &status, *unchecked);
      else if (unchecked != nullptr && !reporter.hasReported(site, unchecked->provenance))
        report(reporter, site, status, *unchecked);
    }
  }
  FileHabit habit(trace, reporter);
  for (const auto &[site, status, unchecked] : llvm::make_second_range(caughtLater))
    habit.add(site, unchecked.provenance, "this status is left to a later check too",
              [&] { return report(reporter, site, *status, unchecked); });
}

const RegisterCheck registration({"cuda-unchecked-call", "api",
                                  "A CUDA call whose status is never looked at",
                                  checkUncheckedCall});

} // namespace
} // namespace warplint
