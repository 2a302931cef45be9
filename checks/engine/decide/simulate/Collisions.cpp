#include "engine/decide/simulate/Collisions.h"

#include "engine/decide/simulate/Conflict.h"
#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"

#include <numeric>

namespace warplint {
namespace {

constexpr unsigned attemptsPerPair = 6;
/// In bytes. Wider accesses are passed over.
constexpr int64_t widestCompared = 64;

using Steps = llvm::ArrayRef<Step>;

class Search {
public:
  Search(const Execution &execution, const Protocol &protocol, Among among)
      : execution(execution), protocol(protocol), among(among),
        hasSignals(!execution.kernel.all<Signal>().empty()) {
    for (const Access &access : execution.kernel.all<Access>()) {
      if (!isWatched(access))
        continue;
      const Buffer buffer = execution.bufferOf(access);
      Place &place = places
                         .try_emplace(access.object,
                                      Place{buffer.object, buffer.start.value_or(Number()).value})
                         .first->second;
      int64_t &grain = grains.try_emplace(place.object, access.width()).first->second;
      grain = std::gcd(grain, access.width());
      // A copy of several elements may start at any of them.
      if (access.isBulk) {
        const Polynomial offset(access.offset);
        for (const Wide step : llvm::make_second_range(offset.coefficients()))
          grain = std::gcd(grain, static_cast<int64_t>(step));
      }
    }
  }

  Collisions found;

  void searchWithinBlocks() {
    for (const Block &block : execution.blocks) {
      for (const Steps steps : block.isFirstOrLast ? intervalsOf(block) : std::vector<Steps>()) {
        begin();
        std::ranges::for_each(steps, [&](const Step &step) { noteWrite(step); });
        scan(block, steps);
      }
    }
  }

  void searchAcrossBlocks() {
    std::vector<std::vector<Steps>> all;
    all.reserve(execution.blocks.size());
    for (const Block &block : execution.blocks)
      all.push_back(intervalsOf(block));
    // Blocks are compared for as long as they meet the same barriers.
    const auto followsOneBarrier = [&](size_t index) {
      return llvm::all_of(all, [&](const auto &one) {
        return index < one.size() && index < all[0].size() &&
               one[index - 1].back().event == all[0][index - 1].back().event;
      });
    };
    for (size_t index = 0; all.size() > 1 && (index == 0 || followsOneBarrier(index)); ++index) {
      begin();
      for (const std::vector<Steps> &intervals : all)
        std::ranges::for_each(intervals[index], [&](const Step &step) { noteWrite(step); });
      for (const auto &[block, intervals] : llvm::zip(execution.blocks, all))
        std::ranges::for_each(intervals[index],
                              [&, &block = block](const Step &step) { touch(block, step); });
    }
  }

private:
  struct Place {
    ObjectId object = 0;
    int64_t start = 0;
  };
  /// Of each kind of access, the latest touch, and one by a thread as far from that as was seen.
  using Cell = llvm::SmallVector<std::pair<Touch, Touch>, 1>;
  /// Neighbouring threads mostly touch neighbouring cells.
  static constexpr int64_t cellsInPage = 8;
  using Page = std::array<Cell, cellsInPage>;

  bool isWatched(const Access &access) const {
    const bool isInSpace = among == Among::Shared ? execution.spaceOf(access) == Space::Shared
                                                  : execution.isGlobal(access);
    // The schedule knows when an engine works, and whose memory a rank means.
    return isInSpace && access.engine < Engine::Bulk && !access.rank.exists() &&
           access.width() > 0 && access.width() <= widestCompared &&
           !execution.trace.objects[access.object].isStaticLocal;
  }

  bool separates(const AnyEvent &event, Barrier::Scope least) const {
    const auto *barrier = std::get_if<Barrier>(&event);
    const auto *loop = std::get_if<Repeat>(&event);
    const auto *signal = std::get_if<Signal>(&event);
    const bool joinsBlocks =
        signal != nullptr && (signal->medium == Signal::Cluster || signal->rank.exists());
    return std::holds_alternative<Unseen>(event) || joinsBlocks ||
           (signal != nullptr && least < Barrier::Grid) ||
           (barrier != nullptr && barrier->scope >= least) || protocol.polls(loop);
  }

  std::vector<Steps> intervalsOf(const Block &block) const {
    const bool isAcross = among == Among::GlobalAcrossBlocks;
    std::vector<Steps> intervals;
    const Step *first = block.steps.data();
    for (const Step &step : block.steps) {
      bool ends = separates(*step.event, isAcross ? Barrier::Grid : Barrier::Block) ||
                  (!isAcross && step.iteration != nullptr && protocol.polls(step.iteration->loop));
      if (const auto *skipped = step.as<Repeat>())
        ends = (ends && !isAcross) ||
               llvm::any_of(execution.bodyOf(*skipped), [&](const AnyEvent &event) {
                 return separates(event, isAcross ? Barrier::Grid : Barrier::Group);
               });
      if (ends)
        intervals.emplace_back(std::exchange(first, &step + 1), &step + 1);
    }
    intervals.emplace_back(first, block.steps.data() + block.steps.size());
    return intervals;
  }

  void begin() {
    ++interval;
    pages.clear();
    written.clear();
    groupBarriers.clear();
  }

  void noteWrite(const Step &step) {
    if (const auto *access = step.as<Access>();
        access != nullptr && access->writes() && isWatched(*access))
      written.insert(places[access->object].object);
  }

  void scan(const Block &block, Steps steps) {
    for (const Step &step : steps) {
      touch(block, step);
      const auto *barrier = step.as<Barrier>();
      if (barrier != nullptr && barrier->scope == Barrier::Group)
        groupBarriers.push_back(&step);
    }
  }

  void touch(const Block &block, const Step &step) {
    const auto *access = step.as<Access>();
    if (access == nullptr || !isWatched(*access) ||
        !written.contains(places[access->object].object))
      return;
    const Values &offset = step.offset();
    const bool isLoaded = (offset.basis & basis::data) != 0;
    // An index that the whole block loads alike may select any region.
    if (isLoaded && !llvm::any_of(variablesOf(access->offset, trait::data | trait::rounded),
                                  [](Term index) { return index.has(trait::varying); }))
      return;
    const Place place = places[access->object];
    const int64_t grain = grains[place.object];
    for (size_t thread = 0; thread < execution.threads; ++thread) {
      const int64_t first = isKnown(offset[thread]) ? place.start + offset[thread] : -1;
      if (!step.reach->likely[thread] || first < 0 || first % grain != 0)
        continue;
      for (int64_t byte = first; byte < first + access->width(); byte += grain)
        visit(cellAt(place.object, byte), {&block, &step, thread});
    }
  }

  Cell &cellAt(ObjectId object, int64_t byte) {
    const auto [entry, isNew] = pages.try_emplace({object, byte / (cellsInPage * grains[object])});
    if (isNew)
      entry->second = std::make_unique<Page>();
    return (*entry->second)[byte / grains[object] % cellsInPage];
  }

  static bool areOfOneKind(const Touch &left, const Touch &right) {
    const Access &one = *left.step->as<Access>();
    const Access &other = *right.step->as<Access>();
    // The stores that raise a flag must not hide the one that clears it.
    const auto clears = [](const Access &access) {
      return access.writes() && access.value.exists() && access.value.equals(0);
    };
    return one.kind == other.kind && clears(one) == clears(other) &&
           ((left.step->offset().basis ^ right.step->offset().basis) & basis::data) == 0;
  }

  /// Zero for one thread, and then by warp, block and grid.
  static int distanceOf(const Touch &left, const Touch &right) {
    if (left.block != right.block)
      return 3;
    if (left.thread / warpSize != right.thread / warpSize)
      return 2;
    return left.thread != right.thread ? 1 : 0;
  }

  void visit(Cell &cell, const Touch &now) {
    const bool writes = now.step->as<Access>()->writes();
    bool isStored = false;
    for (auto &[latest, farthest] : cell) {
      if (writes || latest.step->as<Access>()->writes()) {
        compare(latest, now);
        compare(farthest, now);
      }
      if (!areOfOneKind(latest, now))
        continue;
      if (distanceOf(latest, now) >= distanceOf(farthest, now))
        farthest = latest;
      latest = now;
      isStored = true;
    }
    if (!isStored)
      cell.emplace_back(now, now);
  }

  /// With `isFormal`, a shuffle or a vote does not count.
  bool areOrdered(const Touch &first, const Touch &second, bool isFormal) const {
    if (among == Among::GlobalAcrossBlocks || first.thread == second.thread)
      return first.block == second.block;
    return std::any_of(std::ranges::upper_bound(groupBarriers, first.step), groupBarriers.end(),
                       [&](const Step *step) {
                         const Barrier &barrier = *step->as<Barrier>();
                         const auto size = static_cast<size_t>(barrier.groupSize);
                         return (!isFormal || barrier.strength != Barrier::Incidental) &&
                                first.thread / size == second.thread / size &&
                                meetAt(*step, first.thread, second.thread);
                       });
  }

  /// Lanes of a warp also meet at two barriers of the whole warp that lie in different branches.
  bool meetAt(const Step &step, size_t one, size_t other) const {
    const ThreadSet &threads = step.reach->possible;
    if (threads[one] == threads[other])
      return threads[one];
    const auto isOfWholeWarp = [](const Barrier &barrier) {
      return barrier.scope == Barrier::Group && barrier.strength == Barrier::Whole &&
             barrier.groupSize == warpSize;
    };
    return isOfWholeWarp(*step.as<Barrier>()) &&
           llvm::any_of(execution.kernel.all<Barrier>(), [&](const Barrier &twin) {
             return isOfWholeWarp(twin) && twin.condition.has(trait::anyThread) &&
                    excludes(twin.condition, step.base().condition);
           });
  }

  void compare(Touch first, Touch second) {
    const Access &one = *first.step->as<Access>();
    const Access &other = *second.step->as<Access>();
    const bool areAtomics = one.kind == Access::Atomic && other.kind == Access::Atomic;
    const bool isAcross = first.block != second.block;
    if ((areAtomics && !(isAcross && (one.isBlockWide || other.isBlockWide))) ||
        areOrdered(first, second, true))
      return;
    // Threads on different paths may meet at a barrier that each has in another place.
    if (hasSignals && !isAcross &&
        (first.step->reach->possible & second.step->reach->possible).none())
      return;
    if (mayHaveOneLeader(first, second))
      return dismiss(one, other, exempt(Exemption::OneLeader));
    if (isAcross && one.order > other.order)
      std::swap(first, second);
    const bool isInStep = !isAcross && areOrdered(first, second, false);
    const auto keyOf = [&](const Access &access) {
      return (uint64_t{access.site} * 8) + (isInStep ? 4 : 0) + access.kind;
    };
    unsigned &count = attempts[{keyOf(one), keyOf(other)}];
    if (++count > attemptsPerPair) {
      if (count == attemptsPerPair + 1)
        dismiss(one, other,
                {Reason::Sample, "only the first 6 meetings of two accesses are judged"});
      return;
    }
    const bool mayBeLocked = protocol.mayHoldLock(one) && protocol.mayHoldLock(other);
    const std::optional<Reason> doubt =
        !areAtomics && (mayBeLocked || (isAcross && protocol.mayOrder(one, other)))
            ? exempt(Exemption::MemoryProtocol)
            : doubtAbout(execution, first, second);
    std::optional<Exemption> excuse;
    if (doubt == exempt(Exemption::LookBeforeAtomic) && decidesAtomic(first, second))
      excuse = Exemption::LookBeforeAtomic;
    else if (doubt)
      return dismiss(one, other, *doubt);
    else if (isInStep)
      excuse = Exemption::ShuffleBetween;
    found.harmful.push_back({first, second, interval, excuse});
    count = attemptsPerPair + 1;
  }

  void dismiss(const Access &one, const Access &other, Reason reason) {
    if (!execution.explains)
      return;
    for (const SiteId site : {one.site, other.site}) {
      reason.site = site;
      if (!llvm::is_contained(found.dismissed, reason))
        found.dismissed.push_back(reason);
    }
  }

  const Execution &execution;
  const Protocol &protocol;
  Among among;
  llvm::DenseMap<ObjectId, Place> places;
  llvm::DenseMap<ObjectId, int64_t> grains;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, unsigned> attempts;
  bool hasSignals;

  size_t interval = 0;
  llvm::DenseSet<ObjectId> written;
  llvm::DenseMap<std::pair<ObjectId, int64_t>, std::unique_ptr<Page>> pages;
  std::vector<const Step *> groupBarriers;
};

} // namespace

Collisions findCollisions(const Execution &execution, const Protocol &protocol, Among among) {
  Search search(execution, protocol, among);
  if (among == Among::GlobalAcrossBlocks)
    search.searchAcrossBlocks();
  else
    search.searchWithinBlocks();
  return std::move(search.found);
}

} // namespace warplint
