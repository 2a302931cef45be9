#include "engine/decide/kernel/Races.h"

#include "engine/decide/prove/Proofs.h"
#include "engine/decide/simulate/Conflict.h"
#include "engine/decide/simulate/Witness.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace warplint {
namespace {

const Access &accessOf(const Touch &touch) { return *touch.step->as<Access>(); }

Provenance provenanceOf(const Execution &execution, const Collision &collision) {
  Basis rests = 0;
  bool isSure = true;
  for (const Touch &touch : {collision.first, collision.second}) {
    const Step &step = *touch.step;
    const bool isAnyThread =
        step.offset().isUniform() && step.reach->likely[0] && step.reach->likely[1];
    rests |= basisOfThread(execution, isAnyThread ? 0 : touch.thread);
    if (collision.first.block != collision.second.block)
      rests |= basisOfBlock(execution, *touch.block) & ~basis::opaque;
    // The collision does not hang on the chosen sizes, so neither does it matter what they are.
    rests |= (step.offset().basis | step.reach->basis) & ~(basis::opaque | basis::speculative);
    if (accessOf(collision.first).object != accessOf(collision.second).object)
      rests |= execution.bufferOf(accessOf(touch)).start.value_or(Number()).basis;
    rests |= accessOf(touch).offset.has(trait::rounded) ? basis::opaque : 0;
    isSure = isSure && step.reach->sure[touch.thread];
  }
  const Provenance provenance = provenanceOf(execution, rests, isSure);
  return collision.excuse ? excused(provenance, *collision.excuse) : provenance;
}

bool isInStep(const Collision &collision) {
  const auto &[first, second, interval, excuse] = collision;
  return first.thread / warpSize == second.thread / warpSize &&
         (accessOf(first).isVolatile || accessOf(second).isVolatile);
}

class RaceQuestion {
public:
  RaceQuestion(const Execution &execution, bool inShared)
      : execution(execution), inShared(inShared), protocol(execution) {}

  Answers<Race> decide() {
    for (const auto &[site, verdict] : findLoadedUpdates(execution, protocol, inShared)) {
      if (const auto *update = verdict.violation())
        addViolation(answers, site, update->witness, update->provenance);
      else
        answers.push_back({site, *verdict.unknown()});
    }
    if (inShared && needsSchedule(execution.kernel))
      addScheduled();
    addClashes(inShared ? Among::Shared : Among::GlobalInBlock);
    if (inShared)
      addStorageReuses();
    else
      addClashes(Among::GlobalAcrossBlocks);
    return std::move(answers);
  }

private:
  void addClashes(Among among) {
    const Collisions found = findCollisions(execution, protocol, among);
    llvm::MapVector<std::tuple<ObjectId, size_t, unsigned>, Clash> clashes;
    for (const Collision &collision : found.harmful) {
      const bool inStep = inShared && isInStep(collision);
      Clash &clash = clashes[{accessOf(collision.second).object, collision.interval,
                              (inStep ? 1U : 0U) + (collision.excuse ? 2U : 0U)}];
      clash.isWarpSynchronous = inStep;
      clash.collisions.push_back(collision);
    }
    for (Clash &clash : llvm::make_second_range(clashes)) {
      const Collision &main = clash.collisions.front();
      clash.isLoaded =
          ((main.first.step->offset().basis | main.second.step->offset().basis) & basis::data) != 0;
      llvm::SmallSetVector<SiteId, 4> sites;
      for (const Collision &one : clash.collisions)
        sites.insert_range(std::array{accessOf(one.second).site, accessOf(one.first).site});
      for (const SiteId site : sites)
        addViolation(answers, site, clash, provenanceOf(execution, main));
    }
    for (const Reason &reason : found.dismissed)
      answers.push_back({reason.site, reason});
  }

  static bool isAsync(const Overlap &overlap) {
    return accessOf(overlap.first).isAsync() || accessOf(overlap.second).isAsync();
  }

  static bool areOnOtherPaths(const Overlap &overlap) {
    const auto &[first, second] = std::tie(overlap.first, overlap.second);
    return first.block == second.block && first.thread == second.thread &&
           first.step->iteration == second.step->iteration &&
           excludes(accessOf(first).condition, accessOf(second).condition);
  }

  /// Without signals, the search for collisions finds all that no engine takes part in.
  bool isFault(const Overlap &overlap, bool hasSignals) const {
    const Access &first = accessOf(overlap.first);
    const Access &second = accessOf(overlap.second);
    // Threads past an edge may all fetch, or zero, the last element.
    if (isAsync(overlap))
      return overlap.first.step != overlap.second.step && !areOnOtherPaths(overlap) &&
             canBothHappen(execution, overlap.first, overlap.second);
    return (hasSignals || first.rank.exists() || second.rank.exists()) && !first.isVolatile &&
           !second.isVolatile && !mayHaveOneLeader(overlap.first, overlap.second) &&
           !doubtAbout(execution, overlap.first, overlap.second);
  }

  void addScheduled() {
    const Schedule *schedule = scheduleOf(execution);
    Reason shortfall = shortfallOf(execution);
    // Any other misuse is the cause of the races that come with it.
    if (schedule != nullptr && (!schedule->fault || isUnwaited(*schedule))) {
      const bool hasSignals = !execution.kernel.all<Signal>().empty();
      const Overlaps found =
          findOverlaps(*schedule, [&](const Overlap &one) { return isFault(one, hasSignals); });
      for (const Overlap &overlap : found.unordered) {
        const Collision collision{overlap.first, overlap.second};
        for (const Touch &touch : {overlap.second, overlap.first})
          addViolation(answers, accessOf(touch).site,
                       isAsync(overlap) ? Race(overlap) : Clash{{collision}},
                       provenanceOf(execution, collision));
      }
      // The memory of a block that has exited is seldom given out again before a copy has read it.
      for (const Lapse &lapse : findLapses(*schedule))
        addViolation(
            answers, lapse.touch.step->base().site, lapse,
            provenanceOf(execution, lapse.kind == Lapse::OwnExit ? basis::opaque : 0, false));
      if (!found.isComplete)
        shortfall = {Reason::Cap, "the steps for comparing a schedule's accesses were used up"};
    }
    for (const Access &access : execution.toExplain<Access>())
      if (execution.spaceOf(access) == Space::Shared && (access.isAsync() || access.rank.exists()))
        addQuiet(answers, access.site, shortfall);
  }

  /// A barrier goes on to its next phase, and nobody has waited for the last.
  static bool isUnwaited(const Schedule &schedule) {
    return schedule.fault->kind == BarrierFault::Surplus &&
           schedule.actAt(schedule.fault->at).as<Signal>()->kind == Signal::Expect;
  }

  void addStorageReuses() {
    const Block &block = execution.blocks.front();
    const Step *last = nullptr;
    for (const Step &step : block.steps) {
      const auto *use = step.as<Collective>();
      const bool isOwnBarrier = last != nullptr && step.base().site == last->base().site;
      if ((mayOrderBlock(*step.event) && !isOwnBarrier) || step.as<Unseen>() != nullptr ||
          step.as<Repeat>() != nullptr)
        last = nullptr;
      if (use == nullptr)
        continue;
      const Step *earlier = std::exchange(last, &step);
      const auto *first = earlier != nullptr ? earlier->as<Collective>() : nullptr;
      if (first == nullptr || first->storage != use->storage || first->offset != use->offset ||
          !use->offset.is(Op::Constant) || (step.reach->likely & earlier->reach->likely).none() ||
          (execution.threads <= warpSize && !execution.scenario.isBlockGuessed()))
        addQuiet(answers, use->site,
                 Reason{Reason::Sample, "no earlier use of its storage was seen to overlap it"});
      else
        // The primitive's type fixes the block, whatever launch is in sight.
        addViolation(answers, use->site, StorageReuse{{&block, &step, 0}, first}, {Harm::Risk});
    }
  }

  const Execution &execution;
  bool inShared;
  Protocol protocol;
  Answers<Race> answers;
};

} // namespace

Answers<Race> decideRaces(const Execution &execution, bool inShared) {
  return RaceQuestion(execution, inShared).decide();
}

Answers<Race> decideRaces(ProofSession &proofs, const Walk &kernel, bool inShared) {
  Answers<Race> answers;
  for (auto &[site, doubt] : proofs.proveRaces(kernel, inShared))
    addQuiet(answers, site, std::move(doubt));
  return answers;
}

} // namespace warplint
