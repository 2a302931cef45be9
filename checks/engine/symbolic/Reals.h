// Floating-point values that take part in sizes, such as `n / 256.0`, are ratios of integers. All
// others are data, of which only the dependencies are kept, and the bounds that a clamp gives.
#pragma once

#include "engine/symbolic/Term.h"

#include <limits>

namespace warplint {

/// The value rounded to the type, or data if a ratio cannot hold that.
Term realConstant(TermPool &pool, double value, ScalarType type);
std::optional<double> constantValueOf(Term real);

/// Values that floating-point data can have, and does not pass.
struct RealBounds {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  bool operator==(const RealBounds &) const = default;
};
RealBounds boundsOf(Term real);
Term withBounds(Term data, RealBounds bounds);

Term realArithmetic(Op op, Term left, Term right);
/// A conversion from or to a floating-point type.
Term realCast(Term term, ScalarType type);
/// `op` is Equal or Less.
Term realComparison(Op op, Term left, Term right);

} // namespace warplint
