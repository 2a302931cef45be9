#include "engine/decide/kernel/Overflow.h"
#include "rules/Threads.h"

namespace warplint {
namespace {

const char *const cure = "make the first operand 64 bits wide, as in '(size_t)a * b'";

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
  noteLaunch(finding, execution, touch);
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
  const auto &[event, launch] = size;
  Diagnostic finding = reporter.report(provenance, event->site,
                                       "{0} is computed in 32 bits, and widened only afterwards",
                                       reporter.quote(event->site, "this product"));
  finding.callChain(*event);
  if (launch != nullptr)
    finding.note(launch->site, "nothing keeps this launch small enough for it to fit");
  finding.note(event->site, cure);
}

void checkIndexOverflow(const Trace &trace, Reporter &reporter) {
  for (const auto &[site, verdict] : decideWidths(trace)) {
    const auto *narrow = reporter.weigh(site, verdict);
    if (narrow == nullptr || reporter.hasReportedLine(site, narrow->provenance))
      continue;
    if (narrow->witness.event->kind == NarrowArithmetic::Overflows)
      reportConstant(reporter, *narrow->witness.event, narrow->provenance);
    else
      reportLateWidening(reporter, narrow->witness, narrow->provenance);
  }
}

const RegisterCheck
    registration({"cuda-index-overflow", "kernel",
                  "An index or a size that does not fit the 32 bits it is computed in",
                  checkIndexOverflow, inspectWraps});

} // namespace
} // namespace warplint
