// Which queued work the host has waited for, by NVIDIA's rules for streams, events and copies.
#pragma once

#include "engine/trace/Trace.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace warplint {

/// A launch, a copy or the recording of an event, on its way through a stream.
struct QueuedWork {
  const AnyEvent *event = nullptr;
  Term condition;
  /// Streams whose later work runs after it, and events that complete after it.
  llvm::SmallVector<Term, 2> streams;
  llvm::SmallVector<Term, 2> events;
  /// The conditions of the waits that have covered it.
  llvm::SmallVector<Term, 2> waits;
  /// A blocking copy from pageable memory, which has returned with only its last part on the way.
  bool isStaged = false;

  /// Where it may still be running when `later` happens.
  Term isUnfinishedAt(const Event &later) const;
  /// Whether work put on `stream` now may run after it.
  bool precedes(const Trace &trace, Term stream) const;
};

/// Calls `visit` for each event of a host walk, with the work queued before it.
void forEachWithQueuedWork(
    const Trace &trace, const Walk &walk,
    llvm::function_ref<void(const AnyEvent &, llvm::ArrayRef<QueuedWork>)> visit);

} // namespace warplint
