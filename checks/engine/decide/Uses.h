// Which bytes of the host's objects a launch, a copy or a stream-ordered free touches.
#pragma once

#include "engine/trace/Trace.h"

namespace warplint {

struct Use {
  Term condition;
  Term offset;
  Term size;
  bool writes = false;
  /// The kernel's access; zero for other work.
  SiteId site = 0;
  bool isAtomic = false;
  /// Volatile or system-wide: meant to be seen while the kernel runs.
  bool isSystemWide = false;
  /// The offset that the first thread of the first block uses.
  Term firstOffset;
};

/// The objects that the work is given.
std::vector<ObjectId> objectsOf(const AnyEvent &work);
std::vector<Use> usesOf(const Trace &trace, const AnyEvent &work, ObjectId object, bool onlyWrites);
/// Its name in quotes, such as "kernel 'scale'".
std::string describeWork(const AnyEvent &work);

} // namespace warplint
