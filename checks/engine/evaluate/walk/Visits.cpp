#include "engine/evaluate/walk/Visits.h"

namespace warplint {
namespace {

constexpr uint64_t stepsOfWalk = 150'000;
constexpr uint64_t stepsOfFile = 600'000;
constexpr uint64_t stepsOfMadeUpWalk = 300'000;
constexpr uint64_t stepsOfMadeUpWalks = 1'200'000;

/// In nodes: a launch or a call to CUDA, and what leads up to it.
constexpr uint32_t largestWrapper = 200;
constexpr uint64_t stepsOfWrapper = 2'000;
/// For the wrappers that one made-up walk enters again.
constexpr uint64_t stepsOfWrappers = 300'000;

} // namespace

void Visits::beginWalk(bool isOfMadeUpCaller) {
  isMadeUp = isOfMadeUpCaller;
  spentInWalk = 0;
  if (isMadeUp)
    forWalk = spent[1] < stepsOfMadeUpWalks ? stepsOfMadeUpWalk : 0;
  else
    forWalk = spent[0] < stepsOfFile ? stepsOfWalk : 0;
}

uint64_t Visits::allowed() const {
  return std::max(areUsedUp() ? 0 : forWalk - spentInWalk, stepsOfWrapper);
}

void Visits::spend(uint64_t steps) {
  spentInWalk += steps;
  spent[isMadeUp ? 1 : 0] += steps;
}

bool Visits::admitsAsWrapper(const ir::Function &function, bool isNew) const {
  if (function.size > largestWrapper)
    return false;
  if (!isMadeUp)
    return isNew && function.usesCuda;
  return costs.lookup(&function) <= stepsOfWrapper && spentInWalk < forWalk + stepsOfWrappers;
}

} // namespace warplint
