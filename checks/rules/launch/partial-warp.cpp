#include "engine/decide/LaunchLimits.h"
#include "engine/decide/Launches.h"
#include "engine/decide/simulate/Replays.h"
#include "rules/Check.h"

namespace warplint {
namespace {

void report(const Trace &trace, Reporter &reporter, const Launch &launch,
            const Violated<PartialWarp> &partial) {
  const auto &[threads, values] = partial.witness;
  const int64_t lanes = (threads + warpSize - 1) / warpSize * warpSize;
  reporter
      .report(partial.provenance, launch.site,
              "a block of {0} threads leaves {1} of its {2} lanes idle ({3:P0})", threads,
              lanes - threads, lanes,
              static_cast<double>(lanes - threads) / static_cast<double>(lanes))
      .callChain(launch)
      .note(launch.blockSite, "the block is {0}; make its size a multiple of 32, such as {1}",
            describeExtent(values, launch.block), lanes)
      .replay(replayOf(trace, launch, values, Symptom::PartialWarp))
      .evidence("threads", threads)
      .evidence("idle_lanes", lanes - threads);
}

void checkPartialWarp(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    if (walk.isDevice())
      continue;
    for (const Launch &launch : walk.all<Launch>()) {
      if (reporter.hasReported(launch.site))
        continue;
      const auto verdict = decideWholeWarps(walk, reporter.solver, launch);
      if (const auto *partial = reporter.weigh(launch.site, verdict))
        report(trace, reporter, launch, *partial);
    }
  }
}

const RegisterCheck registration({"cuda-partial-warp", "launch",
                                  "A block that is not a whole number of warps", checkPartialWarp});

} // namespace
} // namespace warplint
