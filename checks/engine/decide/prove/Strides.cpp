#include "engine/decide/prove/Strides.h"

#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Polynomial.h"

namespace warplint {
namespace {

constexpr Traits moving = trait::anyBlock | trait::iteration;

std::optional<int64_t> valueOf(const Execution &execution, const Polynomial &sum) {
  const Values value = execution.lanes.valueOf(sum.toTerm());
  return value.areAllKnown() ? std::optional(value[0]) : std::nullopt;
}

/// In bytes, along each axis on which the grid has several blocks.
std::optional<Extent> blockStridesOf(const Execution &execution, const Access &access) {
  const Polynomial offset(access.offset);
  Extent strides{};
  for (size_t axis = 0; axis < 3; ++axis) {
    if (execution.scenario.grid[axis] == 1)
      continue;
    const std::optional<Polynomial> slope = offset.slope(execution.kernel.threads.blockIdx[axis]);
    strides[axis] = slope ? valueOf(execution, *slope).value_or(-1) : -1;
    if (strides[axis] < 0)
      return std::nullopt;
  }
  return strides;
}

} // namespace

bool movesSteadily(const Execution &execution, const Access &access) {
  const auto picksOne = [](Term atom) { return atom.is(Op::Equal) && atom.hasDirectly(moving); };
  const auto isSteady = [](const auto &part) {
    return llvm::all_of(part.first.factors, [](Term factor) {
      return !factor.has(trait::iteration) || factor.is(Op::Symbol);
    });
  };
  return blockStridesOf(execution, access) &&
         llvm::all_of(Polynomial(access.offset).coefficients(), isSteady) &&
         llvm::none_of(atomsOf(access.condition), picksOne);
}

bool keepInStep(const Execution &execution, const Access &one, const Access &other) {
  const std::optional<Extent> strides = blockStridesOf(execution, one);
  if (one.object != other.object || strides != blockStridesOf(execution, other) ||
      !movesSteadily(execution, one) || !movesSteadily(execution, other))
    return false;
  // Along one axis, the blocks must not run into the next row of them.
  std::array<size_t, 3> axes{0, 1, 2};
  std::ranges::sort(axes, {}, [&](size_t axis) { return strides.value_or(Extent())[axis]; });
  Wide span = 0;
  for (const size_t axis : axes) {
    const Wide stride = strides.value_or(Extent())[axis];
    if (execution.scenario.grid[axis] > 1 && stride <= span && span > 0)
      return false;
    span += stride * (execution.scenario.grid[axis] - 1);
  }
  const Polynomial distance =
      (Polynomial(one.offset) - Polynomial(other.offset)).filter([](const auto &part) {
        return !part.has(moving | trait::anyThread);
      });
  const int64_t shift = std::abs(valueOf(execution, distance).value_or(0));
  return shift <= std::ranges::max(strides.value_or(Extent())) || shift > span;
}

} // namespace warplint
