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
  /// That thread is absent only for some data of its own.
  bool isByData = false;
};

/// The lane that a shuffle gives `lane` the value of; nothing if that is not known.
std::optional<int64_t> sourceLane(const WarpOp &shuffle, int64_t lane, int64_t operand);

Answers<MissingLane> decideWarpOperations(const Execution &execution);

} // namespace warplint
