// Buffers that outlive their function, in a global variable or in a field of the caller's
// structure.
#pragma once

#include "engine/decide/Doubts.h"

namespace warplint {

/// One that nothing in the file gives back. It may still be meant to last for the whole run, and
/// another file may free a field.
struct KeptBuffer {
  ObjectId keeper = 0;
  /// Where the buffers that were allocated with it are freed, if anywhere.
  const Release *cleanUp = nullptr;
};

bool mayBeKept(const Trace &trace, const Allocate &made);

class KeptBuffers {
public:
  explicit KeptBuffers(const Trace &trace);

  /// For an allocation that mayBeKept(). If it finds nothing, it adds the reason.
  std::optional<KeptBuffer> findUnreleased(const Walk &walk, const Allocate &made,
                                           Doubts &doubts) const;

private:
  const Object &keeperOf(const Allocate &made) const { return trace.objects[made.keptAt.object()]; }
  bool isSame(const Object &object, const Allocate &made) const;
  bool mayBeReleased(const Allocate &made) const;
  bool isHandedOn(const Allocate &made, bool isKeptInSight) const;
  const Release *findCleanUp(const Walk &walk, const Allocate &made) const;

  const Trace &trace;
  /// By walk.
  std::vector<std::vector<const Release *>> releases;
  std::vector<const Object *> handedOn;
  std::optional<Reason> mayReleaseAll;
};

} // namespace warplint
