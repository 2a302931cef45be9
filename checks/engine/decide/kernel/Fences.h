// Is data that goes to another block, or to an engine, fenced on its way?
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/decide/schedule/Overlaps.h"

namespace warplint {

/// One block writes data and then a flag; another sees the flag and then uses the data.
struct Handover {
  enum Lack : uint8_t {
    Release, ///< Between the write and the flag.
    Barrier, ///< Another thread than the writer sets the flag, and does not wait for it.
    Acquire, ///< Between the flag and the read.
  };
  Lack lack = Release;
  Touch write;
  Touch read;
  const Access *publisher = nullptr;
  const Access *observer = nullptr;
  /// One that stands in the right place, but does not reach the other block.
  const Fence *narrow = nullptr;
  /// The thread that sets the flag is in the writer's warp.
  bool isInOneWarp = false;
};

/// A `wgmma` that no `wgmma.fence` comes before.
struct UnfencedMultiply {
  Touch touch;
};

/// A bulk copy signals a barrier whose initialisation no fence has shown to its engine.
struct UnfencedBarrier {
  const Signal *init = nullptr;
  const Signal *delivery = nullptr;
};

using MissingFence = std::variant<Handover, Overlap, UnfencedMultiply, UnfencedBarrier>;

Answers<MissingFence> decideFences(const Execution &execution);

} // namespace warplint
