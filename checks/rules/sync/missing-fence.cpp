#include "engine/decide/kernel/Fences.h"
#include "rules/AsyncFindings.h"

namespace warplint {
namespace {

void report(const Execution &execution, Reporter &reporter, const Handover &handover,
            Provenance provenance) {
  constexpr std::array messages{
      "another block may see this signal before the write of {0} that it announces",
      "this signal does not wait for the other threads' writes of {0}",
      "{0} may be read before the signal that it waits for"};
  constexpr std::array cures{
      "put '__threadfence()' between the write and the signal, or signal with release order",
      "put '__syncthreads()' between the writes and the signal",
      "put '__threadfence()' between the wait and the read, or wait with acquire order"};
  const Access &write = *handover.write.step->as<Access>();
  const Access &read = *handover.read.step->as<Access>();
  const Access &place = handover.lack == Handover::Acquire ? read : *handover.publisher;
  Diagnostic finding = reporter.report(provenance, place.site, messages[handover.lack],
                                       reporter.nameOf(write.object));
  finding.callChain(place)
      .note(write.site, "{0} {1} it here", describe(execution, handover.write), verbOf(write))
      .note(handover.observer->site, "the signal is looked at here")
      .note(read.site, "{0} then reads it here", describe(execution, handover.read));
  if (handover.narrow != nullptr)
    finding.note(handover.narrow->site, "this fence does not reach other blocks");
  if (handover.lack == Handover::Barrier && handover.isInOneWarp)
    finding.note(place.site, "both are in one warp, whose threads need not run in step");
  noteLaunch(finding, execution, handover.write);
  finding.note(place.site, handover.narrow != nullptr
                               ? "give the fence, or the atomic, the scope of the device"
                               : cures[handover.lack]);
}

void report(const Execution &execution, Reporter &reporter, const Overlap &overlap,
            Provenance provenance) {
  const Access &write = *overlap.first.step->as<Access>();
  const Access &read = *overlap.second.step->as<Access>();
  Diagnostic finding =
      reporter.report(provenance, read.site, "{0} may not see what threads have written to {1}",
                      describeEngine(read), reporter.nameOf(read.object, "shared memory"));
  finding.callChain(read)
      .note(write.site, "{0} writes byte {1} here, and no proxy fence follows",
            describe(execution, overlap.first), overlap.byte)
      .evidence("byte", overlap.byte);
  noteLaunch(finding, execution, overlap.second);
  finding.note(write.site, "let the writers run 'fence.proxy.async' before their barrier");
}

void report(const Execution &execution, Reporter &reporter, const UnfencedMultiply &multiply,
            Provenance provenance) {
  const Event &event = multiply.touch.step->base();
  Diagnostic finding = reporter.report(
      provenance, event.site, "this 'wgmma' may use its registers before they have been written");
  finding.callChain(event);
  noteLaunch(finding, execution, multiply.touch);
  finding.note(event.site, "put 'wgmma.fence' before a warpgroup's first 'wgmma'");
}

void report(const Execution & /*execution*/, Reporter &reporter, const UnfencedBarrier &barrier,
            Provenance provenance) {
  reporter
      .report(provenance, barrier.init->site,
              "no fence shows this initialisation to the bulk copies")
      .callChain(*barrier.init)
      .note(barrier.delivery->site, "this one is the first to signal a barrier")
      .note(barrier.init->site, "put 'fence.proxy.async' or 'fence.mbarrier_init' after it");
}

void inspectFences(const Execution &execution, Reporter &reporter) {
  for (const auto &[site, verdict] : decideFences(execution))
    if (const auto *missing = reporter.weigh(site, verdict);
        missing != nullptr && !reporter.hasReported(site, missing->provenance))
      std::visit(
          [&](const auto &witness) { report(execution, reporter, witness, missing->provenance); },
          missing->witness);
}

const RegisterCheck
    registration({.name = "cuda-missing-fence",
                  .group = "sync",
                  .summary = "Data handed to another block or to a copy engine without its fence",
                  .inspect = inspectFences});

} // namespace
} // namespace warplint
