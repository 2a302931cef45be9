// Buffers that a kernel indexes alike hold one element for each of the same items. Where nothing in
// sight bounds the index, their sizes can still contradict each other.
#pragma once

#include "engine/trace/Trace.h"

namespace warplint {

struct ShortBuffer {
  struct Use {
    const Access *access = nullptr;
    /// The host's object.
    ObjectId buffer = 0;
    int64_t elements = 0;
  };
  const Launch *launch = nullptr;
  Use own;
  /// They agree on their length.
  std::array<Use, 2> others;
  /// A phrase such as "with n = 256 ".
  std::string chosenInputs;
};

/// Each has at most half the elements of two others, which is more than padding explains.
std::vector<ShortBuffer> findShortBuffers(const Trace &trace, const Walk &kernel,
                                          const Launch &launch);

} // namespace warplint
