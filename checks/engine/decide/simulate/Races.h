// Finds pairs of threads that touch one place with nothing to order them.
#pragma once

#include "engine/decide/simulate/Witness.h"

namespace warplint {

struct Race {
  /// In program order.
  Touch first;
  Touch second;
  /// Numbers the stretch between two barriers. One more barrier may cure all of its races.
  size_t interval = 0;

  /// Code that counts on a warp's lanes moving in step.
  bool isWarpSynchronous() const;
};

enum class Among : uint8_t { Shared, GlobalInBlock, GlobalAcrossBlocks };

/// At most one race for each pair of accesses as written.
std::vector<Race> findRaces(const Execution &execution, Among among);
/// One finding for the races on an object in an interval. `cure` is its last note.
void reportRaces(const Execution &execution, Reporter &reporter, llvm::ArrayRef<Race> races,
                 const char *cure);

/// Whether the kernel waits or signals through memory: it has a fence, or a loop that polls.
bool usesProtocol(const Execution &execution);

} // namespace warplint
