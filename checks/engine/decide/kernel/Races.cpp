#include "engine/decide/kernel/Races.h"

#include "engine/decide/simulate/Shortfalls.h"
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
    isSure = isSure && step.reach->sure[touch.thread];
  }
  return provenanceOf(execution, rests, isSure);
}

bool isInStep(const Collision &collision) {
  const auto &[first, second, interval] = collision;
  return first.thread / warpSize == second.thread / warpSize &&
         (accessOf(first).isVolatile || accessOf(second).isVolatile);
}

class RaceQuestion {
public:
  RaceQuestion(const Execution &execution, bool inShared)
      : execution(execution), inShared(inShared), protocol(execution), shortfalls(execution) {}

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
    if (execution.explains)
      explain();
    return std::move(answers);
  }

private:
  void addClashes(Among among) {
    const Collisions found = findCollisions(execution, protocol, among);
    llvm::MapVector<std::tuple<ObjectId, size_t, unsigned>, Clash> clashes;
    for (const Collision &collision : found.harmful) {
      const bool inStep = inShared && isInStep(collision);
      Clash &clash = clashes[{accessOf(collision.second).object, collision.interval, inStep}];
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
    contested.insert_range(found.contested);
    hasUnplacedTouch = hasUnplacedTouch || found.hasUnplacedTouch;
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

  /// Why the accesses to an object may not be all that touches its memory.
  std::optional<Reason> doubtAboutAliases() const {
    const Walk &kernel = execution.kernel;
    llvm::DenseSet<ObjectId> dynamic;
    bool isHidden = !kernel.all<Unseen>().empty() || !kernel.all<Escape>().empty();
    for (const Access &access : kernel.all<Access>()) {
      const Object &object = execution.trace.objects[access.object];
      const std::optional<Number> start = execution.bufferOf(access).start;
      const bool isUnbound = !inShared && execution.scenario.launch != nullptr &&
                             execution.isGlobal(access) && (!start || start->basis != 0);
      isHidden =
          isHidden || isUnbound || (object.isOpaque && (!inShared || !execution.isGlobal(access)));
      if (inShared && object.isDynamicShared)
        dynamic.insert(access.object);
    }
    if (isHidden || dynamic.size() > 1)
      return Reason{Reason::Opaque, "a pointer or code that is not followed may reach its memory"};
    return std::nullopt;
  }

  /// Why the stretches between the barriers that were met may not be the real ones.
  std::optional<Reason> doubtAboutBarriers() const {
    for (const Barrier &barrier : execution.kernel.all<Barrier>()) {
      if (barrier.scope != Barrier::Block)
        return Reason{Reason::Sample, "only barriers of the whole block are followed for a proof"};
      if (std::optional<Reason> shortfall = shortfalls.at(barrier))
        return shortfall;
    }
    for (const Block &block : execution.blocks)
      for (const Step &step : block.steps)
        if (step.as<Barrier>() != nullptr && step.reach->sure != execution.lanes.everyone().sure)
          return Reason{Reason::Sample, "not every thread reaches the kernel's barriers"};
    if (protocol.exists())
      return Reason{Reason::Unmodelled, "the kernel waits or signals through memory"};
    return inShared ? std::nullopt : shortfalls.ofGrid();
  }

  /// Why the simulation is no proof for a buffer that these accesses use.
  std::optional<Reason> doubtAboutSearch(ObjectId buffer,
                                         llvm::ArrayRef<const Access *> accesses) const {
    for (const Access *access : accesses) {
      if (access->width() == 0 || access->width() > widestCompared)
        return Reason{Reason::Sample, "only accesses of up to 64 bytes are compared"};
      if (access->isAsync)
        return Reason{Reason::Sample, "asynchronous copies are followed only in part"};
      if (std::optional<Reason> shortfall = shortfalls.at(*access))
        return shortfall;
    }
    if (contested.contains(buffer))
      return Reason{Reason::Sample, "threads meet in its buffer, which may hide another meeting"};
    if (hasUnplacedTouch)
      return Reason{Reason::Sample, "the kernel has addresses that could not be compared"};
    return doubtAboutBarriers();
  }

  void explain() {
    llvm::MapVector<ObjectId, std::vector<const Access *>> buffers;
    for (const Access &access : execution.kernel.all<Access>())
      if (inShared ? execution.spaceOf(access) == Space::Shared : execution.isGlobal(access))
        buffers[execution.bufferOf(access).object].push_back(&access);
    llvm::DenseSet<SiteId> answered;
    for (const Answer<Race> &answer : answers)
      answered.insert(answer.site);
    const std::optional<Reason> aliases = doubtAboutAliases();
    for (const auto &[buffer, accesses] : buffers) {
      const bool isOnlyRead = llvm::none_of(accesses, std::mem_fn(&Access::writes));
      const bool isOnlyAtomic = llvm::all_of(accesses, [&](const Access *access) {
        return access->kind == Access::Atomic && (inShared || !access->isBlockWide);
      });
      const std::optional<Reason> doubt =
          aliases || isOnlyRead || isOnlyAtomic ? aliases : doubtAboutSearch(buffer, accesses);
      for (const Access *access : accesses)
        if (!answered.contains(access->site))
          addQuiet(answers, access->site, doubt);
    }
  }

  const Execution &execution;
  bool inShared;
  Protocol protocol;
  Shortfalls shortfalls;
  llvm::DenseSet<ObjectId> contested;
  bool hasUnplacedTouch = false;
  Answers<Race> answers;
};

} // namespace

Answers<Race> decideRaces(const Execution &execution, bool inShared) {
  return RaceQuestion(execution, inShared).decide();
}

} // namespace warplint
