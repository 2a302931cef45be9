// Plain read-modify-writes and test-then-sets at an index that comes from data.
#pragma once

#include "engine/decide/simulate/Witness.h"

namespace warplint {

/// Reports those in shared memory, or else those in global memory, that two threads can share.
void reportLoadedUpdates(const Execution &execution, Reporter &reporter, bool inShared);

} // namespace warplint
