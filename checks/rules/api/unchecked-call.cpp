#include "engine/decide/Statuses.h"
#include "rules/Check.h"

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

void report(Reporter &reporter, SiteId site, const Status &status,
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
}

void checkUncheckedCall(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    Statuses statuses(trace, walk, reporter.solver);
    for (const Status &status : walk.all<Status>()) {
      const SiteId site = status.isUsed ? status.site : placeOf(trace, status);
      const auto verdict = statuses.decide(status);
      if (const auto *unchecked = reporter.weigh(site, verdict);
          unchecked != nullptr && !reporter.hasReported(site, unchecked->provenance))
        report(reporter, site, status, *unchecked);
    }
  }
}

const RegisterCheck registration({"cuda-unchecked-call", "api",
                                  "A CUDA call whose status is never looked at",
                                  checkUncheckedCall});

} // namespace
} // namespace warplint
