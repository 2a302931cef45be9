// What a kernel's own guards and masks let an index be, whether or not a launch gets that far.
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/decide/simulate/Execution.h"

namespace warplint {

struct LooseGuard {
  /// With a buffer in sight, the element past its end that the guard admits.
  int64_t element = 0;
  /// With fixed sizes, no thread was seen to get that far.
  bool isLatent = false;
  /// With none: `i <= limit` on the thread's place in the grid.
  Term limit;
  /// The grid was made for `limit` items, which contradicts that guard.
  bool isGridMadeForLimit = false;
};

std::optional<Violated<LooseGuard>> findLooseGuard(const Execution &execution,
                                                   const Access &access);

} // namespace warplint
