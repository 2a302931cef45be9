// What inline PTX computes, and what it does to memory and to the order of accesses.
#pragma once

#include "engine/evaluate/machine/Machine.h"

namespace warplint {

struct InlinePtx {
  struct Slot {
    /// No term for an output that nothing has set, or whose value is not known.
    Term value;
    std::optional<ScalarType> type;
  };
  llvm::StringRef code;
  /// The outputs, and then the inputs.
  llvm::SmallVector<Slot, 8> slots;
  bool isVolatile = false;
  bool clobbersMemory = false;
  SiteId site = 0;
};

/// Leaves the outputs' values in their slots.
void runPtx(Machine &machine, InlinePtx &statement);

} // namespace warplint
