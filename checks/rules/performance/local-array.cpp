#include "engine/decide/kernel/LocalArrays.h"
#include "engine/decide/simulate/Replays.h"
#include "rules/Check.h"

namespace warplint {
namespace {

void report(const Trace &trace, Reporter &reporter, const Violated<LocalArray> &local) {
  const auto &[kernel, id, outOfLine, dynamic] = local.witness;
  const Object &array = trace.objects[id];
  const auto bytes = static_cast<int64_t>(array.size->value);
  Diagnostic finding = reporter.report(local.provenance, array.site,
                                       "{0} will live in local memory: {1} bytes a thread",
                                       reporter.nameOf(id, "this array"), bytes);
  finding.evidence("bytes", bytes).replay(replayOf(*kernel, Symptom::LocalArray));
  if (outOfLine != nullptr)
    finding
        .note(outOfLine->site, "its address goes to '{0}', which is not inlined",
              outOfLine->function)
        .note(array.site, "let that function be inlined, so that the array can stay in registers");
  else if (dynamic != nullptr)
    finding
        .note(dynamic->site, "the index of {0} is not known at compile time",
              reporter.quote(dynamic->site, "this element"))
        .callChain(*dynamic)
        .note(array.site,
              "index it only in loops with constant bounds, or move it to shared memory");
  else
    finding.note(
        array.site,
        "{0} or more elements are in use, and a thread has 255 registers; work on a smaller tile",
        tooManyElements);
}

void checkLocalArray(const Trace &trace, Reporter &reporter) {
  for (const auto &[site, verdict] : decideLocalArrays(trace))
    if (const auto *local = reporter.weigh(site, verdict);
        local != nullptr && !reporter.hasReported(site))
      report(trace, reporter, *local);
}

const RegisterCheck registration({"cuda-local-array", "performance",
                                  "An array that will live in slow local memory", checkLocalArray});

} // namespace
} // namespace warplint
