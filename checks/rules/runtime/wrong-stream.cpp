#include "engine/decide/Uses.h"
#include "engine/decide/runtime/DefaultStream.h"
#include "rules/HostFaults.h"
#include "rules/OnePerCause.h"

namespace warplint {
namespace {

Diagnostic reportDefault(const Trace &trace, Reporter &reporter, SiteId site,
                         const Violated<StreamFault> &found) {
  const StreamFault &fault = found.witness;
  const std::string work = describeWork(*fault.event);
  Diagnostic finding =
      fault.kind == StreamFault::OfTensors
          ? reporter.report(found.provenance, site,
                            "{0} goes to the default stream, but PyTorch orders its tensors on the "
                            "current stream",
                            work)
          : reporter.report(found.provenance, site,
                            "{0} goes to the default stream, though '{1}' {2}", work,
                            trace.frames[fault.holder].function,
                            fault.kind == StreamFault::IgnoresFetched ? "fetches the current stream"
                                                                      : "is given a stream");
  finding.callChain(baseOf(*fault.event)).note(fault.fetchedAt, "the stream is fetched here");
  if (fault.other != nullptr)
    finding.note(baseOf(*fault.other).site, "{0} runs on the other stream, with no wait between",
                 describeWork(*fault.other));
  const auto *copy = std::get_if<Copy>(fault.event);
  const char *stream =
      fault.kind == StreamFault::OfTensors ? "'at::cuda::getCurrentCUDAStream()'" : "that stream";
  if (const auto *library = std::get_if<LibraryWork>(fault.event);
      library != nullptr && library->function.starts_with("thrust::"))
    return finding.note(site, "give it the policy 'thrust::cuda::par.on' with {0}", stream);
  return finding.note(site,
                      copy != nullptr && !copy->isAsync ? "use the 'Async' form, with {0}"
                                                        : "queue it on {0}",
                      stream);
}

void reportTiming(Reporter &reporter, SiteId site, const Violated<StreamFault> &found) {
  const AnyEvent &timed = *found.witness.other;
  reporter
      .report(found.provenance, site,
              "this event is recorded on another stream than the work that it times")
      .callChain(baseOf(*found.witness.event))
      .note(baseOf(timed).site, "{0} is queued here, and the event does not wait for it",
            describeWork(timed))
      .note(site, "record both events on the work's stream");
}

void checkWrongStream(const Trace &trace, Reporter &reporter) {
  FileHabit habit(trace, reporter);
  reportHostFaults(
      trace, reporter, [&](const Walk &walk) { return decideStreams(trace, walk); },
      [&](SiteId site, const Violated<StreamFault> &found) {
        if (found.witness.kind == StreamFault::TimesOtherStream)
          return reportTiming(reporter, site, found);
        habit.add(site, found.provenance, "this goes to the default stream too",
                  [&] { return reportDefault(trace, reporter, site, found); });
      });
}

const RegisterCheck registration({"cuda-wrong-stream", "runtime",
                                  "Work on the default stream that belongs with work on another",
                                  checkWrongStream});

} // namespace
} // namespace warplint
