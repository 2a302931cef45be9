#include "engine/symbolic/Scalar.h"

#include <algorithm>
#include <array>

namespace warplint {
namespace {

using UnsignedWide = unsigned __int128;

Wide saturatedProduct(Wide left, Wide right) {
  constexpr Wide beyondAnyType = Wide{1} << 100;
  Wide product = 0;
  if (__builtin_mul_overflow(left, right, &product))
    return (left < 0) == (right < 0) ? beyondAnyType : -beyondAnyType;
  return product;
}

template <typename Operation> Range overCorners(Range left, Range right, Operation operation) {
  const std::array corners{operation(left.low, right.low), operation(left.low, right.high),
                           operation(left.high, right.low), operation(left.high, right.high)};
  return {std::ranges::min(corners), std::ranges::max(corners)};
}

Wide allOnesCovering(Wide value) {
  Wide mask = 0;
  while (mask < value)
    mask = (mask * 2) + 1;
  return mask;
}

std::optional<Range> shiftedRange(Op op, ScalarType type, Range left, Range right) {
  const Range amount{std::clamp<Wide>(right.low, 0, type.bits),
                     std::clamp<Wide>(right.high, 0, type.bits)};
  return overCorners(left, amount, [op](Wide value, Wide by) {
    return op == Op::Shl ? saturatedProduct(value, Wide{1} << by) : value >> by;
  });
}

std::optional<Range> maskedRange(Range left, Range right) {
  if (left.low >= 0 && right.low >= 0)
    return Range{0, std::min(left.high, right.high)};
  if (left.low >= 0 || right.low >= 0)
    return Range{0, left.low >= 0 ? left.high : right.high};
  return std::nullopt;
}

std::optional<Range> unwrappedRange(Op op, ScalarType type, Range left, Range right) {
  switch (op) {
  case Op::Add:
    return Range{left.low + right.low, left.high + right.high};
  case Op::Sub:
    return Range{left.low - right.high, left.high - right.low};
  case Op::Mul:
    return overCorners(left, right, saturatedProduct);
  case Op::Div:
    if (right.low < 0 || right.high < 1)
      return std::nullopt;
    return overCorners(left, {std::max<Wide>(right.low, 1), right.high},
                       [](Wide a, Wide b) { return a / b; });
  case Op::Rem: {
    const Wide largest = std::max<Wide>(std::max(right.high, -right.low) - 1, 0);
    return Range{std::clamp<Wide>(left.low, -largest, 0), std::clamp<Wide>(left.high, 0, largest)};
  }
  case Op::Shl:
  case Op::Shr:
    return shiftedRange(op, type, left, right);
  case Op::BitAnd:
    return maskedRange(left, right);
  case Op::BitOr:
  case Op::BitXor:
    if (left.low < 0 || right.low < 0)
      return std::nullopt;
    return Range{0, allOnesCovering(std::max(left.high, right.high))};
  case Op::Min:
    return Range{std::min(left.low, right.low), std::min(left.high, right.high)};
  case Op::Max:
    return Range{std::max(left.low, right.low), std::max(left.high, right.high)};
  default:
    return std::nullopt;
  }
}

} // namespace

std::string toString(Wide value) {
  if (value < 0)
    return "-" + toString(-value);
  const auto digit = static_cast<char>('0' + (value % 10));
  return value < 10 ? std::string(1, digit) : toString(value / 10) + digit;
}

Range ScalarType::range() const {
  if (kind == Signed)
    return {-(Wide{1} << (bits - 1)), (Wide{1} << (bits - 1)) - 1};
  return {0, (Wide{1} << bits) - 1};
}

Wide ScalarType::wrap(Wide value) const {
  if (kind == Bool)
    return value != 0 ? 1 : 0;
  const Wide modulus = Wide{1} << bits;
  const Wide low = value & (modulus - 1);
  return kind == Signed && low >= modulus / 2 ? low - modulus : low;
}

std::optional<Wide> apply(Op op, ScalarType type, Wide left, Wide right) {
  const bool shiftIsValid = right >= 0 && right < type.bits;
  switch (op) {
  case Op::Add:
    return type.wrap(left + right);
  case Op::Sub:
    return type.wrap(left - right);
  case Op::Mul:
    return type.wrap(
        static_cast<Wide>(static_cast<UnsignedWide>(left) * static_cast<UnsignedWide>(right)));
  case Op::Div:
    return right == 0 ? std::nullopt : std::optional(type.wrap(left / right));
  case Op::Rem:
    return right == 0 ? std::nullopt : std::optional(type.wrap(left % right));
  case Op::Shl:
    return shiftIsValid ? apply(Op::Mul, type, left, Wide{1} << right) : std::nullopt;
  case Op::Shr:
    return shiftIsValid ? std::optional(left >> right) : std::nullopt;
  case Op::BitAnd:
    return type.wrap(left & right);
  case Op::BitOr:
    return type.wrap(left | right);
  case Op::BitXor:
    return type.wrap(left ^ right);
  case Op::Min:
    return type.wrap(std::min(left, right));
  case Op::Max:
    return type.wrap(std::max(left, right));
  case Op::Equal:
    return left == right ? 1 : 0;
  case Op::Less:
    return left < right ? 1 : 0;
  default:
    return std::nullopt;
  }
}

Range applyToRanges(Op op, ScalarType type, Range left, Range right) {
  const Range whole = type.range();
  const std::optional<Range> exact = unwrappedRange(op, type, left, right);
  if (!exact)
    return whole;
  if (whole.contains(*exact))
    return *exact;
  const Range clipped{std::max(exact->low, whole.low), std::min(exact->high, whole.high)};
  const bool wraps = type.kind != ScalarType::Signed || op == Op::Shl;
  return wraps || clipped.low >= clipped.high ? whole : clipped;
}

} // namespace warplint
