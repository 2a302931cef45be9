#include "cuda/Banks.h"

#include <algorithm>
#include <span>

namespace warplint {
namespace {

bool matchesPartner(const LaneAddresses &lanes, size_t partnerBit) {
  for (size_t lane = 0; lane < lanes.size(); ++lane) {
    const int64_t partner = lanes[lane ^ partnerBit];
    if (lanes[lane] != inactiveLane && partner != inactiveLane && lanes[lane] != partner)
      return false;
  }
  return true;
}

/// A wide access is aligned, so its further words collide exactly as its first does.
int phaseCost(std::span<const int64_t> lanes) {
  std::array<int, bankCount> wordsInBank{};
  for (size_t lane = 0; lane < lanes.size(); ++lane) {
    const int64_t word = lanes[lane] / wordBytes;
    const auto isSameWord = [&](int64_t other) {
      return other != inactiveLane && other / wordBytes == word;
    };
    if (lanes[lane] != inactiveLane && std::ranges::none_of(lanes.first(lane), isSameWord))
      ++wordsInBank[bankOf(lanes[lane])];
  }
  return std::ranges::max(wordsInBank);
}

} // namespace

size_t lanesPerPhase(const LaneAddresses &lanes, int64_t width, bool isLoad) {
  const auto phase = static_cast<size_t>(bankRowBytes / std::max(width, wordBytes));
  const bool pairsUp =
      width > wordBytes && isLoad && (matchesPartner(lanes, 1) || matchesPartner(lanes, 2));
  return pairsUp ? phase * 2 : phase;
}

int64_t bankOf(int64_t address) { return address % bankRowBytes / wordBytes; }

BankCost bankCost(const LaneAddresses &lanes, int64_t width, bool isLoad) {
  const size_t phase = lanesPerPhase(lanes, width, isLoad);
  BankCost cost;
  for (size_t first = 0; first < lanes.size(); first += phase) {
    const int wavefronts = phaseCost(std::span(lanes).subspan(first, phase));
    cost.wavefronts += wavefronts;
    cost.ideal += wavefronts > 0 ? 1 : 0;
  }
  return cost;
}

std::pair<size_t, size_t> collidingLanes(const LaneAddresses &lanes, int64_t width, bool isLoad) {
  const size_t phase = lanesPerPhase(lanes, width, isLoad);
  for (size_t second = 0; second < lanes.size(); ++second)
    for (size_t first = second / phase * phase; first < second; ++first)
      if (lanes[first] != inactiveLane && lanes[second] != inactiveLane &&
          bankOf(lanes[first]) == bankOf(lanes[second]) &&
          lanes[first] / wordBytes != lanes[second] / wordBytes)
        return {first, second};
  return {0, 0};
}

} // namespace warplint
