#include "engine/decide/kernel/SharedReads.h"
#include "rules/Threads.h"

namespace warplint {
namespace {

void report(const Execution &execution, Reporter &reporter, const Violated<UndefinedRead> &fault) {
  const auto &[touch, store, update] = fault.witness;
  const Access &access = *touch.step->as<Access>();
  const int64_t element = touch.step->offset()[touch.thread] / std::max<int64_t>(access.width(), 1);
  Diagnostic finding =
      reporter.report(fault.provenance, access.site, "{0} is {1} before any thread has written it",
                      reporter.quote(access), access.writes() ? "updated" : "read");
  finding.callChain(access)
      .note(access.site, "{0} {1} element {2}", describe(execution, touch), verbOf(access), element)
      .note(update != nullptr ? update->site : 0, "this only builds on what was there")
      .note(store->site, "what was in it can reach global memory here")
      .evidence("element", element);
  noteLaunch(finding, execution, touch, Symptom::UnwrittenShared);
  finding.note(execution.trace.objects[access.object].site,
               "shared memory does not start as zeros; fill it, then call '__syncthreads()'");
}

void inspectSharedReads(const Execution &execution, Reporter &reporter) {
  for (const auto &[site, verdict] : decideSharedReads(execution))
    if (const auto *fault = reporter.weigh(site, verdict);
        fault != nullptr && !reporter.hasReportedLine(site, fault->provenance))
      report(execution, reporter, *fault);
}

const RegisterCheck registration({"cuda-uninitialized-shared", "kernel",
                                  "Shared memory that is read before any thread has written it",
                                  nullptr, inspectSharedReads});

} // namespace
} // namespace warplint
