// A number for each thread of a block, and C++'s arithmetic on all of them at once.
#pragma once

#include "engine/decide/simulate/Inputs.h"

#include <llvm/Support/Allocator.h>

#include <map>

namespace warplint {

inline constexpr int64_t unknownValue = INT64_MIN;
/// What signed arithmetic gives when it overflows, and what is computed from that.
inline constexpr int64_t overflowedValue = INT64_MIN + 1;
inline bool isKnown(int64_t value) { return value > overflowedValue; }

/// `lanes[thread] * scale + shift`, so that most of an index's arithmetic touches no lane.
struct Values {
  const int64_t *lanes = nullptr;
  int64_t scale = 1;
  int64_t shift = unknownValue;
  /// Bounds of the values. If one is not known, `low` is not either, and nothing is scaled.
  int64_t low = unknownValue;
  int64_t high = unknownValue;
  Basis basis = 0;

  static Values same(int64_t value, Basis basis = 0) {
    return {nullptr, 1, value, value, value, basis};
  }
  int64_t operator[](size_t thread) const {
    return lanes != nullptr ? (lanes[thread] * scale) + shift : shift;
  }
  bool isUniform() const { return lanes == nullptr; }
  bool areAllKnown() const { return isKnown(low); }
};

/// Owns the lanes of the values that it makes.
class Calculator {
public:
  explicit Calculator(size_t threads) : threads(threads) {}

  Values make(llvm::function_ref<int64_t(size_t thread)> valueAt, Basis basis);
  Values binary(Op op, ScalarType type, const Values &left, const Values &right);
  Values cast(ScalarType type, const Values &values);

  const size_t threads;
  /// How many lanes have been computed.
  uint64_t work = 0;

private:
  std::optional<Values> linear(Op op, const Values &left, const Values &right);

  llvm::BumpPtrAllocator memory;
  std::map<std::tuple<const int64_t *, int64_t, const int64_t *, int64_t>, Values> sums;
};

} // namespace warplint
