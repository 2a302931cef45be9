// Where a kernel waits or signals through memory, which orders threads in ways that are not
// followed.
#pragma once

#include "engine/decide/simulate/Execution.h"

#include <llvm/ADT/DenseSet.h>

namespace warplint {

class Protocol {
public:
  explicit Protocol(const Execution &execution);

  /// A loop that goes on for as long as an atomic or a volatile read says so.
  bool polls(const Repeat *loop) const { return pollingLoops.contains(loop); }
  /// The kernel has a fence or a loop that polls.
  bool exists() const { return hasFence || !pollingLoops.empty(); }
  /// Whether one access may come before a signal and the other after it, or a signal may choose who
  /// makes them. Two that both come before all signals, or both after, are in no order.
  bool mayOrder(const Access &one, const Access &other) const;

private:
  llvm::DenseSet<const Repeat *> pollingLoops;
  bool hasFence = false;
  /// The orders of the first and the last event that may signal or wait, with the loops around
  /// them.
  uint32_t first = UINT32_MAX;
  uint32_t last = 0;
};

} // namespace warplint
