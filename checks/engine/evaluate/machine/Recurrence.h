// Closed forms for a loop's counters, and for how long the loop runs.
#pragma once

#include "engine/symbolic/Logic.h"

#include <optional>

namespace warplint {

/// The closed form of a counter.
class Recurrence {
public:
  /// `next` is the value after an iteration that began with `placeholder`, and `test` is what lets
  /// an iteration begin.
  static std::optional<Recurrence> solve(Term initial, Term placeholder, Term next, Term test,
                                         llvm::function_ref<bool(Term)> isInvariant);

  Term valueAt(Term iteration) const;
  /// The last iteration for which valueAt() means anything, if there is one.
  std::optional<Wide> lastIteration() const;

private:
  enum class Kind : uint8_t { Adds, Shifts, Toggles };
  Recurrence(Kind kind, Op op, Term initial, Term step)
      : kind(kind), op(op), initial(initial), step(step) {}

  Kind kind;
  Op op;
  Term initial;
  Term step;
};

/// What one comparison, as a function of the iteration, says about a loop that runs while it holds.
struct Stay {
  /// The first iteration in which it fails; no term if that is not known.
  Term trips;
  /// Where `trips` is right. Elsewhere the counter misses its bound, and `trips` is only large.
  Term isExact;
  /// It can hold again after it has failed, as `i != n` does.
  bool mayResume = false;
  /// Once it has failed it is known to fail for good.
  bool isMonotonic = false;
};

Stay stayOf(const Literal &literal, Term iteration);

/// More than any loop is followed for.
inline constexpr Wide mostIterations = (Wide{1} << 31) - 1;

} // namespace warplint
