// A script run with its barriers, which gives one happens-before relation over the threads and
// engines of a cluster. Each use of a barrier goes to the first phase that its threads do not know
// to have ended. If that is never one that has ended, every schedule gives the same relation.
#pragma once

#include "engine/decide/schedule/Clock.h"
#include "engine/decide/schedule/Script.h"

namespace warplint {

/// Threads of one warp that use all barriers alike.
struct Team {
  size_t block = 0;
  ThreadSet threads;
  size_t first = 0;
  int64_t size = 0;
  Clock clock;
  /// The index of the act that it has come to.
  uint32_t next = 0;
  enum State : uint8_t { Running, Ended, Stopped };
  State state = Running;
  /// It has come to a barrier of the whole warp without the rest, which may meet it elsewhere.
  bool syncsApart = false;

  size_t warp() const { return first / warpSize; }
};

/// A team at an act.
struct Moment {
  size_t team = 0;
  uint32_t act = never;

  bool exists() const { return act != never; }
};

/// An access to shared memory, or an arrival at a barrier of another block.
struct SharedUse {
  Moment start;
  const Clock *clock = nullptr;
  /// The act with which the team has waited for it; for a thread's own access, its start.
  uint32_t end = never;
  Engine engine = Engine::Thread;
  bool isCommitted = false;
  /// The first barrier whose phase waits for it, if any.
  size_t barrier = 0;
  std::optional<uint32_t> phase;
  bool lacksMatrixFence = false;
};

/// The sums of one phase, and the last act that added to each.
struct Tally {
  int64_t needed = 0;
  int64_t arrivals = 0;
  int64_t expected = 0;
  int64_t delivered = 0;
  bool hasUnknownBytes = false;
  Moment arrival;
  Moment expectation;
  Moment delivery;
};

struct BarrierFault {
  enum Kind : uint8_t {
    NeverEnds,
    Surplus,       ///< An arrival or bytes that come to a phase which has all that it needs.
    Overtaken,     ///< The next phase may end before the wait looks.
    Uninitialized, ///< Perhaps by a thread that nothing waits for.
    BadOperand,
    MixedCounts,
    PartOfWarp,
  };
  Kind kind = NeverEnds;
  Moment at;
  Moment init;
  /// Counted from zero.
  int64_t phase = 0;
  Tally tally;
};

struct Schedule {
  Schedule(const Execution &execution, const Extent &cluster) : script(execution, cluster) {}

  Script script;
  std::vector<Team> teams;
  /// In an order in which they can start.
  std::vector<SharedUse> uses;
  std::deque<Clock> clocks;
  /// The run ends with the first.
  std::optional<BarrierFault> fault;

  const Act &actAt(Moment moment) const {
    return script.acts[teams[moment.team].block][moment.act];
  }
  Touch touchAt(Moment moment) const {
    const Team &team = teams[moment.team];
    return {&script.blocks[team.block], &actAt(moment).step, team.first};
  }
};

/// Whether it has asynchronous accesses, barriers with phases or other blocks' shared memory.
bool needsSchedule(const Walk &kernel);
/// Why an execution of such a kernel gets none, if it does not.
std::optional<Reason> whyUnscheduled(const Execution &execution);
/// Null if it needs none or gets none.
const Schedule *scheduleOf(const Execution &execution);
/// Why a place where the schedule shows nothing may still have a fault.
Reason shortfallOf(const Execution &execution);

} // namespace warplint
