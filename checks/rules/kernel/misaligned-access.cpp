#include "engine/decide/simulate/Witness.h"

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

void checkStep(const Execution &execution, Reporter &reporter, const Block &block,
               const Step &step) {
  const Access &access = *step.as<Access>();
  const Values &offset = step.offset();
  const Buffer buffer = execution.bufferOf(access);
  const Number start = buffer.start.value_or(Number());
  const Basis rests = offset.basis | start.basis;
  const bool isAligned = offset.areAllKnown() &&
                         (start.value + offset.shift) % access.alignment == 0 &&
                         (offset.isUniform() || offset.scale % access.alignment == 0);
  // An input may be meant to be a multiple of the width, which a ragged size is not.
  if (isAligned || (rests & basis::data) != 0 ||
      ((rests & basis::chosen) != 0 && execution.scenario.isRagged))
    return;
  const auto residueOf = [&](size_t thread) {
    return (start.value + offset[thread]) & (access.alignment - 1);
  };
  // A pointer from out of sight may start anywhere, but not so as to suit two residues.
  const bool isBaseKnown =
      buffer.start && execution.trace.objects[buffer.object].space != Space::Unknown;
  const std::optional<size_t> first =
      findThread(step.reach->likely, execution.threads,
                 [&](size_t thread) { return isKnown(offset[thread]); });
  const int64_t expected = isBaseKnown || !first ? 0 : residueOf(*first);
  const std::optional<size_t> thread =
      findThread(step.reach->likely, execution.threads,
                 [&](size_t one) { return isKnown(offset[one]) && residueOf(one) != expected; });
  if (!thread)
    return;
  const Severity severity =
      severityOf(execution, rests | step.reach->basis, step.reach->sure[*thread]);
  if (reporter.hasReportedLine(access.site, severity))
    return;
  const Touch touch{&block, &step, *thread};
  Diagnostic finding = reporter.report(
      severity, access.site, "{0} is {1} at an address that is not a multiple of {2}",
      reporter.quote(access), access.writes() ? "written" : "read", access.alignment);
  finding.callChain(access)
      .note(access.site, "{0} {1} {2} bytes at byte {3} of the buffer", describe(execution, touch),
            verbOf(access), access.width(), start.value + offset[*thread])
      .evidence("alignment", access.alignment)
      .evidence("byte", start.value + offset[*thread]);
  if (const PointerCast *cast = castBefore(execution, access))
    finding.note(cast->site, "this cast promises the alignment");
  noteLaunch(finding, execution, touch, Symptom::Alignment);
  finding.note(access.site,
               "pad the rows or offsets to a multiple of {0} bytes, or use narrower accesses",
               access.alignment);
}

void inspectAlignment(const Execution &execution, Reporter &reporter) {
  for (const Block &block : execution.blocks)
    for (const Step &step : block.steps)
      if (const auto *access = step.as<Access>();
          access != nullptr && access->alignment > 1 && execution.spaceOf(*access) != Space::Local)
        checkStep(execution, reporter, block, step);
}

const RegisterCheck registration({"cuda-misaligned-access", "kernel",
                                  "A wide access at an address that is not aligned for it", nullptr,
                                  inspectAlignment});

} // namespace
} // namespace warplint
