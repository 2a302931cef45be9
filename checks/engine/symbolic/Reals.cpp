#include "engine/symbolic/Reals.h"

#include "engine/symbolic/TermPool.h"

#include <bit>
#include <cmath>

namespace warplint {
namespace {

bool isRatio(Term real) { return real.isReal() && real[0].exists(); }

/// Its parts are small enough to be multiplied in 64 bits.
bool isSize(Term real) {
  constexpr uint32_t deepestSize = 8;
  constexpr Range modest{-(Wide{1} << 40), Wide{1} << 40};
  return isRatio(real) && real->depth < deepestSize &&
         (!real[0].is(Op::Constant) || modest.contains(real[0]->range)) &&
         (!real[1].is(Op::Constant) || Range{1, 1 << 20}.contains(real[1]->range));
}

/// The machine holds only a neighbour of such a quotient, and a product would show that.
bool isRounded(Term ratio) {
  return !ratio[1].is(Op::Constant) || !std::has_single_bit(static_cast<uint64_t>(ratio[1]->value));
}

double compute(Op op, double left, double right) {
  if (op == Op::Add || op == Op::Sub)
    return op == Op::Add ? left + right : left - right;
  if (op == Op::Mul)
    return left * right;
  return right != 0 ? left / right : NAN;
}

/// Rounding keeps the order of values, so a bound is the result for a bound.
Term dataArithmetic(Op op, Term left, Term right) {
  const Term data = left.pool().derived(left->type, {left, right});
  const std::optional<double> first = op == Op::Div ? std::nullopt : constantValueOf(left);
  const std::optional<double> second = constantValueOf(right);
  if ((!first && !second) || first == 0 || second == 0)
    return data;
  const auto at = [&](double bound) {
    return compute(op, first.value_or(bound), second.value_or(bound));
  };
  const auto [low, high] = boundsOf(first ? right : left);
  return withBounds(data, {std::min(at(low), at(high)), std::max(at(low), at(high))});
}

Term integerOf(Term data, ScalarType type) {
  TermPool &pool = data.pool();
  const Term any = pool.derived(type, data, data.hasDirectly(trait::unknown) ? 0 : trait::rounded);
  const auto [low, high] = boundsOf(data);
  const Range whole = type.range();
  const auto truncated = [&](double bound, Wide otherwise) {
    const bool fits =
        bound > static_cast<double>(whole.low) - 1 && bound < static_cast<double>(whole.high);
    return fits ? static_cast<Wide>(bound) : otherwise;
  };
  const Range range{truncated(low, whole.low), truncated(high, whole.high)};
  return range == whole ? any : pool.symbol(type, any->traits, {}, range);
}

} // namespace

RealBounds boundsOf(Term real) {
  if (const std::optional<double> value = constantValueOf(real))
    return {*value, *value};
  if (isRatio(real) || !real[1].exists())
    return {};
  const auto unpack = [](Term bits) {
    return std::bit_cast<double>(static_cast<int64_t>(bits->value));
  };
  return {unpack(real[1]), unpack(real[2])};
}

Term withBounds(Term data, RealBounds bounds) {
  if (bounds == RealBounds() || data->type.bits < 32)
    return data;
  const auto pack = [&](double bound) {
    return data.pool().constant(
        std::bit_cast<int64_t>(data->type.bits == 32 ? static_cast<float>(bound) : bound));
  };
  const Term low = pack(bounds.low);
  return data.pool().boundedReal(data, low, pack(bounds.high));
}

Term realConstant(TermPool &pool, double value, ScalarType type) {
  constexpr int mostBits = 60;
  if (type.bits < 32 || !(std::abs(value) < std::ldexp(1, mostBits)))
    return pool.real(type);
  if (type.bits == 32)
    value = static_cast<float>(value);
  for (int shift = 0; shift < mostBits; ++shift, value *= 2)
    if (std::trunc(value) == value)
      return pool.ratio(type, pool.constant(static_cast<int64_t>(value)),
                        pool.constant(Wide{1} << shift));
  return pool.real(type);
}

std::optional<double> constantValueOf(Term real) {
  if (!isRatio(real) || !real[0].is(Op::Constant) || !real[1].is(Op::Constant) || real[1].equals(0))
    return std::nullopt;
  return static_cast<double>(real[0]->value) / static_cast<double>(real[1]->value);
}

Term realArithmetic(Op op, Term left, Term right) {
  TermPool &pool = left.pool();
  const std::optional<double> first = constantValueOf(left);
  const std::optional<double> second = constantValueOf(right);
  if (first && second)
    return realConstant(pool, compute(op, *first, *second), left->type);
  const bool divides = op == Op::Div;
  const bool isOffset = !divides && op != Op::Mul && (first || second);
  if (!isSize(left) || !isSize(right) || (divides && right[0]->range.high < 1) ||
      (!isOffset && (isRounded(left) || isRounded(right))))
    return dataArithmetic(op, left, right);
  const Term denominator = left[1] * right[divides ? 0 : 1];
  if (divides || op == Op::Mul)
    return pool.ratio(left->type, left[0] * right[divides ? 1 : 0], denominator);
  const Term scaled = left[0] * right[1];
  return pool.ratio(left->type, binary(op, scaled, right[0] * left[1]), denominator);
}

Term realCast(Term term, ScalarType type) {
  TermPool &pool = term.pool();
  if (!term.isReal()) {
    if (term.is(Op::Constant))
      return realConstant(pool, static_cast<double>(term->value), type);
    const bool mayBeSize = !term.has(trait::opaque | trait::varying | trait::address);
    return mayBeSize
               ? pool.ratio(type, toOffset(term), pool.constant(1))
               : pool.derived(type, term, term.hasDirectly(trait::carried) ? trait::rough : 0);
  }
  if (!isRatio(term) && type.kind == ScalarType::Real)
    return withBounds(pool.derived(type, term), boundsOf(term));
  if (!isRatio(term))
    return type == boolType ? pool.derived(type, term) : integerOf(term, type);
  if (type.kind != ScalarType::Real)
    return cast(type == boolType ? term[0] : term[0] / term[1], type);
  const std::optional<double> value = constantValueOf(term);
  return value ? realConstant(pool, *value, type) : pool.ratio(type, term[0], term[1]);
}

Term realComparison(Op op, Term left, Term right) {
  const std::optional<double> first = constantValueOf(left);
  const std::optional<double> second = constantValueOf(right);
  if (first && second)
    return left.pool().boolean(op == Op::Equal ? *first == *second : *first < *second);
  if (!isSize(left) || !isSize(right) || left[1]->range.low < 1 || right[1]->range.low < 1)
    return left.pool().derived(boolType, {left, right});
  const Term scaled = left[0] * right[1];
  return op == Op::Equal ? equal(scaled, right[0] * left[1]) : less(scaled, right[0] * left[1]);
}

} // namespace warplint
