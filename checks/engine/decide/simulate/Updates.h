// Plain read-modify-writes and test-then-sets at an index that comes from data.
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/decide/simulate/Protocol.h"

namespace warplint {

struct LoadedUpdate {
  /// Why the indices cannot be taken for a permutation.
  enum Sign : uint8_t { None, SelectedList, SameSource, FewBins, TooFewElements };
  Touch touch;
  Touch partner;
  const Access *read = nullptr;
  Sign sign = None;
};

/// Those in shared memory, or else those in global memory, that two threads can share.
Answers<LoadedUpdate> findLoadedUpdates(const Execution &execution, const Protocol &protocol,
                                        bool inShared);

} // namespace warplint
