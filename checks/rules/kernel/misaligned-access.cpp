#include "engine/decide/kernel/Alignment.h"
#include "rules/Threads.h"

namespace warplint {
namespace {

const PointerCast *castBefore(const Execution &execution, const Access &access) {
  const PointerCast *latest = nullptr;
  for (const PointerCast &cast : execution.kernel.all<PointerCast>())
    if (cast.order < access.order && cast.object == access.object &&
        cast.alignment >= access.alignment)
      latest = &cast;
  return latest;
}

void report(const Execution &execution, Reporter &reporter, const Violated<Misalignment> &fault) {
  const auto &[touch, byte, isOfLength] = fault.witness;
  const Access &access = *touch.step->as<Access>();
  if (isOfLength) {
    reporter
        .report(fault.provenance, access.site,
                "this bulk copy has {0} bytes, which is not a multiple of {1}", access.width(),
                widestCopy)
        .callChain(access)
        .evidence("alignment", widestCopy);
    return;
  }
  Diagnostic finding = reporter.report(
      fault.provenance, access.site, "{0} is {1} at an address that is not a multiple of {2}",
      reporter.quote(access), access.writes() ? "written" : "read", access.alignment);
  finding.callChain(access)
      .note(access.site, "{0} {1} {2} bytes at byte {3} of the buffer", describe(execution, touch),
            verbOf(access), access.width(), byte)
      .evidence("alignment", access.alignment)
      .evidence("byte", byte);
  if (const PointerCast *cast = castBefore(execution, access))
    finding.note(cast->site, "this cast promises the alignment");
  noteLaunch(finding, execution, touch, Symptom::Alignment);
  finding.note(access.site,
               "pad the rows or offsets to a multiple of {0} bytes, or use narrower accesses",
               access.alignment);
}

void inspectAlignment(const Execution &execution, Reporter &reporter) {
  for (const auto &[site, verdict] : decideAlignment(execution))
    if (const auto *fault = reporter.weigh(site, verdict);
        fault != nullptr && !reporter.hasReportedLine(site, fault->provenance))
      report(execution, reporter, *fault);
}

const RegisterCheck
    registration({.name = "cuda-misaligned-access",
                  .group = "kernel",
                  .summary = "A wide access at an address that is not aligned for it",
                  .inspect = inspectAlignment,
                  .followsSearch = true});

} // namespace
} // namespace warplint
