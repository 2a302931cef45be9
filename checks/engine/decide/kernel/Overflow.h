// Does an index or a size fit the 32 bits that it is computed in?
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/decide/simulate/Execution.h"

namespace warplint {

/// A thread for which an address, or arithmetic that is then widened, wraps with fixed values.
Answers<Touch> decideWraps(const Execution &execution);

struct NarrowSize {
  enum Kind : uint8_t { Constant, WidenedLate, DividedLate };
  Kind kind = Constant;
  /// Null for a product that is divided late.
  const NarrowArithmetic *event = nullptr;
  /// One that nothing keeps small enough, if it is a kernel's.
  const Launch *launch = nullptr;
};

/// What the terms show, for any input.
Answers<NarrowSize> decideWidths(const Trace &trace);

struct CutCount {
  const NarrowArithmetic *event = nullptr;
  const Launch *launch = nullptr;
};

/// A tensor's count that is cut to 32 bits before a launch, though the largest input is longer.
Answers<CutCount> decideNarrowings(const Trace &trace);

} // namespace warplint
