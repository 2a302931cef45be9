// What one warp's shared-memory request costs. docs/checks/bank-conflict.md states the rule.
#pragma once

#include "cuda/Architecture.h"

namespace warplint {

inline constexpr int64_t inactiveLane = -1;
inline constexpr int64_t bankRowBytes = 128;
inline constexpr int64_t wordBytes = 4;
inline constexpr size_t bankCount = 32;

/// Each lane's byte address, or `inactiveLane`.
using LaneAddresses = std::array<int64_t, warpSize>;

struct BankCost {
  int wavefronts = 0;
  int ideal = 0;

  int excess() const { return wavefronts - ideal; }
};

BankCost bankCost(const LaneAddresses &lanes, int64_t width, bool isLoad);

/// How many neighbouring lanes are served together.
size_t lanesPerPhase(const LaneAddresses &lanes, int64_t width, bool isLoad);

int64_t bankOf(int64_t address);

/// Two lanes that want different words of one bank at the same time, in a request with a conflict.
std::pair<size_t, size_t> collidingLanes(const LaneAddresses &lanes, int64_t width, bool isLoad);

} // namespace warplint
