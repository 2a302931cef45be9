#include "engine/decide/Certainty.h"
#include "engine/decide/SizeLimits.h"
#include "engine/decide/kernel/Overflow.h"
#include "engine/decide/simulate/Replays.h"
#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Rewrite.h"
#include "rules/Threads.h"

namespace warplint {
namespace {

const char *const cure = "make the first operand 64 bits wide, as in '(size_t)a * b'";
const char *const cureForCast = "keep it in 64 bits, or reject larger inputs before the launch";

/// Tells the probe how the arithmetic is typed, and where else it may be written.
void describeWrap(Diagnostic &finding, const Trace &trace, Term part) {
  finding.evidence("signed", withoutCasts(part)->type.kind == ScalarType::Signed ? 1 : 0);
  if (const SiteId product = trace.products.lookup(part); product != 0)
    finding.evidence("other_line", trace.sites[product].location.line);
}

void reportWrap(const Execution &execution, Reporter &reporter, const Touch &touch,
                Provenance provenance) {
  const Event &event = touch.step->base();
  const auto *access = touch.step->as<Access>();
  if (reporter.hasReportedLine(event.site, access != nullptr
                                               ? weakestProvenance
                                               : Provenance{Harm::Fault, Ground::Input}))
    return;
  Diagnostic finding =
      reporter.report(provenance, event.site, "{0} overflows 32 bits",
                      access != nullptr ? "the index of " + reporter.quote(*access)
                                        : reporter.quote(event.site, "this product"));
  finding.callChain(event);
  if (touch.step->as<NarrowArithmetic>() != nullptr)
    finding
        .note(event.site, "for {0} it should be {1}", describe(execution, touch),
              touch.step->exact()[touch.thread])
        .evidence("value", touch.step->exact()[touch.thread]);
  else
    finding.note(event.site, "it does for {0}", describe(execution, touch));
  noteLaunch(finding, execution, touch, Symptom::WrappedIndex);
  if (access == nullptr)
    describeWrap(finding, execution.trace, touch.step->as<NarrowArithmetic>()->value);
  else if (const std::optional<Wrap> wrap = wrapIn(access->offset, valuesAt(execution, touch)))
    describeWrap(finding, execution.trace, wrap->part);
  finding.note(event.site, cure);
}

void inspectWraps(const Execution &execution, Reporter &reporter) {
  for (const auto &[site, verdict] : decideWraps(execution))
    if (const auto *wrap = reporter.weigh(site, verdict))
      reportWrap(execution, reporter, wrap->witness, wrap->provenance);
}

void reportConstant(Reporter &reporter, const NarrowArithmetic &event, Provenance provenance) {
  reporter
      .report(provenance, event.site, "{0} overflows 32 bits",
              reporter.quote(event.site, "this size"))
      .callChain(event)
      .note(event.site, "it should be {0}, but is {1}, and sizes an allocation",
            toString(event.exact), toString(event.value))
      .note(event.site, cure)
      .evidence("value", static_cast<int64_t>(event.exact->value));
}

void reportLateWidening(Reporter &reporter, const NarrowSize &size, Provenance provenance) {
  const auto &[kind, event, launch] = size;
  Diagnostic finding = reporter.report(provenance, event->site,
                                       "{0} is computed in 32 bits, and widened only afterwards",
                                       reporter.quote(event->site, "this product"));
  finding.callChain(*event);
  if (launch != nullptr)
    finding.note(launch->site, "nothing keeps this launch small enough for it to fit");
  finding.note(event->site, cure);
}

void reportLimit(const Trace &trace, Reporter &reporter, SiteId site, const SizeLimit &limit,
                 Provenance provenance) {
  const Wrap &wrap = std::get<Wrap>(limit.how);
  const Launch *launch = limit.launch;
  const bool isArgument = launch != nullptr && site == launch->site;
  std::string subject = isArgument ? "a size of this launch" : reporter.quote(site, "this product");
  if (limit.access != nullptr && site == limit.access->site)
    subject = "the index of " + reporter.quote(*limit.access);
  const std::string inputs = describeInputs(limit.values, limit.sizes);
  Diagnostic finding =
      reporter.report(provenance, site, "{0} overflows 32 bits{1}", subject,
                      provenance.ground == Ground::Fixed ? "" : " for large inputs");
  if (limit.access != nullptr)
    finding.callChain(*limit.access)
        .note(limit.access->site != site ? limit.access->site : 0, "this access depends on it");
  if (launch != nullptr)
    finding.note(launch->site, "{0}it should be {1} in this launch", inputs, toString(wrap.value))
        .callChain(*launch);
  else
    finding.note(limit.kernel->site, "no launch is in sight, but the kernel has 64-bit sizes too");
  finding.note(site, isArgument || wrap.part.is(Op::Cast) ? cureForCast : cure)
      .evidence("value", static_cast<int64_t>(wrap.value))
      .evidence("smallest_input", limit.elements);
  if (launch == nullptr || limit.access == nullptr || isArgument)
    return;
  finding.replay(
      completeReplayOf(trace, *launch, limit.values, Symptom::WrappedIndex, limit.access));
  describeWrap(finding, trace, wrap.part);
}

/// One piece of advice on a kernel's widths is enough.
bool hasFirmerFinding(const Reporter &reporter, const Violated<SizeLimit> &limit) {
  return llvm::any_of(limit.witness.kernel->events, [&](const AnyEvent &event) {
    return reporter.hasReportedLine(baseOf(event).site, limit.provenance);
  });
}

void checkIndexOverflow(const Trace &trace, Reporter &reporter) {
  for (const auto &[site, verdict] : decideWidths(trace)) {
    const auto *narrow = reporter.weigh(site, verdict);
    if (narrow == nullptr || reporter.hasReportedLine(site, narrow->provenance))
      continue;
    if (narrow->witness.kind == NarrowSize::DividedLate)
      reporter
          .report(narrow->provenance, site,
                  "{0} is computed in 32 bits, and divided only afterwards",
                  reporter.quote(site, "this product"))
          .note(site, "it can overflow while the allocation that it sizes is still small")
          .note(site, cure);
    else if (narrow->witness.kind == NarrowSize::Constant)
      reportConstant(reporter, *narrow->witness.event, narrow->provenance);
    else
      reportLateWidening(reporter, narrow->witness, narrow->provenance);
  }
  for (const auto &[site, verdict] : decideWrapLimits(trace))
    if (const auto *limit = reporter.weigh(site, verdict);
        limit != nullptr && !reporter.hasReportedLine(site, limit->provenance) &&
        (trace.largestInput || !hasFirmerFinding(reporter, *limit)))
      reportLimit(trace, reporter, site, limit->witness, limit->provenance);
  for (const auto &[site, verdict] : decideNarrowings(trace))
    if (const auto *cut = reporter.weigh(site, verdict);
        cut != nullptr && !reporter.hasReportedLine(site, cut->provenance))
      reporter
          .report(cut->provenance, site, "{0} is cut to 32 bits for large inputs",
                  reporter.quote(site, "this count"))
          .callChain(*cut->witness.event)
          .note(cut->witness.launch->site, "this launch follows")
          .note(site, cureForCast);
}

const RegisterCheck
    registration({"cuda-index-overflow", "kernel",
                  "An index or a size that does not fit the 32 bits it is computed in",
                  checkIndexOverflow, inspectWraps});

} // namespace
} // namespace warplint
