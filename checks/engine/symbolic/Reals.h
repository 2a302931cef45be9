// Floating-point values that take part in sizes, such as `n / 256.0`, are ratios of integers. All
// others are data, of which only the dependencies are kept.
#pragma once

#include "engine/symbolic/Term.h"

namespace warplint {

/// The value rounded to the type, or data if a ratio cannot hold that.
Term realConstant(TermPool &pool, double value, ScalarType type);
std::optional<double> constantValueOf(Term real);

Term realArithmetic(Op op, Term left, Term right);
/// A conversion from or to a floating-point type.
Term realCast(Term term, ScalarType type);
/// `op` is Equal or Less.
Term realComparison(Op op, Term left, Term right);

} // namespace warplint
