#include "engine/decide/Hazards.h"
#include "rules/Check.h"

namespace warplint {
namespace {

std::string describeStream(const Reporter &reporter, Term stream) {
  return stream.is(Op::Constant) ? "the default stream" : reporter.describe(stream.object());
}

void report(const Trace &trace, Reporter &reporter, const AnyEvent &later,
            const Violated<StreamHazard> &hazard) {
  const auto &[earlier, object, first, second, isEarlyStart] = hazard.witness;
  const Event &before = baseOf(*earlier->event);
  const Event &event = baseOf(later);
  Diagnostic finding = reporter.report(
      hazard.provenance, event.site, "{0} {1} {2} while {3} may still be {4} it on another stream",
      describeWork(later), second.writes ? "writes" : "reads", reporter.describe(object),
      describeWork(*earlier->event), first.writes ? "writing" : "reading");
  finding.callChain(event)
      .note(trace.objects[object].site, "it is allocated here")
      .note(before.site, "the earlier work is queued here, on {0}",
            describeStream(reporter, earlier->stream))
      .callChain(before)
      .note(first.site, "its kernel {0} the buffer here", first.writes ? "writes" : "reads");
  if (earlier->isStaged)
    finding.note(before.site, "a copy from pageable memory may return before its data has arrived");
  finding
      .note(event.site, "this goes to {0}, with no wait between",
            describeStream(reporter, streamOf(later)))
      .note(second.site, "its kernel {0} the buffer here", second.writes ? "writes" : "reads")
      .note(event.site, "use one stream for both, or record an event on the first and wait for it "
                        "with 'cudaStreamWaitEvent'");
}

void reportEarlyStart(Reporter &reporter, const AnyEvent &later,
                      const Violated<StreamHazard> &hazard) {
  const auto &[earlier, object, first, second, isEarlyStart] = hazard.witness;
  const Event &launch = baseOf(later);
  reporter
      .report(hazard.provenance, launch.site,
              "{0} may start early, and {1} {2} before {3} is done {4} it", describeWork(later),
              second.writes ? "writes" : "reads", reporter.describe(object),
              describeWork(*earlier->event), first.writes ? "writing" : "reading")
      .callChain(launch)
      .note(baseOf(*earlier->event).site, "the kernel before it is launched here")
      .note(first.site, "that one {0} the buffer here", first.writes ? "writes" : "reads")
      .note(second.site, "call 'cudaGridDependencySynchronize()' before this access");
}

void checkStreamRace(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    if (walk.isDevice())
      continue;
    Hazards hazards(trace, walk, reporter.solver);
    for (const AnyEvent &event : walk.events) {
      const SiteId site = baseOf(event).site;
      if (!streamOf(event).exists() || reporter.hasReported(site, {Harm::Risk}))
        continue;
      const auto verdict = hazards.decideWork(event);
      const auto *hazard = reporter.weigh(site, verdict);
      if (hazard == nullptr || reporter.hasReported(site, hazard->provenance))
        continue;
      if (hazard->witness.isEarlyStart)
        reportEarlyStart(reporter, event, *hazard);
      else
        report(trace, reporter, event, *hazard);
    }
  }
}

const RegisterCheck registration({"cuda-stream-race", "sync",
                                  "Two streams that use the same bytes in no order",
                                  checkStreamRace});

} // namespace
} // namespace warplint
