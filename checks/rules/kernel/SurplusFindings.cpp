#include "rules/kernel/SurplusFindings.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/simulate/Replays.h"
#include "engine/decide/simulate/WitnessData.h"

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

} // namespace

Diagnostic reportSurplus(const Trace &trace, Reporter &reporter, const Access &access,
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
  return finding;
}

} // namespace warplint
