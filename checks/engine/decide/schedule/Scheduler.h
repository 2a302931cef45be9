// Runs each team of a schedule for as long as it can go on. Each group of members is defined in the
// file that it names.
#pragma once

#include "engine/decide/schedule/Schedule.h"

namespace warplint {

class Scheduler {
public:
  explicit Scheduler(Schedule &schedule)
      : schedule(schedule), teams(schedule.teams), progress(teams.size()) {}

  void run();

private:
  struct Phase {
    Tally tally;
    Clock clock;
    llvm::SmallVector<Moment, 4> arrivals;
    bool needsAll = false;
  };
  struct Gate {
    Signal::Medium medium = Signal::Memory;
    size_t block = 0;
    Moment init;
    int64_t count = 0;
    std::deque<Phase> phases;
    uint32_t ended = 0;
    /// The waits by parity, with how many phases each needs to have ended.
    std::vector<std::pair<uint32_t, Moment>> waits;
  };
  /// What a team keeps between acts.
  struct Progress {
    /// A copy of its clock, until that changes.
    const Clock *shown = nullptr;
    /// Indices of uses, by engine. The last batch is still open.
    std::array<std::deque<std::vector<size_t>>, engineCount> batches;
    /// By gate, the phase of its last arrival.
    llvm::SmallDenseMap<size_t, uint32_t> arrivals;
    /// It has arrived at the barrier of its act, and waits.
    bool hasArrived = false;
    bool hasMatrixFence = false;
  };
  struct Meeting {
    Clock clock;
    size_t absent = 0;
    bool lacksLanes = false;
  };

  // Scheduler.cpp. What gives a truth value says whether the team can go on.
  bool advance(size_t team);
  bool perform(Moment now);
  void use(Moment now);
  void fence(Moment now, const Fence &event);
  void finishBatches(Moment now, Engine engine, int64_t left);
  bool meet(Moment now, int64_t groupSize);
  void release(Moment now, Clock &into) const;
  void acquire(size_t team, const Clock &from);

  // Gates.cpp
  bool signal(Moment now, const Signal &event);
  bool syncBlock(Moment now);
  size_t gateAt(Signal::Medium medium, size_t block, ObjectId object, int64_t place);
  std::optional<size_t> gateOf(Moment now);
  uint32_t phaseOf(Moment now, size_t gate);
  std::optional<uint32_t> phaseFor(Moment now, size_t gate);
  void arriveByName(Moment now, size_t gate, std::optional<int64_t> threads);
  std::optional<int64_t> weightInWarp(Moment now);
  void arrive(Moment now, size_t gate, int64_t count, int64_t needed);
  void deliver(Moment now, size_t gate);
  uint32_t phasesNeeded(Moment now, size_t gate);
  bool wait(Moment now, size_t gate, uint32_t phases);
  bool hasEnded(size_t gate, uint32_t phases);
  bool isComplete(const Gate &gate, const Phase &phase) const;
  void fail(BarrierFault::Kind kind, Moment at, size_t gate, uint32_t phase);

  // Stalls.cpp
  void findOvertakenWait();
  void findEndlessWait();
  bool mayGiveUp(Moment wait) const;

  Schedule &schedule;
  std::vector<Team> &teams;
  std::vector<Progress> progress;
  std::deque<Gate> gates;
  std::map<std::tuple<Signal::Medium, size_t, ObjectId, int64_t>, size_t> gatesByPlace;
  /// By block, act and group.
  std::map<std::tuple<size_t, uint32_t, size_t>, Meeting> meetings;
};

} // namespace warplint
