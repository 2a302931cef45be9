// The operations of C++ that are no sums or products, as unknowns with formulas that define them.
// Equal operands give the same unknown, so two threads agree on what they both compute.
#pragma once

#include "engine/symbolic/proof/Integers.h"

namespace warplint {

using Definitions = std::map<std::tuple<unsigned, Sum, Sum, Sum>, Sum>;

class Operations {
public:
  Operations(Integers &integers, Definitions &definitions, Formulas &formulas)
      : integers(integers), definitions(definitions), formulas(formulas) {}

  struct Division {
    Sum quotient;
    Sum remainder;
  };

  z3::expr isAtLeastZero(const Sum &sum) { return integers.isAtLeastZero(sum, formulas); }
  z3::expr isZero(const Sum &sum) { return integers.isZero(sum, formulas); }
  z3::expr liesIn(const Sum &sum, Range range) { return integers.liesIn(sum, range, formulas); }
  void state(const z3::expr &formula) { formulas.all.push_back(formula); }

  /// One of which only the range is known. `identity` tells it from all others.
  Sum anyValue(uint32_t identity, Range range, bool moves, const Sum &argument = {});
  Sum multiply(const Sum &left, const Sum &right);
  Sum choose(const z3::expr &condition, const Sum &then, const Sum &otherwise, bool hasFewValues);
  Sum wrap(const Sum &value, ScalarType type);
  /// Rounds down, and needs a positive divisor.
  Division divideDown(const Sum &dividend, const Sum &divisor);
  /// Rounds towards zero.
  Division divide(const Sum &dividend, const Sum &divisor);
  /// `i / n * n + i % n` is `i`, also in a larger sum whose divisions have been carried out.
  Sum recombined(Sum value) const;
  /// `value` times, or else divided by, two to the power of `amount`.
  Sum shift(Wide value, const Sum &amount, bool isLeft);
  /// On two's complement of endless width.
  Sum bitAnd(const Sum &left, const Sum &right);

private:
  enum Kind : uint8_t { Any, Moving, Name, Choice, Floor, Quotient, Remainder, Shift, Bit, Mask };
  Sum define(Kind kind, Range range, const Sum &first, const Sum &second = {},
             const Sum &third = {}, bool hasFewValues = false);
  Sum named(const Sum &value);
  Division divideByConstant(const Sum &dividend, Wide divisor);
  Sum masked(const Sum &value, Wide mask);
  std::vector<z3::expr> lowBitsOf(const Sum &value, unsigned count);

  Integers &integers;
  Definitions &definitions;
  Formulas &formulas;
};

} // namespace warplint
