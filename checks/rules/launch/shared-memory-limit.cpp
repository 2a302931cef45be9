#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"
#include "engine/decide/simulate/Replays.h"
#include "rules/Check.h"

namespace warplint {
namespace {

/// The most that any architecture lets a block have.
constexpr int64_t largestOptIn = int64_t{227} * 1024;

/// The opt-ins that may be for this launch's kernel, wherever in the file they are made.
std::vector<const SharedOptIn *> optInsFor(const Trace &trace, const Launch &launch) {
  std::vector<const SharedOptIn *> found;
  for (const Walk &walk : trace.walks)
    for (const SharedOptIn &optIn : walk.all<SharedOptIn>())
      if (llvm::any_of(targetsOf(optIn.kernel), [&](const Target &target) {
            return target.object == launch.function ||
                   trace.objects[target.object].space != Space::Function;
          }))
        found.push_back(&optIn);
  return found;
}

void checkLaunch(const Trace &trace, Reporter &reporter, const Walk &walk, const Launch &launch) {
  const Term dynamic = toOffset(launch.sharedBytes);
  if (dynamic.equals(0) || launch.kernel.empty() ||
      reporter.hasReported(launch.site, Severity::Warning))
    return;
  const Walk *kernel = trace.kernelOf(launch);
  const int64_t fixed = kernel != nullptr ? staticSharedBytes(trace, *kernel) : 0;
  const std::vector<const SharedOptIn *> optIns = optInsFor(trace, launch);
  int64_t limit = defaultSharedLimit;
  if (!optIns.empty())
    limit = trace.isArchitectureStated
                ? trace.architecture.property("sharedMemPerBlockOptin").value_or(largestOptIn)
                : largestOptIn;
  Wide allowed = optIns.empty() ? limit : 0;
  for (const SharedOptIn *optIn : optIns)
    allowed = std::max(allowed, optIn->bytes->range.high + fixed);
  const bool isOptInShort = allowed < limit;
  limit = static_cast<int64_t>(std::min<Wide>(limit, allowed));
  const Term exceeds = forAll(!less(dynamic + fixed, Wide{limit} + 1) && isFixed(dynamic),
                              [](Term atom) { return atom.has(trait::opaque); });
  const std::optional<Assignment> witness = reporter.solver.isPossible(exceeds)
                                                ? reporter.solver.find(happens(launch) && exceeds)
                                                : std::nullopt;
  if (!witness)
    return;
  const int64_t bytes = (*witness)[dynamic] + fixed;

  const bool mayOptInElsewhere = optIns.empty() && bytes <= largestOptIn && walk.kind != Walk::Main;
  const Severity certain = dynamic.has(trait::input) ? Severity::Warning : Severity::Error;
  Diagnostic finding = reporter.report(
      mayOptInElsewhere ? Severity::Warning : certain, launch.site,
      "this launch is rejected: it needs {0} bytes of shared memory, over the limit of {1}", bytes,
      limit);
  finding.callChain(launch).evidence("bytes", bytes).evidence("limit", limit);
  Replay replay = replayOf(trace, launch, *witness, Symptom::RejectedLaunch);
  replay.sharedBytes = bytes - fixed;
  replay.sharedOptIn = optIns.empty() ? 0 : limit - fixed;
  finding.replay(replay);
  if (fixed > 0)
    finding.note(launch.kernelSite, "{0} of them are the kernel's static arrays", fixed);
  if (isOptInShort)
    finding.note(optIns.front()->site, "this allows less than the launch asks for");
  else if (optIns.empty() && bytes <= largestOptIn)
    finding.note(
        launch.site,
        "opt in with 'cudaFuncSetAttribute' and 'cudaFuncAttributeMaxDynamicSharedMemorySize'");
  else
    finding.note(launch.site, "no opt-in gives that much; work on smaller tiles");
}

void checkSharedMemoryLimit(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    for (const Launch &launch : walk.all<Launch>())
      checkLaunch(trace, reporter, walk, launch);
    const int64_t bytes =
        walk.kind == Walk::Kernel && !walk.isGuessed ? staticSharedBytes(trace, walk) : 0;
    if (bytes > defaultSharedLimit && !reporter.hasReported(walk.site))
      reporter
          .report(Severity::Error, walk.site,
                  "'{0}' declares {1} bytes of shared memory, over the limit of {2}", walk.name,
                  bytes, defaultSharedLimit)
          .note(walk.site, "only dynamic shared memory can pass that, after an opt-in")
          .evidence("bytes", bytes)
          .evidence("limit", defaultSharedLimit);
  }
}

const RegisterCheck registration({"cuda-shared-memory-limit", "launch",
                                  "A block that needs more shared memory than it may have",
                                  checkSharedMemoryLimit});

} // namespace
} // namespace warplint
