// What all events have in common.
#pragma once

#include "engine/symbolic/TermPool.h"
#include "engine/trace/Reason.h"

namespace warplint {

/// An index into the frames of the Trace. Zero is "none".
using FrameId = uint32_t;

using Dim3 = std::array<Term, 3>;

inline Term volumeOf(const Dim3 &extent) { return extent[0] * extent[1] * extent[2]; }

inline Term rankOf(const Dim3 &index, const Dim3 &extent) {
  return index[0] + (extent[0] * (index[1] + (extent[1] * index[2])));
}

struct Event {
  /// The position in its walk.
  uint32_t order = 0;
  SiteId site = 0;
  FrameId frame = 0;
  /// When the event happens, counted from the start of the walk.
  Term condition;
  /// It is about one of several objects, and something that is not fixed decides which.
  bool isDoubtful = false;
};

} // namespace warplint
