// Does every thread of a block, or of the grid, reach a barrier that one of them reaches?
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/decide/simulate/Execution.h"

namespace warplint {

struct Divergence {
  enum Kind : uint8_t { InBlock, ByOwnData, ByTrips, InGrid };
  Kind kind = InBlock;
  Touch arrives;
  /// Within a block: a thread that does not arrive, and where it has returned, if it has.
  size_t absent = 0;
  const Step *exit = nullptr;
  /// Within the grid: a block that does not.
  const Block *absentBlock = nullptr;
};

/// A test of data that the block's threads load from different places.
bool splitsOnData(Term atom);

Answers<Divergence> decideBarriers(const Execution &execution);

} // namespace warplint
