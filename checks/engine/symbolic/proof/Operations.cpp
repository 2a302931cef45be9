#include "engine/symbolic/proof/Operations.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace warplint {
namespace {

// Past these, the operands of a product get names, so that it stays small and fits a Wide.
constexpr size_t mostParts = 48;
constexpr size_t highestDegree = 6;
constexpr Wide largestCoefficient = Wide{1} << 36;

constexpr unsigned mostBitsSpelled = 12;
constexpr Wide widestShift = 63;

Wide magnitudeOf(Range range) { return std::max(range.high, -range.low); }

} // namespace

Sum Operations::define(Kind kind, Range range, const Sum &first, const Sum &second,
                       const Sum &third, bool hasFewValues) {
  const auto [entry, isNew] = definitions.try_emplace({kind, first, second, third});
  if (isNew)
    entry->second = integers.newUnknown({range, hasFewValues,
                                         kind == Moving || integers.moves(first) ||
                                             integers.moves(second) || integers.moves(third)});
  state(integers.boundsOf(entry->second));
  if (kind == Floor || kind == Quotient)
    formulas.quotients.emplace(second, entry->second);
  return entry->second;
}

Sum Operations::anyValue(uint32_t identity, Range range, bool moves, const Sum &argument) {
  return define(moves ? Moving : Any, range, Wide{identity}, argument,
                Sum(range.low) + Sum(range.high) * 2);
}

Sum Operations::named(const Sum &value) {
  if (value.constant())
    return value;
  Sum name = define(Name, integers.rangeOf(value), value);
  state(isZero(name - value));
  return name;
}

Sum Operations::multiply(const Sum &left, const Sum &right) {
  Wide largest = 0;
  const bool isLarge =
      left.coefficients().size() * right.coefficients().size() > mostParts ||
      left.degree() + right.degree() > highestDegree ||
      __builtin_mul_overflow(left.largestCoefficient(), right.largestCoefficient(), &largest) ||
      largest > largestCoefficient * largestCoefficient;
  if (!isLarge)
    return left * right;
  if (left.constant() && right.constant())
    return define(Any, {-Integers::endless, Integers::endless}, -1, left, right);
  const Sum first = named(left);
  return first * named(right);
}

Sum Operations::choose(const z3::expr &condition, const Sum &then, const Sum &otherwise,
                       bool hasFewValues) {
  if (condition.is_true() || condition.is_false() || then == otherwise)
    return condition.is_false() ? otherwise : then;
  const Range first = integers.rangeOf(then);
  const Range second = integers.rangeOf(otherwise);
  // Z3 gives the number of a formula to another once nothing holds it.
  integers.keep(condition);
  Sum chosen = define(Choice, {std::min(first.low, second.low), std::max(first.high, second.high)},
                      Wide{condition.id()}, then, otherwise, hasFewValues);
  const z3::expr isFirst = isZero(chosen - then);
  state(z3::ite(condition, isFirst, isZero(chosen - otherwise)));
  return chosen;
}

Sum Operations::wrap(const Sum &value, ScalarType type) {
  const Wide low = type.range().low;
  return divideByConstant(value - low, Wide{1} << type.bits).remainder + low;
}

Operations::Division Operations::divideByConstant(const Sum &dividend, Wide divisor) {
  const auto [whole, rest] = dividend.split(divisor);
  const Range range = integers.rangeOf(rest);
  const Range quotients{
      range.low > -Integers::endless ? floorQuotient(range.low, divisor) : range.low,
      range.high < Integers::endless ? floorQuotient(range.high, divisor) : range.high};
  if (quotients.low == quotients.high)
    return {whole + quotients.low, rest - (quotients.low * divisor)};
  const Sum quotient = define(Floor, quotients, rest, divisor);
  Sum remainder = define(Remainder, {0, divisor - 1}, rest, divisor, Floor);
  state(isZero(rest - (quotient * divisor) - remainder));
  formulas.remainders.push_back({remainder, quotient, rest - (quotient * divisor)});
  return {whole + quotient, remainder};
}

Operations::Division Operations::divideDown(const Sum &dividend, const Sum &divisor) {
  if (const Wide fixed = divisor.constant().value_or(0); fixed > 0)
    return divideByConstant(dividend, fixed);
  const Range range = integers.rangeOf(dividend);
  Division result{
      define(Floor, {std::min<Wide>(range.low, 0), std::max<Wide>(range.high, 0)}, dividend,
             divisor),
      define(Remainder, {0, magnitudeOf(integers.rangeOf(divisor))}, dividend, divisor, Floor)};
  const Sum rest = dividend - multiply(result.quotient, divisor);
  formulas.remainders.push_back({result.remainder, result.quotient, rest});
  const z3::expr addsUp = isZero(rest - result.remainder);
  const z3::expr isSmaller = isAtLeastZero(divisor - result.remainder - 1);
  state(z3::implies(isAtLeastZero(divisor - 1), addsUp && isSmaller));
  return result;
}

Operations::Division Operations::divide(const Sum &dividend, const Sum &divisor) {
  const Range range = integers.rangeOf(dividend);
  const Range divisors = integers.rangeOf(divisor);
  if (range.low >= 0 && divisors.low >= 0)
    return divideDown(dividend, divisor);
  const Wide most = magnitudeOf(range);
  const Wide largest = magnitudeOf(divisors);
  Division result{define(Quotient, {-most, most}, dividend, divisor),
                  define(Remainder, {range.low < 0 ? -largest : 0, largest}, dividend, divisor)};
  const Sum &remainder = result.remainder;
  const auto isWithin = [&](const Sum &limit) {
    const z3::expr isBelow = isAtLeastZero(limit - remainder - 1);
    return isBelow && isAtLeastZero(limit + remainder - 1);
  };
  const Sum rest = dividend - multiply(result.quotient, divisor);
  formulas.remainders.push_back({remainder, result.quotient, rest});
  const z3::expr addsUp = isZero(rest - remainder);
  const z3::expr isNotNegative = isAtLeastZero(remainder);
  const z3::expr isNotPositive = isAtLeastZero(remainder * -1);
  const z3::expr hasSign = z3::ite(isAtLeastZero(dividend), isNotNegative, isNotPositive);
  for (const Sum &size : {divisor, divisor * -1}) {
    const z3::expr isSmaller = isWithin(size);
    state(z3::implies(isAtLeastZero(size - 1), addsUp && hasSign && isSmaller));
  }
  return result;
}

Sum Operations::recombined(Sum value) const {
  for (const auto &[remainder, quotient, rest] : llvm::reverse(formulas.remainders)) {
    const auto [multiplier, others] = value.split(remainder.coefficients().begin()->first);
    if (multiplier == 0 || !value.has(quotient) ||
        multiplier.largestCoefficient() > largestCoefficient ||
        rest.largestCoefficient() > largestCoefficient)
      continue;
    if (const Sum whole = others + (multiplier * rest); !whole.has(quotient))
      value = whole;
  }
  return value;
}

Sum Operations::shift(Wide value, const Sum &amount, bool isLeft) {
  const auto by = [&](Wide bits) { return isLeft ? value * (Wide{1} << bits) : value >> bits; };
  const Range amounts = integers.rangeOf(amount);
  const Wide first = std::clamp<Wide>(amounts.low, 0, widestShift);
  const Wide last = std::clamp<Wide>(amounts.high, 0, widestShift);
  if (first == last)
    return by(first);
  Sum result = define(Shift, {std::min(by(first), by(last)), std::max(by(first), by(last))}, value,
                      amount, isLeft ? 1 : 0, true);
  for (Wide bits = first; bits <= last; ++bits) {
    const z3::expr isResult = isZero(result - by(bits));
    state(z3::implies(isZero(amount - bits), isResult));
  }
  return result;
}

/// Each run of ones keeps what lies between two remainders.
Sum Operations::masked(const Sum &value, Wide mask) {
  Sum kept = mask < 0 ? value : Sum();
  for (unsigned bit = 1; bit <= sizeType.bits; ++bit)
    if (const Wide edge = ((mask >> (bit - 1)) & 1) - ((mask >> bit) & 1); edge != 0)
      kept = kept + (divideByConstant(value, Wide{1} << bit).remainder * edge);
  return kept;
}

std::vector<z3::expr> Operations::lowBitsOf(const Sum &value, unsigned count) {
  const Sum low = divideByConstant(value, Wide{1} << count).remainder;
  std::vector<z3::expr> bits;
  Sum total;
  for (unsigned index = 0; index < count; ++index) {
    const Sum bit = define(Bit, {0, 1}, low, Wide{index});
    total = total + (bit * (Wide{1} << index));
    bits.push_back(isAtLeastZero(bit - 1));
  }
  state(isZero(total - low));
  return bits;
}

Sum Operations::bitAnd(const Sum &left, const Sum &right) {
  if (const std::optional<Wide> mask = right.constant())
    return masked(left, *mask);
  if (const std::optional<Wide> mask = left.constant())
    return masked(right, *mask);
  Wide most = Integers::endless;
  for (const Sum &side : {left, right})
    if (const Range range = integers.rangeOf(side); range.low >= 0)
      most = std::min(most, range.high);
  const unsigned width = std::bit_width(static_cast<uint64_t>(std::min(most, Wide{UINT64_MAX})));
  const auto hasNoLowBits = [&](const Sum &side) {
    return side.split(Wide{1} << width).second == 0;
  };
  if (most < Integers::endless && (hasNoLowBits(left) || hasNoLowBits(right)))
    return 0;
  if (width > mostBitsSpelled) {
    Sum result = define(Mask, {most < Integers::endless ? 0 : -most, most}, left, right);
    for (const Sum &side : {left, right}) {
      const z3::expr isNotNegative = isAtLeastZero(result);
      const z3::expr isPart = isNotNegative && isAtLeastZero(side - result);
      state(z3::implies(isAtLeastZero(side), isPart));
    }
    return result;
  }
  const std::vector<z3::expr> first = lowBitsOf(left, width);
  const std::vector<z3::expr> second = lowBitsOf(right, width);
  Sum result;
  for (unsigned index = 0; index < width; ++index)
    result = result + (choose(first[index] && second[index], 1, 0, true) * (Wide{1} << index));
  return result;
}

} // namespace warplint
