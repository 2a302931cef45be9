#include "engine/decide/schedule/Scheduler.h"

namespace warplint {

void Scheduler::run() {
  for (Progress &one : progress)
    one.batches.fill({{}});
  for (bool hasMoved = true; hasMoved && !schedule.fault;) {
    hasMoved = false;
    for (size_t team = 0; team < teams.size(); ++team)
      hasMoved = advance(team) || hasMoved;
  }
  // A wait that takes the wrong phase is the cause of whatever else has gone wrong.
  findOvertakenWait();
  if (!schedule.fault)
    findEndlessWait();
}

/// True if the team has done anything.
bool Scheduler::advance(size_t team) {
  Team &self = teams[team];
  const std::vector<Act> &acts = schedule.script.acts[self.block];
  const auto before = std::tuple(self.next, self.state, progress[team].hasArrived);
  while (self.state == Team::Running && !schedule.fault) {
    if (self.next == acts.size())
      self.state = Team::Ended;
    else if (perform({team, self.next}))
      ++self.next;
    else
      break;
  }
  return before != std::tuple(self.next, self.state, progress[team].hasArrived);
}

bool Scheduler::perform(Moment now) {
  Team &team = teams[now.team];
  const Act &act = schedule.actAt(now);
  if (act.as<Access>() != nullptr) {
    if ((act.step.reach->likely & team.threads).any())
      use(now);
    return true;
  }
  if (!act.threads()[team.first])
    return true;
  if (act.kind == Act::Stop) {
    team.state = Team::Stopped;
    return false;
  }
  if (const auto *event = act.as<Signal>())
    return signal(now, *event);
  if (const auto *event = act.as<Fence>()) {
    fence(now, *event);
  } else if (const auto *step = act.as<AsyncStep>()) {
    auto &batches = progress[now.team].batches[static_cast<size_t>(step->engine)];
    if (step->batchesLeft.exists()) {
      finishBatches(now, step->engine,
                    std::clamp<int64_t>(act.amount()[team.first], 0, INT32_MAX) + 1);
    } else {
      for (const size_t index : batches.back())
        schedule.uses[index].isCommitted = true;
      batches.emplace_back();
    }
  } else if (act.kind == Act::Skip) {
    for (const Engine engine : {Engine::Copy, Engine::Bulk, Engine::Matrix})
      finishBatches(now, engine, 0);
  }
  const auto *barrier = act.step.as<Barrier>();
  if (barrier != nullptr && barrier->scope == Barrier::Group)
    return meet(now, std::max(barrier->groupSize, warpSize));
  return (barrier == nullptr && act.step.as<Unseen>() == nullptr) || syncBlock(now);
}

void Scheduler::use(Moment now) {
  Progress &own = progress[now.team];
  if (own.shown == nullptr)
    own.shown = &schedule.clocks.emplace_back(teams[now.team].clock);
  SharedUse &added = schedule.uses.emplace_back(SharedUse{now, own.shown});
  const auto *access = schedule.actAt(now).as<Access>();
  if (access == nullptr || !access->isAsync()) {
    added.end = now.act;
    return;
  }
  added.engine = access->engine;
  added.lacksMatrixFence = access->engine == Engine::Matrix && !own.hasMatrixFence;
  own.batches[static_cast<size_t>(access->engine)].back().push_back(schedule.uses.size() - 1);
}

void Scheduler::fence(Moment now, const Fence &event) {
  if (event.kind == Fence::Matrix) {
    progress[now.team].hasMatrixFence = true;
    return;
  }
  Clock &clock = teams[now.team].clock;
  Clock::join(clock.fenced, clock.acts);
  Clock::raise(clock.fenced, now.team, now.act);
  progress[now.team].shown = nullptr;
}

/// `left` counts the open batch too.
void Scheduler::finishBatches(Moment now, Engine engine, int64_t left) {
  auto &batches = progress[now.team].batches[static_cast<size_t>(engine)];
  for (; std::ssize(batches) > left; batches.pop_front())
    for (const size_t index : batches.front())
      schedule.uses[index].end = now.act;
  if (batches.empty())
    batches.emplace_back();
}

bool Scheduler::meet(Moment now, int64_t groupSize) {
  const Team &team = teams[now.team];
  const auto groupOf = [&](const Team &one) { return one.first / static_cast<size_t>(groupSize); };
  if (team.size == groupSize) {
    release(now, teams[now.team].clock);
    progress[now.team].shown = nullptr;
    return true;
  }
  const auto [entry, isNew] = meetings.try_emplace({team.block, now.act, groupOf(team)});
  Meeting &meeting = entry->second;
  const Act &act = schedule.actAt(now);
  const auto countInGroup = [&](bool takesPart) {
    return llvm::count_if(teams, [&](const Team &other) {
      return other.block == team.block && groupOf(other) == groupOf(team) &&
             act.threads()[other.first] == takesPart;
    });
  };
  if (isNew) {
    meeting.absent = countInGroup(true);
    meeting.lacksLanes = countInGroup(false) > 0;
  }
  if (meeting.lacksLanes && act.step.as<Barrier>()->strength == Barrier::Whole)
    teams[now.team].syncsApart = true;
  if (!std::exchange(progress[now.team].hasArrived, true)) {
    release(now, meeting.clock);
    --meeting.absent;
  }
  if (meeting.absent > 0)
    return false;
  progress[now.team].hasArrived = false;
  acquire(now.team, meeting.clock);
  return true;
}

void Scheduler::release(Moment now, Clock &into) const {
  into.join(teams[now.team].clock);
  Clock::raise(into.acts, now.team, now.act + 1);
}

void Scheduler::acquire(size_t team, const Clock &from) {
  teams[team].clock.join(from);
  progress[team].shown = nullptr;
}

} // namespace warplint
