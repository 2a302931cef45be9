#include "engine/decide/kernel/Barriers.h"
#include "rules/Threads.h"

namespace warplint {
namespace {

const char *messageOf(const Divergence &split) {
  if (split.kind == Divergence::ByOwnData)
    return "whether a thread reaches this barrier depends on data that it alone loads";
  if (split.kind == Divergence::ByTrips)
    return "only part of the block reaches this barrier in the loop's last round, unless its bound "
           "is a multiple of the block";
  if (split.kind == Divergence::InGrid)
    return "only part of the grid reaches this barrier";
  return split.exit != nullptr ? "part of the block has returned before this barrier"
                               : "only part of the block reaches this barrier";
}

void report(const Execution &execution, Reporter &reporter, const Divergence &split,
            Provenance provenance) {
  const Event &barrier = split.arrives.step->base();
  const std::string waiter = describe(execution, split.arrives);
  Diagnostic finding = reporter.report(provenance, barrier.site, messageOf(split));
  finding.callChain(barrier);
  if (split.kind == Divergence::InBlock)
    finding.note(barrier.site, "{0} waits here, and {1} does not", waiter,
                 describeThread(execution, split.absent));
  if (split.kind == Divergence::InGrid)
    finding.note(barrier.site, "{0} waits here, and no thread of {1} does", waiter,
                 describeBlock(execution, *split.absentBlock));
  if (split.exit != nullptr)
    finding.note(split.exit->base().site,
                 "it returns here, which current GPUs allow; but what it would "
                 "have stored for the others is missing");
  const bool hangs = split.kind == Divergence::InGrid ||
                     (split.exit == nullptr && waitsLater(execution.kernel, barrier, false));
  noteLaunch(finding, execution, split.arrives, hangs ? Symptom::Hang : Symptom::Barrier);
  finding.note(barrier.site, "move the barrier to where every thread of the {0} reaches it",
               split.kind == Divergence::InGrid ? "grid" : "block");
}

void inspectBarriers(const Execution &execution, Reporter &reporter) {
  for (const auto &[site, verdict] : decideBarriers(execution))
    if (const auto *split = reporter.weigh(site, verdict);
        split != nullptr && !reporter.hasReported(site, split->provenance))
      report(execution, reporter, split->witness, split->provenance);
}

const RegisterCheck registration({"cuda-divergent-barrier", "sync",
                                  "A barrier that only part of a block reaches", nullptr,
                                  inspectBarriers});

} // namespace
} // namespace warplint
