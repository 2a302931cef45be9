#include "engine/decide/Certainty.h"
#include "engine/decide/kernel/Bounds.h"
#include "engine/decide/simulate/Replays.h"
#include "engine/decide/simulate/WitnessData.h"
#include "rules/Check.h"

namespace warplint {
namespace {

/// Names the guard in the kernel's own words: "i >= count".
void suggestGuard(const Trace &trace, Diagnostic &finding, const Access &access,
                  const Surplus &surplus) {
  const Walk &kernel = surplus.bound->kernel;
  const Traits axis =
      access.offset.has(trait::anyBlock) ? trait::block(surplus.axis) : trait::thread(surplus.axis);
  for (const auto &[name, index] : kernel.variables) {
    if (!index.has(axis) || !index.has(trait::anyThread) || isOutOfSight(index) ||
        partsOf(access.offset, axis, [&, index = index](Term part) {
          return part == index;
        }).empty())
      continue;
    const bool mayLeave = kernel.all<Barrier>().empty() && kernel.all<Signal>().empty() &&
                          kernel.all<WarpOp>().empty();
    if (const Binding *limit = boundFor(trace, surplus, index))
      finding.note(access.site, "skip the access when '{0} >= {1}'", name, limit->name)
          .remedy(Remedy::Guard, access.site,
                  {.subject = name, .operand = limit->name, .number = mayLeave ? 1 : 0});
    else
      finding.note(access.site,
                   "skip the access when '{0}' is past the end, which the kernel must be told",
                   name);
    return;
  }
  finding.note(access.site, "skip the access for threads whose index is past the end");
}

void addReplay(const Trace &trace, Diagnostic &finding, const Access &access,
               const Surplus &surplus) {
  const BoundLaunch &bound = *surplus.bound;
  const Assignment &witness = surplus.witness;
  const std::optional<Scenario> scenario = scenarioOf(trace, bound.launch, witness);
  if (!scenario)
    return;
  const auto valuesOf = [&](const Dim3 &index) {
    return Extent{witness[index[0]], witness[index[1]], witness[index[2]]};
  };
  Replay replay = replayOf(trace, *scenario, Symptom::Bounds, &access);
  addWitnessData(replay, trace, *scenario, access, valuesOf(bound.threadIdx),
                 valuesOf(bound.blockIdx));
  finding.replay(std::move(replay));
}

void reportSurplus(const Trace &trace, Reporter &reporter, const Access &access,
                   const Surplus &surplus, Provenance provenance) {
  const BoundLaunch &bound = *surplus.bound;
  const Launch &launch = bound.launch;
  const Assignment &witness = surplus.witness;
  const Object &buffer = trace.objects[surplus.target.object];
  const Term size = trace.sizeOf(surplus.target.object, launch);
  const char *verb = access.writes() ? "writes" : "reads";
  const int64_t element = witness[surplus.target.offset] / access.width();
  Diagnostic finding =
      reporter.report(provenance, access.site, "{0} is {1} past the end of its {2}",
                      reporter.quote(access.site, reporter.nameOf(access.object)),
                      access.writes() ? "written" : "read", size.exists() ? "buffer" : "data");
  const std::string blocks = describeExtent(witness, launch.grid);
  finding.callChain(access)
      .note(launch.site,
            "{0}this launch has {1} block{2} of {3}, so thread {4} of block {5} {6} element {7}",
            describeInputs(witness, surplus.sizes), blocks, blocks == "1" ? "" : "s",
            describeExtent(witness, launch.block),
            describeIndex(witness, bound.threadIdx, launch.block),
            describeIndex(witness, bound.blockIdx, launch.grid), verb, element)
      .callChain(launch)
      .evidence("element", element);
  if (size.exists())
    finding
        .note(buffer.site, "the buffer holds {0}",
              counted(witness[size] / access.width(), "element"))
        .allocationChain(surplus.target.object)
        .evidence("elements", witness[size] / access.width());
  else if (surplus.rounding)
    finding.note(launch.gridSite, "the grid's {0} extent is rounded up from {1}",
                 axisNames[surplus.axis], counted(witness[surplus.rounding->items], "item"));
  addReplay(trace, finding, access, surplus);
  suggestGuard(trace, finding, access, surplus);
}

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
  for (const auto &[site, verdict] : answers) {
    const auto *overrun = reporter.weighOwn(site, verdict, std::mem_fn(&Overrun::lacksGuard));
    // One guard cures a line.
    if (overrun == nullptr || reporter.hasReportedLine(site, {Harm::Fault, Ground::Input}))
      continue;
    if (const auto *surplus = std::get_if<Surplus>(&overrun->witness.how))
      reportSurplus(trace, reporter, *overrun->witness.access, *surplus, overrun->provenance);
    else if (const auto *count = std::get_if<IgnoredCount>(&overrun->witness.how))
      reportCount(reporter, *overrun->witness.access, *count, overrun->provenance);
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
