// Can an index that comes from data leave its buffer? Only values that the code itself shows count:
// one that it stores or tests for, the end of a clamp, or a ticket that it hands out.
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/decide/simulate/Execution.h"

namespace warplint {

struct BadIndex {
  enum Sign : uint8_t {
    Stored,   ///< An earlier kernel stores the value, at `shownAt`.
    Tested,   ///< The guard of the event at `shownAt` expects it.
    Clamped,  ///< A clamp or the end of a floating-point range gives it.
    OneSided, ///< It may be negative by its making, and has an upper bound only.
    Ticket,   ///< So many threads come to the atomic at `shownAt`.
  };
  Sign sign = Stored;
  SiteId shownAt = 0;
  Touch touch;
  int64_t value = 0;
  int64_t element = 0;
  /// The read that must find the value, if it is one, and its offset.
  const Access *read = nullptr;
  int64_t readOffset = 0;
};

/// For the first thread that may make the access.
std::optional<Violated<BadIndex>> findBadIndex(const Execution &execution, const Access &access);

} // namespace warplint
