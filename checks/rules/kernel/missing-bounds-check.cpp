#include "engine/decide/kernel/Bounds.h"
#include "rules/OnePerCause.h"
#include "rules/kernel/SurplusFindings.h"

namespace warplint {
namespace {

void reportUnguarded(Reporter &reporter, const Overrun &overrun, Provenance provenance) {
  const Access &access = *overrun.access;
  const auto &[launch, axis, guardedAxis, others] = std::get<Unguarded>(overrun.how);
  if (launch != nullptr) {
    reporter
        .report(provenance, access.site, "{0} has a bounds check along {1}, but none along {2}",
                reporter.quote(access), axisNames[guardedAxis], axisNames[axis])
        .callChain(access)
        .note(launch->gridSite,
              "unless this grid always fits the data exactly along {0}, compare that index with "
              "the data's size too",
              axisNames[axis]);
    return;
  }
  Diagnostic finding =
      reporter.report(provenance, access.site,
                      "{0} is indexed by the thread's place in the grid, with no bounds check",
                      reporter.quote(access));
  finding.callChain(access).note(overrun.kernel->site,
                                 "no launch of this kernel is in sight; unless every grid fits the "
                                 "data exactly, compare the index with the data's size");
  for (const Access *other : others) {
    finding.note(other->site, "{0} has no guard either", reporter.quote(*other));
    reporter.cover(other->site, provenance);
  }
}

void reportCount(Reporter &reporter, const Access &access, const IgnoredCount &ignored,
                 Provenance provenance) {
  const auto &[axis, launch, count, mistaken] = ignored;
  Diagnostic finding =
      mistaken != nullptr
          ? reporter.report(provenance, access.site,
                            "the index of {0} along {1} is compared with '{2}', not with '{3}'",
                            reporter.quote(access), axisNames[axis], mistaken->name, count->name)
          : reporter.report(provenance, access.site,
                            "the index of {0} along {1} is never compared with '{2}'",
                            reporter.quote(access), axisNames[axis], count->name);
  finding.callChain(access)
      .note(launch->site,
            "this grid covers '{0}' items along {1}; unless it always fits them exactly, skip the "
            "threads past that",
            count->name, axisNames[axis])
      .callChain(*launch);
}

void reportUneven(Reporter &reporter, const UnevenGuard &uneven, Provenance provenance) {
  reporter
      .report(provenance, uneven.access->site,
              "{0} has no bounds check, though that {1} gets one later",
              reporter.quote(*uneven.access),
              uneven.access->object == uneven.guarded->object ? "element" : "index")
      .callChain(*uneven.access)
      .note(uneven.guarded->site,
            "unless the buffer is padded, the guard on this access must cover both");
}

void judgeMissingGuards(const Trace &trace, const Answers<Overrun> &answers, Reporter &reporter) {
  // One guard cures a launch's accesses to one buffer along one axis.
  OnePerCause<std::pair<ObjectId, unsigned>> surpluses(reporter);
  for (const auto &[site, verdict] : answers) {
    const auto *overrun = reporter.weighOwn(site, verdict, std::mem_fn(&Overrun::lacksGuard));
    // One guard cures a line.
    if (overrun == nullptr || reporter.hasReportedLine(site, {Harm::Fault, Ground::Input}))
      continue;
    const Access &access = *overrun->witness.access;
    if (const auto *surplus = std::get_if<Surplus>(&overrun->witness.how))
      surpluses.add({access.object, surplus->axis}, access.site, overrun->provenance,
                    reporter.quote(access) + " has no guard either", [&] {
                      return reportSurplus(trace, reporter, access, *surplus, overrun->provenance);
                    });
    else if (const auto *count = std::get_if<IgnoredCount>(&overrun->witness.how))
      reportCount(reporter, access, *count, overrun->provenance);
    else if (const auto *uneven = std::get_if<UnevenGuard>(&overrun->witness.how))
      reportUneven(reporter, *uneven, overrun->provenance);
    else
      reportUnguarded(reporter, overrun->witness, overrun->provenance);
  }
}

const RegisterCheck registration({.name = "cuda-missing-bounds-check",
                                  .group = "kernel",
                                  .summary = "Surplus threads that reach an access with no guard",
                                  .judgeBounds = judgeMissingGuards});

} // namespace
} // namespace warplint
