// Do the lanes that a warp operation names, or reads from, take part in it?
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/decide/simulate/Execution.h"

namespace warplint {

struct MissingLane {
  enum Kind : uint8_t { OwnBit, Named, Source };
  Kind kind = OwnBit;
  Touch caller;
  /// The thread that the mask names or that is read; it may lie past the end of the block.
  size_t other = 0;
  /// For a source, where the undefined value is stored.
  const Access *use = nullptr;
};

Answers<MissingLane> decideWarpOperations(const Execution &execution);

} // namespace warplint
