// Has some thread of the block written the shared memory that a thread reads?
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/decide/simulate/Execution.h"

namespace warplint {

struct UndefinedRead {
  Touch read;
  /// Where what it read reaches global memory.
  const Access *store = nullptr;
  /// An earlier `+=` or atomic on the same bytes, if any.
  const Access *update = nullptr;
};

Answers<UndefinedRead> decideSharedReads(const Execution &execution);

} // namespace warplint
