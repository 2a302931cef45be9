// Whether the host, or another stream, uses what queued work is not done with.
#pragma once

#include "engine/decide/Ordering.h"
#include "engine/symbolic/Solver.h"

namespace warplint {

/// Queued work, and its use of the bytes that the host touches.
struct HostHazard {
  const AnyEvent *work = nullptr;
  Use use;
  /// A copy to pageable memory, which is usually done when its call returns.
  bool isPageableCopy = false;
};

struct UnfinishedRecord {
  /// Null if the event is never recorded.
  const StreamOp *record = nullptr;
};

struct StreamHazard {
  const QueuedWork *earlier = nullptr;
  ObjectId object = 0;
  Use first;
  Use second;
  /// Both are in one stream, and the second may start early.
  bool isEarlyStart = false;
};

/// Ask about the events of a host walk in their order.
class Hazards {
public:
  Hazards(const Trace &trace, const Walk &walk, Solver &solver)
      : trace(trace), walk(walk), solver(solver), uses(trace), ordering(trace, walk, uses) {}

  Verdict<HostHazard> decideAccess(const Access &access);
  Verdict<UnfinishedRecord> decideEventTime(const StreamOp &reading);
  /// `cudaFree` waits for the device, but not if the memory is a pool's.
  Verdict<HostHazard> decidePoolRelease(const Release &release);
  /// For anything that has a streamOf().
  Verdict<StreamHazard> decideWork(const AnyEvent &work);

private:
  struct FirstUse {
    const Access *access;
    Term stream;
    bool isPageableCopy;
  };

  /// One that came too early as well, and whose wait would cure this access too.
  const Access *earlierUseOf(const AnyEvent &work, const Access &access, bool isPageableCopy) const;
  const QueuedWork *overlappedBy(const Launch &launch);
  std::optional<Violated<StreamHazard>> compare(const QueuedWork &earlier, const AnyEvent &later,
                                                ObjectId object, Doubts &doubts);

  const Trace &trace;
  const Walk &walk;
  Solver &solver;
  Uses uses;
  Ordering ordering;
  std::deque<QueuedWork> overlapped;
  std::vector<FirstUse> firstUses;
  /// The questions that had no answer, and how many pairs of work from two sites asked new ones.
  llvm::DenseSet<Term> fruitless;
  std::map<std::tuple<SiteId, SiteId, bool>, unsigned> repeats;
};

} // namespace warplint
