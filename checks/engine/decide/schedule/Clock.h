// What is known to have happened before some point: a vector clock.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace warplint {

struct Clock {
  /// For each team, how many of its acts; and how many of those with a proxy fence since.
  std::vector<uint32_t> acts;
  std::vector<uint32_t> fenced;
  /// For each team, before which of its acts every `cp.async` is done.
  std::vector<uint32_t> copies;
  /// For each barrier, how many of its phases have ended.
  std::vector<uint32_t> phases;

  static uint32_t at(const std::vector<uint32_t> &counts, size_t index) {
    return index < counts.size() ? counts[index] : 0;
  }
  static void raise(std::vector<uint32_t> &counts, size_t index, uint32_t count) {
    counts.resize(std::max(counts.size(), index + 1));
    counts[index] = std::max(counts[index], count);
  }
  static void join(std::vector<uint32_t> &counts, const std::vector<uint32_t> &more) {
    counts.resize(std::max(counts.size(), more.size()));
    for (size_t index = 0; index < more.size(); ++index)
      counts[index] = std::max(counts[index], more[index]);
  }

  void join(const Clock &other) {
    join(acts, other.acts);
    join(fenced, other.fenced);
    join(copies, other.copies);
    join(phases, other.phases);
  }
  bool hasSeen(size_t team, uint32_t act) const { return at(acts, team) > act; }
};

} // namespace warplint
