// Where a kernel signals and waits through flags in memory, which orders blocks in ways that are
// not followed.
#pragma once

#include "engine/decide/simulate/Execution.h"

#include <llvm/ADT/DenseSet.h>

namespace warplint {

class Protocol {
public:
  explicit Protocol(const Execution &execution);

  /// A loop that goes on for as long as an atomic or a volatile read says so.
  bool polls(const Repeat *loop) const { return pollingLoops.contains(loop); }
  bool isPolled(const Access &access) const;
  /// An atomic or a volatile read on whose result something waits or branches.
  bool isWatched(const Access &access) const { return observers.contains(&access); }
  /// Whether the event happens only once a watched access has seen what it looks for.
  bool awaits(const Event &event, const Access &observer) const;
  /// Whether one access may come before a signal and the other after it, or a signal may choose who
  /// makes them. Two that both come before all signals, or both after, are in no order.
  bool mayOrder(const Access &one, const Access &other) const;

  /// Its own thread may have taken a lock, which is given back later.
  bool mayHoldLock(const Access &access) const;

private:
  void noteLocking(const AnyEvent &event);
  void findObservers(const Walk &kernel);

  llvm::DenseSet<const Repeat *> pollingLoops;
  llvm::DenseSet<const Access *> observers;
  std::vector<const Event *> lockings;
  uint32_t lastUnlocking = 0;
  /// The kernel polls, or has an observer and a fence.
  bool exists = false;
  /// The orders of the first and the last event that may signal or wait, with the loops around
  /// them.
  uint32_t first = UINT32_MAX;
  uint32_t last = 0;
};

} // namespace warplint
