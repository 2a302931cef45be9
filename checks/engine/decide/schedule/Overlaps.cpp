#include "engine/decide/schedule/Overlaps.h"

namespace warplint {
namespace {

constexpr uint64_t mostComparisons = 20'000'000;
constexpr unsigned attemptsPerPair = 6;

/// Whether the use has ended for all of its team's threads, by what a clock knows.
bool hasEndedBy(const SharedUse &use, const Clock &clock) {
  return (use.end != never && clock.hasSeen(use.start.team, use.end)) ||
         (use.engine == Engine::Copy && Clock::at(clock.copies, use.start.team) > use.start.act) ||
         (use.phase && Clock::at(clock.phases, use.barrier) > *use.phase);
}

/// What a use touches of one block's memory.
struct Span {
  const SharedUse *use = nullptr;
  const Act *act = nullptr;
  const Access *access = nullptr;
  /// A bit for each lane of the team's warp.
  uint32_t lanes = 0;
  size_t firstLane = 0;
  int64_t low = INT64_MAX;
  int64_t high = INT64_MIN;

  int64_t begin(size_t lane) const { return act->step.offset()[firstLane + lane]; }
  int64_t end(size_t lane) const { return begin(lane) + act->size[firstLane + lane]; }
};

class Comparer {
public:
  Comparer(const Schedule &schedule, llvm::function_ref<bool(const Overlap &)> counts)
      : schedule(schedule), counts(counts) {}

  Overlaps found;

  void add(const SharedUse &use) {
    const Act &act = schedule.actAt(use.start);
    const auto *access = act.as<Access>();
    if (access == nullptr || ((act.step.offset().basis | act.rank.basis) & basis::data) != 0)
      return;
    const Team &team = schedule.teams[use.start.team];
    const size_t blocks = access->rank.exists() ? schedule.script.blocks.size() : 1;
    for (size_t rank = 0; rank < blocks; ++rank) {
      Span span{&use, &act, access, 0, team.warp() * warpSize};
      for (size_t lane = 0; lane < warpSize; ++lane) {
        const size_t thread = span.firstLane + lane;
        if (!team.threads[thread] || !act.step.reach->likely[thread] ||
            !isKnown(span.begin(lane)) ||
            (access->rank.exists() && std::cmp_not_equal(act.rank[thread], rank)))
          continue;
        span.lanes |= 1U << lane;
        span.low = std::min(span.low, span.begin(lane));
        span.high = std::max(span.high, span.end(lane));
      }
      if (span.lanes != 0)
        add(histories[{access->rank.exists() ? rank : team.block, access->object}], span);
    }
  }

private:
  /// A use takes the place of the same one from an earlier iteration, which is ordered before all
  /// that it is.
  struct History {
    std::vector<Span> reads;
    std::vector<Span> writes;
    llvm::DenseMap<std::tuple<size_t, SiteId, unsigned, int64_t, int64_t>, size_t> places;
  };

  void add(History &history, const Span &span) {
    const bool writes = span.access->writes();
    comparisons += history.writes.size() + (writes ? history.reads.size() : 0);
    found.isComplete = comparisons < mostComparisons;
    const llvm::ArrayRef<Span> reads = history.reads;
    for (const llvm::ArrayRef<Span> earlier :
         {llvm::ArrayRef(history.writes), writes ? reads : reads.take_front(0)})
      for (const Span &old : earlier)
        if (old.low < span.high && span.low < old.high)
          compare(old, span);
    if (writes && !span.access->isAsync())
      compare(span, span);
    std::vector<Span> &list = writes ? history.writes : history.reads;
    const auto [entry, isNew] = history.places.try_emplace(
        {span.use->start.team, span.access->site, span.access->kind, span.low, span.high},
        list.size());
    (isNew ? list.emplace_back() : list[entry->second]) = span;
  }

  void compare(const Span &old, const Span &now) {
    const SharedUse &first = *old.use;
    const SharedUse &second = *now.use;
    if (old.access->kind == Access::Atomic && now.access->kind == Access::Atomic)
      return;
    const Team &one = schedule.teams[first.start.team];
    const Team &other = schedule.teams[second.start.team];
    const bool mayHaveMet = &one != &other && one.syncsApart && other.syncsApart &&
                            one.block == other.block && one.warp() == other.warp();
    const bool isOrdered =
        mayHaveMet || hasEndedBy(first, *second.clock) || hasEndedBy(second, *first.clock);
    const bool isInProgramOrder =
        first.start.team == second.start.team && first.end <= second.start.act;
    if (!isOrdered && attempts[{old.access->site, now.access->site}] < attemptsPerPair) {
      // Of two threads that run the same code, the schedule may have let either go ahead.
      const bool hasOvertaken =
          second.start.act < first.start.act &&
          (old.act->step.iteration == now.act->step.iteration || now.act->threads()[one.first]);
      if (const std::optional<Overlap> overlap =
              hasOvertaken ? overlapOf(now, old, false) : overlapOf(old, now, isInProgramOrder)) {
        const bool isFault = counts(*overlap);
        attempts[{old.access->site, now.access->site}] += isFault ? attemptsPerPair : 1;
        if (isFault)
          return found.unordered.push_back(*overlap);
      }
    }
    const bool crossesProxies = !old.access->isAsync() && now.access->engine >= Engine::Bulk &&
                                now.access->kind == Access::Read;
    if (!crossesProxies || !(isOrdered || isInProgramOrder) ||
        Clock::at(second.clock->fenced, first.start.team) > first.start.act ||
        lacksFence.contains(now.access->site))
      return;
    if (const std::optional<Overlap> overlap = overlapOf(old, now, false)) {
      found.unfenced.push_back(*overlap);
      lacksFence.insert(now.access->site);
    }
  }

  std::optional<Overlap> overlapOf(const Span &old, const Span &now, bool needsTwoThreads) {
    comparisons += warpSize * 4;
    for (uint32_t rest = now.lanes; rest != 0; rest &= rest - 1) {
      const size_t lane = std::countr_zero(rest);
      const int64_t begin = now.begin(lane);
      const int64_t end = now.end(lane);
      for (uint32_t others = begin < old.high && old.low < end ? old.lanes : 0; others != 0;
           others &= others - 1) {
        const size_t other = std::countr_zero(others);
        if (old.begin(other) >= end || old.end(other) <= begin ||
            (needsTwoThreads && other == lane))
          continue;
        Overlap overlap{schedule.touchAt(old.use->start), schedule.touchAt(now.use->start), old.use,
                        now.use, std::max(begin, old.begin(other))};
        overlap.first.thread = old.firstLane + other;
        overlap.second.thread = now.firstLane + lane;
        return overlap;
      }
    }
    return std::nullopt;
  }

  const Schedule &schedule;
  llvm::function_ref<bool(const Overlap &)> counts;
  std::map<std::pair<size_t, ObjectId>, History> histories;
  llvm::DenseMap<std::pair<SiteId, SiteId>, unsigned> attempts;
  llvm::DenseSet<SiteId> lacksFence;
  uint64_t comparisons = 0;
};

/// A block's memory lasts until its last thread exits.
std::optional<Lapse::Kind> lapseOf(const Schedule &schedule, const SharedUse &use, size_t owner) {
  const bool isOwn = schedule.teams[use.start.team].block == owner;
  bool hasStarted = isOwn;
  bool mayOutlast = false;
  for (const auto &[index, team] : llvm::enumerate(schedule.teams)) {
    if (team.block != owner)
      continue;
    hasStarted = hasStarted || use.clock->hasSeen(index, 0);
    mayOutlast = mayOutlast || team.state != Team::Ended || hasEndedBy(use, team.clock);
  }
  if (!hasStarted)
    return Lapse::NotStarted;
  if (mayOutlast || (isOwn && use.end != never))
    return std::nullopt;
  return isOwn ? Lapse::OwnExit : Lapse::Exited;
}

} // namespace

Overlaps findOverlaps(const Schedule &schedule, llvm::function_ref<bool(const Overlap &)> counts) {
  Comparer comparer(schedule, counts);
  for (const SharedUse &use : schedule.uses)
    if (comparer.found.isComplete)
      comparer.add(use);
  return std::move(comparer.found);
}

std::vector<Lapse> findLapses(const Schedule &schedule) {
  std::vector<Lapse> lapses;
  llvm::DenseSet<SiteId> listed;
  for (const SharedUse &use : schedule.uses) {
    const Act &act = schedule.actAt(use.start);
    const auto *access = act.as<Access>();
    const Team &team = schedule.teams[use.start.team];
    const bool isFar = access == nullptr || access->rank.exists();
    const bool isStore = access != nullptr && access->engine == Engine::Bulk && !access->writes();
    if ((!isFar && (!isStore || use.phase)) || listed.contains(act.step.base().site))
      continue;
    Touch touch = schedule.touchAt(use.start);
    touch.thread = *firstThread(team.threads & act.step.reach->likely);
    const int64_t named = isFar ? act.rank[touch.thread] : static_cast<int64_t>(team.block);
    const bool mayBeAny = isFar && (!isKnown(named) || (act.rank.basis & basis::data) != 0);
    for (const auto &[owner, block] : llvm::enumerate(schedule.script.blocks)) {
      if ((!mayBeAny && std::cmp_not_equal(owner, named)) || (owner == team.block && !isStore))
        continue;
      const std::optional<Lapse::Kind> kind = lapseOf(schedule, use, owner);
      if (kind && listed.insert(act.step.base().site).second)
        lapses.push_back({*kind, touch, &block});
    }
  }
  return lapses;
}

} // namespace warplint
