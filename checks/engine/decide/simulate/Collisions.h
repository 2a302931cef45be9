// Finds pairs of threads that touch one place with nothing to order them.
#pragma once

#include "engine/decide/simulate/Protocol.h"

namespace warplint {

/// In bytes. Wider accesses are passed over.
inline constexpr int64_t widestCompared = 64;

struct Collision {
  /// In program order.
  Touch first;
  Touch second;
  /// Numbers the stretch between two barriers. One more barrier may cure all of its races.
  size_t interval = 0;
};

struct Collisions {
  /// At most one for each pair of accesses as written.
  std::vector<Collision> harmful;
  /// If the execution explains: why the others are not, at the site of each access.
  std::vector<Reason> dismissed;
  /// The buffers that either sort is on.
  llvm::DenseSet<ObjectId> contested;
  /// Some thread's address is not known, or is no place of its buffer.
  bool hasUnplacedTouch = false;
};

enum class Among : uint8_t { Shared, GlobalInBlock, GlobalAcrossBlocks };

Collisions findCollisions(const Execution &execution, const Protocol &protocol, Among among);

} // namespace warplint
