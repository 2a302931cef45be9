// Finds the uses of shared memory that a schedule leaves without the order which they need.
#pragma once

#include "engine/decide/schedule/Schedule.h"

namespace warplint {

/// Two uses of one byte, in the order in which they were most likely meant to start.
struct Overlap {
  Touch first;
  Touch second;
  const SharedUse *earlier = nullptr;
  const SharedUse *later = nullptr;
  int64_t byte = 0;
};

/// A use of a block's shared memory at a time when the block may not be running.
struct Lapse {
  enum Kind : uint8_t { NotStarted, Exited, OwnExit };
  Kind kind = Exited;
  Touch touch;
  const Block *owner = nullptr;
};

/// Each list has at most one entry for each pair of places in the source.
struct Overlaps {
  std::vector<Overlap> unordered;
  /// A thread's write that an engine reads, after it but with no proxy fence between.
  std::vector<Overlap> unfenced;
  bool isComplete = true;
};

/// `counts` says whether an unordered pair is a fault.
Overlaps findOverlaps(const Schedule &schedule, llvm::function_ref<bool(const Overlap &)> counts);
std::vector<Lapse> findLapses(const Schedule &schedule);

} // namespace warplint
