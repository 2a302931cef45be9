#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"
#include "engine/decide/simulate/Replays.h"
#include "rules/Check.h"

namespace warplint {
namespace {

Term wastesLanes(const Launch &launch) {
  const auto isWholeWarps = [](Term extent) {
    return llvm::all_of(choicesOf(extent), [](Term one) {
      return one.is(Op::Constant) && one->value % warpSize == 0;
    });
  };
  if (llvm::any_of(launch.block, isWholeWarps))
    return launch.condition.like(0);
  const Term threads = volumeOf(launch.block);
  // One thread, or one block that is smaller than a warp, is a small job and not a bad size.
  const bool isOneBlock = volumeOf(launch.grid).equals(1);
  const Term wastes = !equal(threads % warpSize, 0) && !less(threads, isOneBlock ? warpSize : 2) &&
                      less(threads, maxThreadsPerBlock);
  return forAll(wastes && isFixed(launch.block), [](Term atom) { return atom.has(trait::opaque); });
}

void checkPartialWarp(const Trace &trace, Reporter &reporter) {
  for (const Launch &launch : allLaunches(trace)) {
    const Term wastes = wastesLanes(launch);
    if (reporter.hasReported(launch.site) || !reporter.solver.isPossible(wastes))
      continue;
    const std::optional<Assignment> witness =
        reporter.solver.findAmongMany(happens(launch) && wastes, launch.site);
    if (!witness)
      continue;
    const int64_t threads = (*witness)[volumeOf(launch.block)];
    if (threads < warpSize && isDispatchedOn(launch, threads))
      continue;
    const int64_t lanes = (threads + warpSize - 1) / warpSize * warpSize;
    reporter
        .report(Severity::Advice, launch.site,
                "a block of {0} threads leaves {1} of its {2} lanes idle ({3:P0})", threads,
                lanes - threads, lanes,
                static_cast<double>(lanes - threads) / static_cast<double>(lanes))
        .callChain(launch)
        .note(launch.blockSite, "the block is {0}; make its size a multiple of 32, such as {1}",
              describeExtent(*witness, launch.block), lanes)
        .replay(replayOf(trace, launch, *witness, Symptom::PartialWarp))
        .evidence("threads", threads)
        .evidence("idle_lanes", lanes - threads);
  }
}

const RegisterCheck registration({"cuda-partial-warp", "launch",
                                  "A block that is not a whole number of warps", checkPartialWarp});

} // namespace
} // namespace warplint
