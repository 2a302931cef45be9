#include "engine/decide/schedule/Schedule.h"

#include "engine/decide/schedule/Scheduler.h"
#include "engine/symbolic/Rewrite.h"

namespace warplint {
namespace {

constexpr size_t mostTeams = 512;

bool reachesOtherBlocks(const Walk &kernel) {
  return llvm::any_of(kernel.events, [](const AnyEvent &event) {
    const auto *access = std::get_if<Access>(&event);
    const auto *signal = std::get_if<Signal>(&event);
    return (access != nullptr && access->rank.exists()) ||
           (signal != nullptr && signal->rank.exists());
  });
}

/// Blocks that leave each other's memory alone need not be run together.
std::optional<Extent> blocksToRun(const Walk &kernel) {
  Extent cluster{1, 1, 1};
  if (!reachesOtherBlocks(kernel))
    return cluster;
  for (const auto &[extent, term] : llvm::zip(cluster, kernel.threads.clusterDim))
    extent = static_cast<int64_t>(term.constant().value_or(0));
  const int64_t blocks = cluster[0] * cluster[1] * cluster[2];
  return blocks >= 1 && blocks <= maxBlocksPerCluster ? std::optional(cluster) : std::nullopt;
}

/// Each of its barriers counts all of the block's threads, however many there are.
bool fitsAnyBlock(const Walk &kernel) {
  return llvm::all_of(kernel.all<Signal>(), [&](const Signal &signal) {
    if (signal.kind != Signal::Init)
      return signal.medium == Signal::Memory && !signal.condition.has(trait::anyThread);
    const Term count = signal.amount.exists() ? withoutCasts(signal.amount) : Term();
    return count == kernel.threads.blockDim[0] || count == volumeOf(kernel.threads.blockDim);
  });
}

/// Splits each set in which only some threads take part in the act, or differ in its values.
void refine(std::vector<ThreadSet> &sets, const Act &act, size_t threads) {
  const bool areAlike =
      act.step.offset().isUniform() && act.amount().isUniform() && act.rank.isUniform();
  for (size_t index = 0; index < sets.size(); ++index) {
    ThreadSet same = sets[index] & act.threads();
    if (same.none())
      continue;
    const size_t first = areAlike ? 0 : *firstThread(same);
    for (size_t thread = first; thread < threads && !areAlike; ++thread)
      if (same[thread])
        same[thread] =
            llvm::all_of(std::array{&act.step.offset(), &act.amount(), &act.rank},
                         [&](const Values *one) { return (*one)[thread] == (*one)[first]; });
    if (same == sets[index])
      continue;
    sets.push_back(sets[index] & ~same);
    sets[index] = same;
  }
}

void formTeams(Schedule &schedule, size_t threads) {
  for (const auto &[block, acts] : llvm::enumerate(schedule.script.acts)) {
    std::vector<ThreadSet> sets((threads + warpSize - 1) / warpSize);
    for (size_t thread = 0; thread < threads; ++thread)
      sets[thread / warpSize].set(thread);
    const Reach *last = nullptr;
    for (const Act &act : acts) {
      const bool isRepeat = act.as<Barrier>() != nullptr && act.step.reach == last;
      if (act.as<Access>() != nullptr || isRepeat)
        continue;
      refine(sets, act, threads);
      last = act.step.reach;
    }
    for (const ThreadSet &set : sets)
      schedule.teams.push_back({block, set, *firstThread(set), static_cast<int64_t>(set.count())});
  }
}

} // namespace

bool needsSchedule(const Walk &kernel) {
  return llvm::any_of(kernel.events, [](const AnyEvent &event) {
    const auto *access = std::get_if<Access>(&event);
    return std::holds_alternative<Signal>(event) ||
           (access != nullptr && (access->isAsync() || access->rank.exists()));
  });
}

std::optional<Reason> whyUnscheduled(const Execution &execution) {
  const Scenario &scenario = execution.scenario;
  if (scenario.isRagged || scenario.aims)
    return Reason{Reason::Sample, "barriers and copies are scheduled only for ordinary inputs"};
  if (!blocksToRun(execution.kernel))
    return Reason{Reason::Opaque, "the shape of the cluster is out of sight"};
  if ((scenario.isBlockGuessed() || execution.kernel.isGuessed) && !fitsAnyBlock(execution.kernel))
    return Reason{Reason::Opaque, "the barriers count threads, and the block is out of sight"};
  return std::nullopt;
}

const Schedule *scheduleOf(const Execution &execution) {
  if (execution.schedule || !needsSchedule(execution.kernel) || whyUnscheduled(execution))
    return execution.schedule.get();
  auto schedule = std::make_shared<Schedule>(execution, *blocksToRun(execution.kernel));
  formTeams(*schedule, execution.threads);
  if (schedule->teams.size() <= mostTeams)
    Scheduler(*schedule).run();
  else
    schedule->script.stop = {Reason::Cap, "too many threads use barriers in ways of their own"};
  execution.schedule = std::move(schedule);
  return execution.schedule.get();
}

Reason shortfallOf(const Execution &execution) {
  const Schedule *schedule = scheduleOf(execution);
  if (schedule == nullptr)
    return whyUnscheduled(execution).value_or(Reason());
  if (schedule->fault)
    return {Reason::Sample, "the block's schedule ends at a barrier that is misused"};
  return schedule->script.stop.value_or(
      Reason{Reason::Sample, "only the first block or cluster was scheduled, for some inputs"});
}

} // namespace warplint
