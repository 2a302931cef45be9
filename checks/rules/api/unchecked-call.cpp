#include "rules/Check.h"

#include <set>

namespace warplint {
namespace {

/// A call in its context, the same in every iteration of the loops around it.
std::vector<SiteId> contextOf(const Trace &trace, const Event &event) {
  std::vector<SiteId> sites{event.site};
  for (FrameId frame = event.frame; frame != 0; frame = trace.frames[frame].caller)
    sites.push_back(trace.frames[frame].callSite);
  return sites;
}

/// The runtime remembers its last error, so a later look at that still finds the failure.
const Status *laterCatch(llvm::ArrayRef<std::reference_wrapper<const Status>> later,
                         const Status &status) {
  if (status.kind != StatusKind::Runtime)
    return nullptr;
  for (const Status &next : later) {
    if (next.lastError == Status::Ignores || excludes(status.condition, next.condition))
      continue;
    if (next.isUsed)
      return &next;
    if (next.lastError == Status::Clears)
      break;
  }
  return nullptr;
}

void report(const Trace &trace, Reporter &reporter, const Status &status, const Status *caught) {
  const Severity severity = caught != nullptr ? Severity::Advice : Severity::Warning;
  const Site &call = trace.sites[status.site];
  const Site &drop = trace.sites[status.droppedAt];
  const bool isPassedUp =
      status.droppedAt != 0 && (drop.location.file != call.location.file ||
                                drop.offset > call.offset || drop.endOffset < call.endOffset);
  const SiteId site = isPassedUp ? status.droppedAt : status.site;
  if (reporter.hasReported(site, severity))
    return;
  Diagnostic finding =
      reporter.report(severity, site, "the status of '{0}' is {1}", status.function,
                      status.droppedAt != 0 ? "ignored" : "stored but never read");
  finding.evidence("function", status.function);
  if (status.droppedAt != 0)
    finding.remedy(Remedy::CheckCall, site, {.subject = status.function});
  if (isPassedUp)
    finding.note(status.site, "the status comes from this call");
  if (caught != nullptr)
    finding.note(caught->site, "a failure would show only here, as if it were another call's");
  finding.note(site, "check it, or cast the call to 'void' if a failure does not matter");
}

void checkUncheckedCall(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    const auto statuses = walk.all<Status>();
    std::set<std::vector<SiteId>> used;
    for (const Status &status : statuses)
      if (status.isUsed)
        used.insert(contextOf(trace, status));
    for (const auto &[index, entry] : llvm::enumerate(statuses)) {
      const Status &status = entry;
      const bool mayBeReadLater = status.droppedAt == 0 && !walk.isComplete;
      if (status.isUsed || status.isInDestructor || status.lastError == Status::Clears ||
          mayBeReadLater || used.contains(contextOf(trace, status)))
        continue;
      report(trace, reporter, status,
             laterCatch(llvm::ArrayRef(statuses).drop_front(index + 1), status));
    }
  }
}

const RegisterCheck registration({"cuda-unchecked-call", "api",
                                  "A CUDA call whose status is never looked at",
                                  checkUncheckedCall});

} // namespace
} // namespace warplint
