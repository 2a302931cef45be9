// The mathematics that sizes and indices are computed with. A result is exact or opaque.
#include "engine/evaluate/models/Call.h"

#include "engine/symbolic/Reals.h"

#include <cmath>

namespace warplint {
namespace {

using model::Arithmetic;

bool isRatio(Term value) { return value.isReal() && value[0].exists(); }

/// Division truncates, which already rounds a negative quotient up and a positive one down.
Term rounded(Term value, bool up) {
  if (!isRatio(value)) {
    const auto [low, high] = boundsOf(value);
    return withBounds(value.pool().derived(value->type, value),
                      up ? RealBounds{std::ceil(low), std::ceil(high)}
                         : RealBounds{std::floor(low), std::floor(high)});
  }
  const Term top = value[0];
  const Term bottom = value[1];
  const Term nearly = bottom - 1;
  const Term isTopNegative = less(top, 0);
  const Term isBottomNegative = less(bottom, 0);
  Term whole = top / bottom;
  whole = select(isBottomNegative && (up ? isTopNegative : !isTopNegative),
                 (up ? top + (bottom + 1) : top - (bottom + 1)) / bottom, whole);
  whole = select(!isBottomNegative && (up ? !isTopNegative : isTopNegative),
                 (up ? top + nearly : top - nearly) / bottom, whole);
  return value.pool().ratio(value->type, whole, whole.like(1));
}

/// Sizes are sometimes computed as `pow(2, k)` or `sqrt(n)`; those that come out whole, with
/// nothing rounded, are kept.
Term folded(Arithmetic operation, llvm::ArrayRef<Term> values, ScalarType type) {
  llvm::SmallVector<double, 2> numbers;
  for (const Term value : values) {
    const Term real = cast(value, {ScalarType::Real, 64});
    if (!isRatio(real) || !real[0].is(Op::Constant) || !real[1].is(Op::Constant) ||
        real[1].equals(0) || real[0]->value % real[1]->value != 0)
      return {};
    const Wide whole = real[0]->value / real[1]->value;
    numbers.push_back(static_cast<double>(whole));
  }
  const double given = numbers.front();
  double result = std::pow(given, numbers.back());
  bool isExact = true;
  if (operation != Arithmetic::Pow) {
    result = operation == Arithmetic::Sqrt ? std::sqrt(given) : std::log2(given);
    isExact = (operation == Arithmetic::Sqrt ? result * result : std::exp2(result)) == given;
  }
  const bool fits = type.bits == 64 || static_cast<float>(result) == result;
  if (!(std::abs(result) < 1e15) || std::trunc(result) != result || !isExact || !fits)
    return {};
  return values.front().pool().constant(static_cast<int64_t>(result));
}

Term minOrMax(Op op, Term left, Term right, ScalarType type) {
  left = cast(left, type);
  right = cast(right, type);
  if (type.kind != ScalarType::Real)
    return binary(op, left, right);
  if (isRatio(left) && isRatio(right) && left[1].equals(1) && right[1].equals(1))
    return left.pool().ratio(type, binary(op, left[0], right[0]), left[1]);
  const auto pick = [&](double one, double other) {
    return op == Op::Min ? std::min(one, other) : std::max(one, other);
  };
  const RealBounds first = boundsOf(left);
  const RealBounds second = boundsOf(right);
  return withBounds(left.pool().derived(type, {left, right}),
                    {pick(first.low, second.low), pick(first.high, second.high)});
}

/// The low 32 bits of the product of the low 24 bits of each, which carry a sign if the type does.
Term product24(Term left, Term right, ScalarType type) {
  constexpr Wide values = Wide{1} << 24;
  const Wide bias = type.kind == ScalarType::Signed ? values / 2 : 0;
  const auto low = [&](Term value) {
    if (Range{-bias, values - bias - 1}.contains(value->range))
      return value;
    return cast((cast(value, unsignedType) + bias) % values, type) - bias;
  };
  left = low(cast(left, type));
  right = low(cast(right, type));
  if (type.range().contains(applyToRanges(Op::Mul, offsetType, left->range, right->range)))
    return left * right;
  return cast(cast(left, unsignedType) * cast(right, unsignedType), type);
}

Term compute(Arithmetic operation, llvm::ArrayRef<Term> values, ScalarType type) {
  const Term first = values.front();
  switch (operation) {
  case Arithmetic::Min:
    return minOrMax(Op::Min, first, values[1], type);
  case Arithmetic::Max:
    return minOrMax(Op::Max, first, values[1], type);
  case Arithmetic::Clamp:
    return minOrMax(Op::Min, minOrMax(Op::Max, first, values[1], type), values[2], type);
  case Arithmetic::Saturate:
    return withBounds(first.pool().derived(type, first), {0, 1});
  case Arithmetic::Mul24:
    return product24(first, values[1], type);
  case Arithmetic::Abs:
    if (first.isReal() || type.kind == ScalarType::Real)
      return {};
    return first->range.low >= 0 ? first : binary(Op::Max, first, first.like(0) - first);
  case Arithmetic::Ceil:
  case Arithmetic::Floor:
    return first.isReal() ? rounded(first, operation == Arithmetic::Ceil) : first;
  case Arithmetic::Sqrt:
  case Arithmetic::Log2:
  case Arithmetic::Pow:
    return folded(operation, values, type);
  }
  return {};
}

} // namespace

Term callArithmetic(Machine &machine, const Call &call) {
  const auto *operation = call.as<Arithmetic>();
  const std::optional<ScalarType> type = call.resultType->scalar;
  if (operation == nullptr || !type ||
      !llvm::all_of(call.arguments, [](const auto &one) { return one.type->scalar.has_value(); }))
    return {};
  llvm::SmallVector<Term, 3> values;
  for (const Argument &argument : call.arguments)
    values.push_back(scalarOf(machine, argument));
  // The device's `pow` may miss a whole number by a little, and a conversion then truncates.
  const bool isApproximate = machine.isDevice() && *operation == Arithmetic::Pow;
  const Term value = isApproximate ? Term() : compute(*operation, values, *type);
  return resultOf(machine, call, value.exists() ? value : machine.terms.derived(*type, values));
}

} // namespace warplint
