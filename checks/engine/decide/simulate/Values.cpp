#include "engine/decide/simulate/Values.h"

namespace warplint {
namespace {

/// Products of two numbers up to this are exact in a Wide, and their sums in 64 bits.
constexpr Range modest{-(Wide{1} << 60), Wide{1} << 60};

/// A 64-bit unsigned value is kept in its two's complement.
Wide widened(int64_t value, ScalarType type) {
  return value < 0 && type.bits == 64 ? type.wrap(value) : value;
}

int64_t compute(Op op, ScalarType type, int64_t left, int64_t right) {
  const bool isRing = op == Op::Add || op == Op::Sub || op == Op::Mul;
  if (!isKnown(left) || !isKnown(right))
    return isRing || op == Op::Div ? std::min(left, right) : unknownValue;
  if ((op == Op::Div || op == Op::Rem) && left >= 0 && right > 0)
    return op == Op::Div ? left / right : left % right;
  if (isRing && type == intType) {
    const auto exact = static_cast<int64_t>(apply(op, offsetType, left, right).value_or(0));
    return exact == static_cast<int32_t>(exact) ? exact : overflowedValue;
  }
  const std::optional<Wide> result = apply(op, type, widened(left, type), widened(right, type));
  return result ? static_cast<int64_t>(*result) : unknownValue;
}

std::optional<Values> mapped(const Values &values, Wide factor, Wide addend) {
  const Wide first = (values.low * factor) + addend;
  const Wide last = (values.high * factor) + addend;
  const Wide scale = values.scale * factor;
  const Wide shift = (values.shift * factor) + addend;
  const auto [least, most] = std::minmax({first, last, scale, shift});
  if (!modest.contains({least, most}))
    return std::nullopt;
  if (factor == 0)
    return Values::same(static_cast<int64_t>(addend));
  return Values{values.lanes, static_cast<int64_t>(scale), static_cast<int64_t>(shift),
                static_cast<int64_t>(std::min(first, last)),
                static_cast<int64_t>(std::max(first, last))};
}

bool fits(const Values &values, ScalarType type) {
  return values.areAllKnown() && type.range().contains({values.low, values.high});
}

} // namespace

Values Calculator::make(llvm::function_ref<int64_t(size_t)> valueAt, Basis basis) {
  auto *lanes = memory.Allocate<int64_t>(threads);
  Values made{lanes, 1, 0, INT64_MAX, INT64_MIN, basis};
  for (size_t thread = 0; thread < threads; ++thread) {
    lanes[thread] = valueAt(thread);
    made.low = std::min(made.low, lanes[thread]);
    made.high = std::max(made.high, lanes[thread]);
  }
  work += threads;
  return made.low == made.high ? Values::same(made.low, basis) : made;
}

std::optional<Values> Calculator::linear(Op op, const Values &left, const Values &right) {
  if (!modest.contains({std::min(left.low, right.low), std::max(left.high, right.high)}))
    return std::nullopt;
  if (op == Op::Shl && right.isUniform() && Range{0, 31}.contains({right.low, right.low}))
    return mapped(left, Wide{1} << right.low, 0);
  if (op == Op::Mul && (left.isUniform() || right.isUniform()))
    return left.isUniform() ? mapped(right, left.low, 0) : mapped(left, right.low, 0);
  if (op != Op::Add && op != Op::Sub)
    return std::nullopt;
  const int64_t sign = op == Op::Add ? 1 : -1;
  if (left.isUniform() || right.isUniform())
    return left.isUniform() ? mapped(right, sign, left.low)
                            : mapped(left, 1, Wide{sign} * right.low);
  // The same sum comes again in each block and iteration, with only its shift changed.
  const auto [entry, isNew] =
      sums.try_emplace({left.lanes, left.scale, right.lanes, right.scale * sign});
  if (isNew)
    entry->second = make(
        [&](size_t thread) {
          return left[thread] - left.shift + (sign * (right[thread] - right.shift));
        },
        0);
  return mapped(entry->second, 1, Wide{left.shift} + (Wide{sign} * right.shift));
}

Values Calculator::binary(Op op, ScalarType type, const Values &left, const Values &right) {
  const Basis rests = left.basis | right.basis;
  if (left.isUniform() && right.isUniform())
    return Values::same(compute(op, type, left.low, right.low), rests);
  if (left.high == unknownValue || right.high == unknownValue)
    return Values::same(unknownValue, rests);
  if (std::optional<Values> result = linear(op, left, right); result && fits(*result, type)) {
    result->basis = rests;
    return *result;
  }
  return make([&](size_t thread) { return compute(op, type, left[thread], right[thread]); }, rests);
}

Values Calculator::cast(ScalarType type, const Values &values) {
  if (type.bits == 64 || fits(values, type))
    return values;
  const auto wrap = [&](size_t thread) {
    return isKnown(values[thread]) ? static_cast<int64_t>(type.wrap(values[thread]))
                                   : values[thread];
  };
  return values.isUniform() ? Values::same(wrap(0), values.basis) : make(wrap, values.basis);
}

} // namespace warplint
