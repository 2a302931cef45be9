#include "engine/decide/kernel/Fences.h"

#include "engine/decide/simulate/Protocol.h"
#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Polynomial.h"

namespace warplint {
namespace {

constexpr size_t mostStepsCompared = 8;

class Handovers {
public:
  Handovers(const Execution &execution, Answers<MissingFence> &answers)
      : execution(execution), events(execution.kernel.events), protocol(execution),
        answers(answers) {}

  void run() {
    for (const Access &observer : execution.kernel.all<Access>())
      if (execution.isGlobal(observer) && protocol.isWatched(observer) &&
          watched.insert(observer.site).second)
        for (const Access &read : execution.kernel.all<Access>())
          if (read.kind == Access::Read && execution.isGlobal(read) && !isFlag(read, observer) &&
              !protocol.isPolled(read) && protocol.awaits(read, observer) &&
              asked.insert({observer.site, read.site}).second)
            judgeWrites(observer, read);
  }

private:
  /// A counter may lie in one buffer with the data.
  bool isFlag(const Access &access, const Access &observer) const {
    return access.object == observer.object &&
           (access.kind == Access::Atomic || access.isVolatile) &&
           access.width() == observer.width() &&
           (access.offset == observer.offset ||
            observer.offset.has(trait::anyBlock | trait::anyThread | trait::opaque |
                                trait::iteration));
  }

  /// The first write of the flag after the event. One in a loop that polls takes a lock.
  const Access *publisherAfter(const Event &event, const Access &observer) const {
    for (const AnyEvent &later : events.drop_front(event.order + 1))
      if (const auto *access = std::get_if<Access>(&later);
          access != nullptr && access->writes() && access->object == observer.object &&
          !protocol.isPolled(*access) &&
          (access->offset == observer.offset || isFlag(*access, observer)) &&
          (access->offset.has(trait::anyBlock) || !excludes(event.condition, access->condition)))
        return access;
    return nullptr;
  }

  void judgeWrites(const Access &observer, const Access &read) {
    llvm::DenseSet<SiteId> seen;
    for (const Access &write : execution.kernel.all<Access>()) {
      if (!write.writes() || write.object != read.object || isFlag(write, observer) ||
          !seen.insert(write.site).second)
        continue;
      Handover handover{.publisher = publisherAfter(write, observer), .observer = &observer};
      // With no loop that polls, what is stored after the look only resets the flag.
      if (handover.publisher == nullptr ||
          (handover.publisher->order > observer.order && !protocol.isPolled(observer) &&
           !excludes(handover.publisher->condition, observer.condition)))
        continue;
      const std::vector<Touch> writes = stepsOf(write);
      const std::vector<Touch> reads = stepsOf(read);
      const bool isSeen = findMeeting(writes, reads, handover);
      if (!isSeen && (!areNeighbours(write, read) || !guessMeeting(writes, reads, handover)))
        continue;
      if (!findLack(write, read, handover)) {
        addQuiet(answers, handover.publisher->site,
                 Reason{Reason::Sample, "the handovers that were seen have their fences"});
        continue;
      }
      const Basis rests = basisOfBlock(execution, *handover.write.block) |
                          basisOfBlock(execution, *handover.read.block);
      // Today's GPUs do not start a load before the branch that it follows, and rarely split a
      // warp.
      const bool isAtRead = handover.lack == Handover::Acquire;
      const bool isLikely = isAtRead || handover.isInOneWarp || !isSeen;
      addViolation(answers, (isAtRead ? read : *handover.publisher).site, handover,
                   provenanceOf(execution,
                                (rests & basis::assumed) | (isLikely ? basis::opaque : 0), false));
    }
  }

  std::vector<Touch> stepsOf(const Access &access) const {
    std::vector<Touch> found;
    for (const Block &block : execution.blocks) {
      const size_t limit = found.size() + mostStepsCompared;
      for (const Step &step : block.steps)
        if (const auto *one = step.as<Access>();
            one != nullptr && one->site == access.site && one->kind == access.kind &&
            one->object == access.object && found.size() < limit)
          found.push_back({&block, &step});
    }
    return found;
  }

  static bool isPlacedByData(const Touch &touch) {
    return (touch.step->offset().basis & basis::data) != 0 ||
           touch.step->as<Access>()->offset.has(trait::opaque);
  }

  /// The same member of two elements that lie side by side.
  static bool areNeighbours(const Access &one, const Access &other) {
    const Polynomial offset(one.offset);
    const Wide distance = (offset - Polynomial(other.offset)).toTerm().constant().value_or(0);
    return llvm::any_of(offset.coefficients(), [&](const auto &part) {
      return !part.first.factors.empty() && (part.second == distance || part.second == -distance);
    });
  }

  /// Blocks that take their places by ticket, and poll their neighbours, are there to meet.
  bool guessMeeting(llvm::ArrayRef<Touch> writes, llvm::ArrayRef<Touch> reads,
                    Handover &handover) const {
    if (!protocol.isPolled(*handover.observer) || writes.empty() || reads.empty() ||
        writes.front().block == reads.back().block || !isPlacedByData(writes.front()) ||
        !isPlacedByData(reads.back()) || !areNeighbours(*handover.publisher, *handover.observer))
      return false;
    handover.write = writes.front();
    handover.read = reads.back();
    for (Touch *touch : {&handover.write, &handover.read})
      touch->thread = firstThread(touch->step->reach->possible).value_or(0);
    return true;
  }

  /// Two blocks that use one place.
  bool findMeeting(llvm::ArrayRef<Touch> writes, llvm::ArrayRef<Touch> reads,
                   Handover &handover) const {
    for (Touch writer : writes) {
      std::map<int64_t, size_t> written;
      for (size_t thread = execution.threads; thread-- > 0;)
        if (writer.step->reach->possible[thread] && isKnown(writer.step->offset()[thread]))
          written.try_emplace(writer.step->offset()[thread], thread);
      for (Touch reader : reads) {
        const Values &offset = reader.step->offset();
        // The last thread is the least likely to be the one that sets the flag.
        std::optional<size_t> thread;
        for (size_t one = 0; one < execution.threads; ++one)
          if (reader.step->reach->possible[one] && written.contains(offset[one]))
            thread = one;
        if (reader.block == writer.block || !thread || isPlacedByData(reader) ||
            isPlacedByData(writer))
          continue;
        reader.thread = *thread;
        writer.thread = written[offset[*thread]];
        handover.write = writer;
        handover.read = reader;
        return true;
      }
    }
    return false;
  }

  /// Whether something between two events fences for the whole device, or may.
  bool isFenced(const Event &from, const Event &to, bool Fence::*side, Handover &handover) const {
    for (const AnyEvent &event : events.slice(from.order, to.order - from.order)) {
      const auto *fence = std::get_if<Fence>(&event);
      const auto *barrier = std::get_if<Barrier>(&event);
      if (std::holds_alternative<Unseen>(event) ||
          (barrier != nullptr && barrier->scope >= Barrier::Grid))
        return true;
      if (fence == nullptr || fence->kind != Fence::Memory || !(fence->*side))
        continue;
      if (fence->scope == Fence::Device ||
          (fence->scope == Fence::Cluster &&
           !volumeOf(execution.kernel.threads.clusterDim).equals(1)))
        return true;
      handover.narrow = fence;
    }
    return false;
  }

  bool isAwaitedByPublisher(const Access &write, Handover &handover) const {
    const size_t writer = handover.write.thread;
    const std::vector<Step> &steps = handover.write.block->steps;
    bool hasWarpMet = false;
    for (const Step *step = handover.write.step; step != steps.data() + steps.size(); ++step) {
      const auto *barrier = step->as<Barrier>();
      if (mayOrderBlock(*step->event) || step->as<Unseen>() != nullptr ||
          (barrier != nullptr && barrier->groupSize > warpSize))
        return true;
      hasWarpMet = hasWarpMet || barrier != nullptr;
      if (step->as<Access>() != handover.publisher)
        continue;
      if (step->reach->possible[writer] || write.condition == handover.publisher->condition)
        return true;
      const auto isNear = [&](size_t thread) { return thread / warpSize == writer / warpSize; };
      handover.isInOneWarp =
          findThread(step->reach->possible, execution.threads, isNear).has_value();
      return handover.isInOneWarp && hasWarpMet;
    }
    return true;
  }

  bool findLack(const Access &write, const Access &read, Handover &handover) const {
    if (llvm::any_of(execution.kernel.all<Barrier>(), [&](const Barrier &barrier) {
          return barrier.scope == Barrier::Grid && write.order < barrier.order &&
                 barrier.order < read.order;
        }))
      return false;
    if (!isFenced(write, *handover.publisher, &Fence::releases, handover))
      return true;
    handover.narrow = nullptr;
    handover.lack = Handover::Barrier;
    if (!isAwaitedByPublisher(write, handover))
      return true;
    handover.lack = Handover::Acquire;
    return protocol.isPolled(*handover.observer) && !read.isVolatile &&
           !isFenced(*handover.observer, read, &Fence::acquires, handover);
  }

  const Execution &execution;
  llvm::ArrayRef<AnyEvent> events;
  Protocol protocol;
  Answers<MissingFence> &answers;
  llvm::DenseSet<SiteId> watched;
  llvm::DenseSet<std::pair<SiteId, SiteId>> asked;
};

void addEngineFaults(const Execution &execution, Answers<MissingFence> &answers) {
  const auto isOfEngine = [&](const Access &access) {
    return access.engine >= Engine::Bulk && !access.writes() &&
           execution.spaceOf(access) == Space::Shared;
  };
  const Schedule *schedule =
      llvm::any_of(execution.kernel.all<Access>(), isOfEngine) ? scheduleOf(execution) : nullptr;
  for (const Access &access : execution.toExplain<Access>())
    if (isOfEngine(access))
      addQuiet(answers, access.site, shortfallOf(execution));
  if (schedule == nullptr)
    return;
  const Provenance risk =
      provenanceOf(execution, execution.scenario.blockBasis & basis::assumed, false);
  for (const Overlap &overlap :
       findOverlaps(*schedule, [](const Overlap &) { return true; }).unfenced)
    addViolation(answers, overlap.second.step->base().site, overlap, risk);
  if (const auto first = std::ranges::find_if(schedule->uses, &SharedUse::lacksMatrixFence);
      first != schedule->uses.end()) {
    const Touch touch = schedule->touchAt(first->start);
    addViolation(answers, touch.step->base().site, UnfencedMultiply{touch}, risk);
  }
}

/// NVIDIA's manuals differ on whether this fence is needed, and no GPU has been seen to need it.
void addUnfencedBarrier(const Walk &kernel, Answers<MissingFence> &answers) {
  const Signal *init = nullptr;
  for (const AnyEvent &event : kernel.events) {
    const auto *signal = std::get_if<Signal>(&event);
    const auto *fence = std::get_if<Fence>(&event);
    const auto *barrier = std::get_if<Barrier>(&event);
    if (signal != nullptr && signal->kind == Signal::Init) {
      init = signal;
    } else if ((fence != nullptr && fence->kind != Fence::Matrix && fence->scope != Fence::Block) ||
               (signal != nullptr && signal->medium == Signal::Cluster) ||
               (barrier != nullptr && barrier->scope >= Barrier::Grid) ||
               std::holds_alternative<Unseen>(event)) {
      init = nullptr;
    } else if (init != nullptr && signal != nullptr && signal->kind == Signal::Deliver &&
               signal->engine == Engine::Bulk) {
      return addViolation(answers, init->site, UnfencedBarrier{init, signal},
                          {Harm::Risk, Ground::OutOfSight});
    }
  }
}

} // namespace

Answers<MissingFence> decideFences(const Execution &execution) {
  Answers<MissingFence> answers;
  Handovers(execution, answers).run();
  addEngineFaults(execution, answers);
  addUnfencedBarrier(execution.kernel, answers);
  return answers;
}

} // namespace warplint
