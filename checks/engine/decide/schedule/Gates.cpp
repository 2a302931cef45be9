// The barriers with phases, as the PTX ISA defines them.
#include "engine/decide/schedule/Scheduler.h"

namespace warplint {
namespace {

constexpr int64_t mostArrivals = (int64_t{1} << 20) - 1;

} // namespace

size_t Scheduler::gateAt(Signal::Medium medium, size_t block, ObjectId object, int64_t place) {
  const auto [entry, isNew] =
      gatesByPlace.try_emplace({medium, block, object, place}, gates.size());
  if (isNew)
    gates.push_back({medium, block});
  return entry->second;
}

/// Nothing if it lies in a block that the cluster does not have.
std::optional<size_t> Scheduler::gateOf(Moment now) {
  const Team &team = teams[now.team];
  const Act &act = schedule.actAt(now);
  const Signal &event = *act.as<Signal>();
  size_t block = event.medium == Signal::Cluster ? 0 : team.block;
  if (event.rank.exists())
    block = static_cast<size_t>(act.rank[team.first]);
  if (block >= schedule.script.blocks.size())
    return std::nullopt;
  const int64_t place = act.step.offset()[team.first];
  // Lanes that initialise one barrier together make it once.
  if (const auto old = gatesByPlace.find({event.medium, block, event.object, place});
      event.kind == Signal::Init && old != gatesByPlace.end() && !gates[old->second].phases.empty())
    gatesByPlace.erase(old);
  return gateAt(event.medium, block, event.object, place);
}

void Scheduler::fail(BarrierFault::Kind kind, Moment at, size_t gate, uint32_t phase) {
  const Gate &own = gates[gate];
  schedule.fault = {kind, at, own.init, phase,
                    phase < own.phases.size() ? own.phases[phase].tally : Tally{own.count}};
}

bool Scheduler::signal(Moment now, const Signal &event) {
  Team &team = teams[now.team];
  const std::optional<size_t> index = gateOf(now);
  if (!index) {
    team.state = Team::Stopped;
    return false;
  }
  Gate &gate = gates[*index];
  const int64_t amount = schedule.actAt(now).amount()[team.first];
  if (event.kind == Signal::Init) {
    gate.init = now;
    gate.count = amount;
    return true;
  }
  if (event.medium == Signal::Memory) {
    if (!gate.init.exists())
      return false;
    if (gate.init.team != now.team && !team.clock.hasSeen(gate.init.team, gate.init.act))
      fail(BarrierFault::Uninitialized, now, *index, 0);
    else if (event.kind != Signal::Join && (gate.count < 1 || gate.count > mostArrivals) &&
             gate.phases.empty())
      fail(BarrierFault::BadOperand, gate.init, *index, 0);
    if (schedule.fault)
      return false;
  }
  switch (event.kind) {
  case Signal::Wait:
    return wait(now, *index, phasesNeeded(now, *index));
  case Signal::Join:
    gate.count += team.size;
    break;
  case Signal::Deliver:
    deliver(now, *index);
    break;
  case Signal::Expect:
    if (const std::optional<uint32_t> number = phaseFor(now, *index)) {
      Tally &tally = gate.phases[*number].tally;
      tally.expected += amount * team.size;
      tally.expectation = now;
    }
    break;
  default:
    if (event.medium != Signal::Memory) {
      arriveByName(now, *index, event.amount.exists() ? std::optional(amount) : std::nullopt);
      break;
    }
    if (gate.block != team.block)
      use(now);
    arrive(now, *index, amount * team.size, gate.count);
    gate.count -= event.kind == Signal::Drop ? team.size : 0;
  }
  return !schedule.fault;
}

/// The first phase that the team does not know to have ended, by a wait or since it comes after all
/// the arrivals. The lanes of a warp that arrive in one instruction count as arriving at once.
uint32_t Scheduler::phaseOf(Moment now, size_t gate) {
  const Clock &clock = teams[now.team].clock;
  const auto isPast = [&](Moment arrival) {
    const Team &source = teams[arrival.team];
    return llvm::any_of(llvm::enumerate(teams), [&](const auto &entry) {
      const auto &[index, team] = entry;
      return team.block == source.block && team.warp() == source.warp() &&
             schedule.actAt(arrival).threads()[team.first] &&
             (index == now.team ? arrival.act < now.act : clock.hasSeen(index, arrival.act));
    });
  };
  uint32_t known = Clock::at(clock.phases, gate);
  while (hasEnded(gate, known + 1) && !gates[gate].phases[known].tally.delivery.exists() &&
         llvm::all_of(gates[gate].phases[known].arrivals, isPast))
    ++known;
  return known;
}

/// Nothing if that phase has ended, in this schedule, without the act.
std::optional<uint32_t> Scheduler::phaseFor(Moment now, size_t gate) {
  Gate &own = gates[gate];
  const uint32_t known = phaseOf(now, gate);
  while (own.phases.size() <= known)
    own.phases.push_back({{own.count}});
  const Phase &phase = own.phases[known];
  // With bytes that are not known, the first copy ends a phase that more may belong to.
  const auto *event = schedule.actAt(now).as<Signal>();
  const bool mayBeLate = event != nullptr && event->kind == Signal::Deliver &&
                         (phase.tally.hasUnknownBytes || !event->amount.exists());
  if (mayBeLate || !hasEnded(gate, known + 1))
    return known;
  fail(BarrierFault::Surplus, now, gate, known);
  return std::nullopt;
}

void Scheduler::arrive(Moment now, size_t gate, int64_t count, int64_t needed) {
  const std::optional<uint32_t> number = phaseFor(now, gate);
  if (!number)
    return;
  Phase &phase = gates[gate].phases[*number];
  Tally &tally = phase.tally;
  if (gates[gate].medium == Signal::Named && tally.arrival.exists() && tally.needed != needed)
    return fail(BarrierFault::MixedCounts, now, gate, *number);
  if (!tally.arrival.exists())
    tally.needed = needed;
  if (tally.arrivals + count > tally.needed)
    return fail(BarrierFault::Surplus, now, gate, *number);
  tally.arrivals += count;
  tally.arrival = now;
  phase.arrivals.push_back(now);
  release(now, phase.clock);
  progress[now.team].arrivals[gate] = *number;
}

/// A named barrier counts whole warps, so the first team of one stands in for its lanes that have
/// left the kernel. Nothing if lanes that are still there pass an aligned barrier by.
std::optional<int64_t> Scheduler::weightInWarp(Moment now) {
  const Team &team = teams[now.team];
  const llvm::ArrayRef<Act> acts = schedule.script.acts[team.block];
  int64_t gone = warpSize;
  bool isFirst = true;
  for (const auto &[index, other] : llvm::enumerate(teams)) {
    if (other.block != team.block || other.warp() != team.warp())
      continue;
    const auto hasIt = [first = other.first](const Act &act) { return act.threads()[first]; };
    const auto arrivesApart = [&](const Act &act) {
      return hasIt(act) && !act.threads()[team.first] && act.as<Signal>() != nullptr &&
             act.as<Signal>()->medium == Signal::Named;
    };
    const bool isAligned = acts[now.act].as<Signal>()->isAligned;
    if (hasIt(acts[now.act]))
      isFirst = isFirst && index >= now.team;
    else if (llvm::none_of(acts.drop_front(now.act), hasIt) &&
             (isAligned || llvm::none_of(acts, arrivesApart)))
      continue;
    else if (isAligned)
      return std::nullopt;
    gone -= other.size;
  }
  return team.size + (isFirst ? gone : 0);
}

void Scheduler::arriveByName(Moment now, size_t gate, std::optional<int64_t> threads) {
  Gate &own = gates[gate];
  const int64_t number = schedule.actAt(now).as<Signal>() != nullptr
                             ? schedule.actAt(now).step.offset()[teams[now.team].first]
                             : 0;
  if (number < 0 || number >= namedBarriers ||
      (threads && (*threads <= 0 || *threads % warpSize != 0)))
    return fail(BarrierFault::BadOperand, now, gate, own.ended);
  if (threads) {
    if (const std::optional<int64_t> weight = weightInWarp(now))
      return arrive(now, gate, *weight, *threads);
    return fail(BarrierFault::PartOfWarp, now, gate, own.ended);
  }
  // No phase of a barrier for all threads ends without this team.
  hasEnded(gate, never);
  own.phases.resize(std::max<size_t>(own.phases.size(), own.ended + 1));
  Phase &phase = own.phases[own.ended];
  phase.needsAll = true;
  phase.arrivals.push_back(now);
  phase.tally.arrivals += teams[now.team].size;
  phase.tally.arrival = now;
  release(now, phase.clock);
  progress[now.team].arrivals[gate] = own.ended;
}

bool Scheduler::syncBlock(Moment now) {
  const auto *barrier = schedule.actAt(now).step.as<Barrier>();
  const size_t gate = barrier != nullptr && barrier->scope == Barrier::Grid
                          ? gateAt(Signal::Cluster, 0, 0, 1)
                          : gateAt(Signal::Named, teams[now.team].block, 0, 0);
  Progress &own = progress[now.team];
  if (!std::exchange(own.hasArrived, true))
    arriveByName(now, gate, std::nullopt);
  own.hasArrived = !wait(now, gate, own.arrivals[gate] + 1);
  return !own.hasArrived;
}

/// A bulk copy comes with its own signal; `cp.async` has one for all the thread's earlier copies.
void Scheduler::deliver(Moment now, size_t gate) {
  const std::optional<uint32_t> number = phaseFor(now, gate);
  const Act &act = schedule.actAt(now);
  const Signal &event = *act.as<Signal>();
  const Team &team = teams[now.team];
  if (!number)
    return;
  Phase &phase = gates[gate].phases[*number];
  release(now, phase.clock);
  std::vector<size_t> &open = progress[now.team].batches[static_cast<size_t>(event.engine)].back();
  const auto cover = [&](size_t index) {
    SharedUse &copy = schedule.uses[index];
    const Event &made = schedule.actAt(copy.start).step.base();
    if (copy.phase ||
        (event.engine == Engine::Bulk && (made.site != event.site || made.frame != event.frame)))
      return false;
    copy.barrier = gate;
    copy.phase = number;
    return true;
  };
  if (event.engine != Engine::Bulk) {
    Clock::raise(phase.clock.copies, now.team, now.act);
    for (const size_t index : llvm::reverse(open))
      if (!cover(index))
        break;
    return;
  }
  llvm::erase_if(open, cover);
  phase.tally.delivery = now;
  phase.tally.hasUnknownBytes = phase.tally.hasUnknownBytes || !event.amount.exists();
  phase.tally.delivered += event.amount.exists() ? act.amount()[team.first] * team.size : 0;
}

/// A wait for the parity of a phase that the team knows to have ended passes at once.
uint32_t Scheduler::phasesNeeded(Moment now, size_t gate) {
  const Act &act = schedule.actAt(now);
  const Team &team = teams[now.team];
  const uint32_t known = Clock::at(team.clock.phases, gate);
  if (act.as<Signal>()->amount.exists())
    return known + (known % 2 == (act.amount()[team.first] & 1) ? 1 : 0);
  const auto last = progress[now.team].arrivals.find(gate);
  return (last != progress[now.team].arrivals.end() ? last->second : known) + 1;
}

bool Scheduler::wait(Moment now, size_t gate, uint32_t phases) {
  if (!hasEnded(gate, phases))
    return false;
  Gate &own = gates[gate];
  if (phases > 0)
    acquire(now.team, own.phases[phases - 1].clock);
  Clock::raise(teams[now.team].clock.phases, gate, phases);
  if (own.medium == Signal::Memory)
    own.waits.emplace_back(phases, now);
  return true;
}

bool Scheduler::hasEnded(size_t gate, uint32_t phases) {
  Gate &own = gates[gate];
  while (own.ended < own.phases.size() && isComplete(own, own.phases[own.ended]))
    ++own.ended;
  return own.ended >= phases;
}

bool Scheduler::isComplete(const Gate &gate, const Phase &phase) const {
  const Tally &tally = phase.tally;
  if (!phase.needsAll)
    return tally.arrival.exists() && tally.arrivals == tally.needed &&
           (tally.hasUnknownBytes || tally.expected == tally.delivered);
  size_t awaited = 0;
  for (const auto &[index, team] : llvm::enumerate(teams))
    if ((gate.medium == Signal::Cluster || team.block == gate.block) && team.state != Team::Ended)
      ++awaited;
  const auto isThere = [&](Moment arrival) { return teams[arrival.team].state != Team::Ended; };
  return std::cmp_greater_equal(llvm::count_if(phase.arrivals, isThere), awaited);
}

} // namespace warplint
