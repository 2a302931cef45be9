// C++'s scalar types and their arithmetic. Folding, ranges and concrete evaluation all go through
// here, so they agree on widths and wrap-around.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warplint {

/// Holds every value of every 64-bit type, signed or not.
using Wide = __int128;

std::string toString(Wide value);

struct Range {
  Wide low = 0;
  Wide high = 0;

  bool contains(const Range &other) const { return low <= other.low && other.high <= high; }
  bool operator==(const Range &) const = default;
};

struct ScalarType {
  enum Kind : uint8_t { Bool, Signed, Unsigned, Pointer, Real };
  Kind kind = Signed;
  uint8_t bits = 32;

  int64_t bytes() const { return (bits + 7) / 8; }
  Range range() const;
  Wide wrap(Wide value) const;
  bool operator==(const ScalarType &) const = default;
};

inline constexpr ScalarType boolType{ScalarType::Bool, 1};
inline constexpr ScalarType intType{ScalarType::Signed, 32};
inline constexpr ScalarType unsignedType{ScalarType::Unsigned, 32};
inline constexpr ScalarType offsetType{ScalarType::Signed, 64};
inline constexpr ScalarType sizeType{ScalarType::Unsigned, 64};
inline constexpr ScalarType pointerType{ScalarType::Pointer, 64};

enum class Op : uint8_t {
  Constant,
  Symbol,
  Load,    ///< (contents, offset): equal operands read equal values.
  Pointer, ///< (offset) into the object that the node's value numbers.
  Real,    ///< (numerator, denominator), or no operands for floating-point data.
  Cast,
  Select, ///< (condition, then, else). With a Boolean type, a node of a decision diagram.
  Equal,
  Less,
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  BitAnd,
  BitOr,
  BitXor,
  Min,
  Max,
};

/// The result of a binary operation, or nothing where C++ gives it no value.
std::optional<Wide> apply(Op op, ScalarType type, Wide left, Wide right);

/// Bounds the result of a binary operation. Signed arithmetic is taken not to overflow.
Range applyToRanges(Op op, ScalarType type, Range left, Range right);

} // namespace warplint
