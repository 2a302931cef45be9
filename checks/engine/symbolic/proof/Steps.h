// Z3's own count of its work, which unlike time is the same on every machine.
#pragma once

#include <z3++.h>

namespace warplint {

/// Of all solvers of this one's context.
inline uint64_t stepsSoFar(const z3::solver &solver) {
  const z3::stats statistics = solver.statistics();
  for (unsigned index = 0; index < statistics.size(); ++index)
    if (statistics.key(index) == "rlimit count")
      return statistics.is_uint(index) ? statistics.uint_value(index)
                                       : static_cast<uint64_t>(statistics.double_value(index));
  return 0;
}

} // namespace warplint
