// The faults of waits, which show once all teams have gone as far as they can.
#include "engine/decide/schedule/Scheduler.h"

namespace warplint {

bool Scheduler::mayGiveUp(Moment wait) const {
  const Signal &event = *schedule.actAt(wait).as<Signal>();
  return event.passes.exists() && !schedule.script.spins.contains(event.site);
}

/// A parity cannot tell a phase from the next but one. Threads that wait side by side are taken to
/// keep up with the one of them that the next phase waits for.
void Scheduler::findOvertakenWait() {
  for (const auto &[index, gate] : llvm::enumerate(gates)) {
    std::map<std::tuple<uint32_t, size_t, uint32_t>, std::optional<Moment>> late;
    for (const auto &[phases, wait] : gate.waits) {
      if (!hasEnded(index, phases + 1) || mayGiveUp(wait))
        continue;
      const auto entry = late.try_emplace({phases, teams[wait.team].block, wait.act}, wait).first;
      if (gate.phases[phases].clock.hasSeen(wait.team, wait.act))
        entry->second.reset();
    }
    for (const auto &[key, wait] : late)
      if (wait && schedule.actAt(*wait).as<Signal>()->amount.exists())
        return fail(BarrierFault::Overtaken, *wait, index, std::get<0>(key));
  }
}

/// Of the waits that are stuck, one whose phase has begun is more likely the cause of the others.
void Scheduler::findEndlessWait() {
  std::optional<std::tuple<Moment, size_t, uint32_t>> chosen;
  bool hasBegun = false;
  for (const auto &[index, team] : llvm::enumerate(teams)) {
    const Moment now{index, team.next};
    const auto *event = team.state == Team::Running ? schedule.actAt(now).as<Signal>() : nullptr;
    if (team.state == Team::Stopped || (event != nullptr && mayGiveUp(now)))
      return;
    if (event == nullptr)
      continue;
    const size_t gate = *gateOf(now);
    const uint32_t phase = event->kind == Signal::Wait ? phasesNeeded(now, gate) - 1 : 0;
    const bool isUnderWay = phase < gates[gate].phases.size() ||
                            (event->medium == Signal::Memory && !gates[gate].init.exists());
    if (isUnderWay ? !hasBegun : !chosen && !schedule.actAt(now).isPresumed) {
      chosen = {now, gate, phase};
      hasBegun = isUnderWay;
    }
  }
  if (!chosen)
    return;
  const auto [now, gate, phase] = *chosen;
  const Gate &own = gates[gate];
  const bool lacksInit = own.medium == Signal::Memory && !own.init.exists();
  fail(lacksInit ? BarrierFault::Uninitialized : BarrierFault::NeverEnds, now, gate, phase);
  if (phase < own.phases.size() && own.phases[phase].needsAll)
    for (const auto &[index, team] : llvm::enumerate(teams))
      if ((own.medium == Signal::Cluster || team.block == own.block) &&
          (team.state != Team::Ended ||
           llvm::is_contained(
               llvm::map_range(own.phases[phase].arrivals, std::mem_fn(&Moment::team)), index)))
        schedule.fault->tally.needed += team.size;
}

} // namespace warplint
