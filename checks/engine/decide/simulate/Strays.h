// Finds a simulated thread that leaves its buffer.
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/decide/simulate/Execution.h"

namespace warplint {

struct Stray {
  Touch touch;
  int64_t element = 0;
  bool isBefore = false;
  /// It gets there whatever its data is.
  bool isSure = false;
};

/// Nothing if no thread of the step is seen to leave a buffer of a known size.
std::optional<Verdict<Stray>> findStray(const Execution &execution, const Block &block,
                                        const Step &step);

/// A chosen input may have a contract that ties it to the buffer's size, unless that size is made
/// from the same input.
bool isEvidence(Basis rests, const Buffer &buffer);

} // namespace warplint
