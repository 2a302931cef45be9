// Can two threads of a launch use one place in no order, with one of them writing?
#pragma once

#include "engine/decide/schedule/Overlaps.h"
#include "engine/decide/simulate/Collisions.h"
#include "engine/decide/simulate/Updates.h"

namespace warplint {

/// The races on one object between two barriers, which have one cure.
struct Clash {
  std::vector<Collision> collisions;
  /// The first is at a loaded index, so it needs some data.
  bool isLoaded = false;
  /// The code counts on a warp's lanes moving in step through shared memory.
  bool isWarpSynchronous = false;
};

/// A primitive of CUB works in storage that an earlier one may still be reading.
struct StorageReuse {
  Touch use;
  const Collective *earlier = nullptr;
};

/// An Overlap is a race with an asynchronous access.
using Race = std::variant<Clash, LoadedUpdate, StorageReuse, Overlap, Lapse>;

class ProofSession;

/// In shared memory, or else in global memory: the races that one run shows,
Answers<Race> decideRaces(const Execution &execution, bool inShared);
/// and where no run can have one.
Answers<Race> decideRaces(ProofSession &proofs, const Walk &kernel, bool inShared);

} // namespace warplint
