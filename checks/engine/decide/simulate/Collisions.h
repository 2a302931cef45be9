// Finds pairs of threads that touch one place with nothing to order them.
#pragma once

#include "engine/decide/Exemptions.h"
#include "engine/decide/simulate/Protocol.h"

namespace warplint {

struct Collision {
  /// In program order.
  Touch first;
  Touch second;
  /// Numbers the stretch between two barriers. One more barrier may cure all of its races.
  size_t interval = 0;
  /// For a race that hardware rarely shows, why.
  std::optional<Exemption> excuse;
};

struct Collisions {
  /// At most one for each pair of accesses as written.
  std::vector<Collision> harmful;
  /// If the execution explains: why the others are not, at the site of each access.
  std::vector<Reason> dismissed;
};

enum class Among : uint8_t { Shared, GlobalInBlock, GlobalAcrossBlocks };

Collisions findCollisions(const Execution &execution, const Protocol &protocol, Among among);

} // namespace warplint
