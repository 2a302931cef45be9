#include "engine/decide/kernel/Races.h"

#include "engine/decide/prove/Proofs.h"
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

  void addStorageReuses() {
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
