// Is an address a multiple of what its instruction demands?
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/decide/simulate/Execution.h"

namespace warplint {

struct Misalignment {
  Touch touch;
  /// From the start of the buffer.
  int64_t byte = 0;
  /// It is the length of a bulk copy that is no multiple.
  bool isOfLength = false;
};

Answers<Misalignment> decideAlignment(const Execution &execution);

} // namespace warplint
