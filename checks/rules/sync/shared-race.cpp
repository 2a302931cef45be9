#include "engine/decide/simulate/Races.h"
#include "engine/decide/simulate/Updates.h"

namespace warplint {
namespace {

/// CUB's primitives may still be reading their storage when they return.
void checkStorageReuse(const Execution &execution, Reporter &reporter) {
  const Block &block = execution.blocks.front();
  const Step *last = nullptr;
  for (const Step &step : block.steps) {
    const auto *use = step.as<Collective>();
    const auto *barrier = step.as<Barrier>();
    const bool isOwnBarrier = last != nullptr && step.base().site == last->base().site;
    if ((barrier != nullptr && barrier->scope >= Barrier::Block && !isOwnBarrier) ||
        step.as<Unseen>() != nullptr || step.as<Repeat>() != nullptr)
      last = nullptr;
    if (use == nullptr)
      continue;
    const Step *earlier = std::exchange(last, &step);
    const auto *first = earlier != nullptr ? earlier->as<Collective>() : nullptr;
    if (first == nullptr || first->storage != use->storage || first->offset != use->offset ||
        !use->offset.is(Op::Constant) || (step.reach->likely & earlier->reach->likely).none() ||
        reporter.hasReported(use->site) ||
        (execution.threads <= warpSize && !execution.scenario.isBlockGuessed()))
      continue;
    Diagnostic finding = reporter.report(
        Severity::Warning, use->site, "'{0}' reuses {1} while other threads may still be using it",
        use->function, reporter.nameOf(use->storage, "its storage"));
    finding.callChain(*use).note(first->site, "'{0}' used it here{1}, and no barrier follows",
                                 first->function,
                                 first->order >= use->order ? " in the iteration before" : "");
    noteLaunch(finding, execution, {&block, &step, 0}, Symptom::SharedRace);
    finding.note(use->site, "put '__syncthreads()' between the two uses");
  }
}

void inspectSharedRaces(const Execution &execution, Reporter &reporter) {
  reportLoadedUpdates(execution, reporter, true);
  std::vector<Race> races = findRaces(execution, Among::Shared);
  llvm::erase_if(races, std::mem_fn(&Race::isWarpSynchronous));
  reportRaces(execution, reporter, races,
              "put '__syncthreads()' between the two, or give each thread its own element");
  checkStorageReuse(execution, reporter);
}

const RegisterCheck
    registration({"cuda-shared-race", "sync",
                  "Two threads that use a place in shared memory with no barrier between", nullptr,
                  inspectSharedRaces});

} // namespace
} // namespace warplint
