// What a loop does to the variables that it carries from one iteration to the next.
#pragma once

#include "engine/symbolic/Term.h"

#include <optional>

namespace warplint {

/// The closed form of a counter.
class Recurrence {
public:
  /// `next` is the value after an iteration that began with `placeholder`. Terms with an id of at
  /// least `firstNewTerm` were made during that iteration.
  static std::optional<Recurrence> solve(Term placeholder, Term next, uint32_t firstNewTerm);

  Term valueAt(Term initial, Term iteration) const;
  /// The last iteration for which valueAt() means anything.
  Wide lastIteration() const;

private:
  enum class Kind : uint8_t { Adds, Shifts, Toggles };
  Recurrence(Kind kind, Op op, Term step, ScalarType type)
      : kind(kind), op(op), step(step), type(type) {}

  Kind kind;
  Op op;
  Term step;
  ScalarType type;
};

/// What a loop's condition, as a function of the iteration, says about its length.
struct LoopBound {
  /// How many iterations run, if the condition alone says so.
  Term trips;
  /// No iteration after this one runs.
  std::optional<Wide> lastIteration;
  /// The condition can hold again after it has failed, as `i != n` does.
  bool mayResume = false;
};

LoopBound boundOf(Term condition, Term iteration);

} // namespace warplint
