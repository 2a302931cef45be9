// The only code that speaks to Z3. Terms become unbounded integers, which Z3 decides some forty
// times faster than bit-vectors.
#pragma once

#include "engine/symbolic/Solver.h"

#include <memory>

namespace z3 {
class context; // NOLINT(readability-identifier-naming): the name is Z3's.
} // namespace z3

namespace warplint {

class Z3Session {
public:
  Z3Session();
  ~Z3Session();

  /// A candidate only: most bit operations are approximated. None is looked for in which a variable
  /// passes 31 bits, or in which any part, taken or not, divides by zero or wraps past its top.
  std::optional<Assignment> solve(Term goal, Effort effort = Effort::Full);
  uint64_t stepsUsed() const { return steps; }
  /// The last question was not decided either way.
  bool hasGivenUp() const { return gaveUp; }

private:
  std::unique_ptr<z3::context> context;
  uint64_t steps = 0;
  bool gaveUp = false;
  unsigned failures = 0;
};

} // namespace warplint
