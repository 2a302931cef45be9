// The two questions that are asked of symbolic threads, by proofs and by the search alike.
#pragma once

#include "engine/decide/prove/Phases.h"

namespace warplint {

/// Whether the bundles are of kinds that race if two threads meet in them.
bool mayConflict(const Trace &trace, const Bundle &one, const Bundle &other);

/// Can two threads touch one byte, with nothing to order them, where `also` holds? The second
/// thread is the launch's sibling for shared memory, and otherwise its stranger.
Proof refuteMeeting(SymbolicLaunch &launch, const Phases &phases, const Bundle &one,
                    const Bundle &other, Term also = {});

/// Can the launch's first thread leave a buffer whose size is known?
Proof refuteOverrun(SymbolicLaunch &launch, const Bundle &bundle);

inline bool isShared(const Trace &trace, const Access &access) {
  return trace.objects[access.object].space == Space::Shared;
}

inline bool isGlobal(const Trace &trace, const Access &access) {
  const Space space = trace.objects[access.object].space;
  return space == Space::Device || space == Space::Managed;
}

} // namespace warplint
