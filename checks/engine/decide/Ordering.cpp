#include "engine/decide/Ordering.h"

#include "engine/decide/Certainty.h"
#include "engine/symbolic/Pointers.h"

namespace warplint {
namespace {

/// Work that this many waits have touched, on whatever paths, is taken to be done.
constexpr size_t mostWaits = 24;
constexpr size_t mostQueued = 256;

const Object *objectOf(const Trace &trace, Term handle) {
  return handle.is(Op::Pointer) ? &trace.objects[handle.object()] : nullptr;
}

bool isUncertain(const Trace &trace, Term handle) {
  const Object *object = objectOf(trace, handle);
  return object != nullptr ? object->isOpaque : !handle.is(Op::Constant);
}

bool mayBeAmong(const Trace &trace, Term handle, llvm::ArrayRef<Term> handles) {
  const auto spelled = [&](Term stream) {
    return stream.equals(0)
               ? (trace.hasPerThreadDefaultStream ? perThreadStreamHandle : legacyStreamHandle)
               : stream->value;
  };
  return llvm::any_of(handles, [&](Term other) {
    return other == handle || isUncertain(trace, other) || isUncertain(trace, handle) ||
           (other.is(Op::Constant) && handle.is(Op::Constant) && spelled(other) == spelled(handle));
  });
}

class Queues {
public:
  Queues(const Trace &trace, const Walk &walk) : trace(trace) {
    for (const Status &status : walk.all<Status>())
      if (status.isUsed)
        usedStatuses.insert(status.value);
  }

  std::vector<QueuedWork> queued;

  bool isCapturing() const { return captures > 0; }

  void apply(const AnyEvent &event) {
    if (const auto *launch = std::get_if<Launch>(&event))
      enqueue(event, launch->condition, launch->stream);
    else if (const auto *copy = std::get_if<Copy>(&event))
      applyCopy(event, *copy);
    else if (const auto *operation = std::get_if<StreamOp>(&event))
      applyOperation(event, *operation);
    else if (const auto *unseen = std::get_if<Unseen>(&event))
      waitFor(unseen->condition, [](const QueuedWork &) { return true; });
  }

private:
  bool follows(Term stream, const QueuedWork &work) const { return work.precedes(trace, stream); }

  void advanceStream(Term stream) {
    for (QueuedWork &work : queued)
      if (follows(stream, work) && !llvm::is_contained(work.streams, stream))
        work.streams.push_back(stream);
  }

  void enqueue(const AnyEvent &event, Term condition, Term stream) {
    if (captures > 0) {
      captured.push_back(&event);
      return;
    }
    advanceStream(stream);
    if (queued.size() >= mostQueued)
      queued.erase(queued.begin());
    queued.push_back({&event, condition, {stream}, {}, {}});
  }

  void waitFor(Term condition, llvm::function_ref<bool(const QueuedWork &)> isCovered) {
    for (QueuedWork &work : queued)
      if (isCovered(work))
        work.waits.push_back(condition);
    llvm::erase_if(queued, [](const QueuedWork &work) {
      return work.waits.size() > mostWaits || llvm::is_contained(work.waits, work.condition);
    });
  }

  bool mayBeOnHost(Term pointer) const {
    return pointer.exists() && llvm::any_of(targetsOf(pointer), [&](const Target &target) {
             const Space space = trace.objects[target.object].space;
             return space != Space::Device && space != Space::Pool && space != Space::Constant;
           });
  }

  void applyCopy(const AnyEvent &event, const Copy &copy) {
    enqueue(event, copy.condition, copy.stream);
    // Between device buffers, even the calls without a stream return at once.
    if (!copy.isAsync && (mayBeOnHost(copy.destination) || mayBeOnHost(copy.source)))
      waitFor(copy.condition, [&](const QueuedWork &work) { return follows(copy.stream, work); });
    if (!copy.isAsync && captures == 0 && isIn(copy.source, Space::Host) &&
        isIn(copy.destination, Space::Device))
      queued.push_back({&event, copy.condition, {copy.stream}, {}, {}, true});
  }

  bool isIn(Term pointer, Space space) const {
    return pointer.exists() && pointer.is(Op::Pointer) && objectOf(trace, pointer)->space == space;
  }

  void applyOperation(const AnyEvent &event, const StreamOp &operation) {
    if (operation.query.exists() && !usedStatuses.contains(operation.query))
      return;
    const auto precedesEvent = [&](const QueuedWork &work) {
      return isUncertain(trace, operation.event) || mayBeAmong(trace, operation.event, work.events);
    };
    switch (operation.kind) {
    case StreamOp::Enqueue:
      return advanceStream(operation.stream);
    case StreamOp::Record:
      enqueue(event, operation.condition, operation.stream);
      for (QueuedWork &work : queued)
        if (follows(operation.stream, work))
          work.events.push_back(operation.event);
      return;
    case StreamOp::StreamWaitsForEvent:
      advanceStream(operation.stream);
      for (QueuedWork &work : queued)
        if (precedesEvent(work))
          work.streams.push_back(operation.stream);
      return;
    case StreamOp::HostWaitsForStream:
      return waitFor(operation.condition,
                     [&](const QueuedWork &work) { return follows(operation.stream, work); });
    case StreamOp::HostWaitsForEvent:
      return waitFor(operation.condition, precedesEvent);
    case StreamOp::HostWaitsForDevice:
      return waitFor(operation.condition, [](const QueuedWork &) { return true; });
    case StreamOp::BeginCapture:
      ++captures;
      return;
    case StreamOp::EndCapture:
      captures = std::max(captures - 1, 0);
      graphs[operation.event] = std::exchange(captured, {});
      return;
    case StreamOp::Instantiate:
      graphs[operation.event] = graphs.lookup(operation.graph);
      return;
    case StreamOp::LaunchGraph:
      advanceStream(operation.stream);
      for (const AnyEvent *work : graphs.lookup(operation.graph))
        if (!std::holds_alternative<StreamOp>(*work))
          enqueue(*work, operation.condition && baseOf(*work).condition, operation.stream);
      return;
    case StreamOp::Free:
      return enqueue(event, operation.condition, operation.stream);
    case StreamOp::ReadEventTime:
      return;
    }
  }

  const Trace &trace;
  llvm::DenseSet<Term> usedStatuses;
  /// Work issued during a capture goes into a graph, and does not run.
  int captures = 0;
  std::vector<const AnyEvent *> captured;
  llvm::DenseMap<Term, std::vector<const AnyEvent *>> graphs;
};

} // namespace

bool QueuedWork::precedes(const Trace &trace, Term stream) const {
  const auto isLegacy = [&](Term one) {
    return one.equals(legacyStreamHandle) || (one.equals(0) && !trace.hasPerThreadDefaultStream);
  };
  const auto isBlocking = [&](Term one) {
    return objectOf(trace, one) == nullptr || !objectOf(trace, one)->isNonBlockingStream;
  };
  return mayBeAmong(trace, stream, streams) || llvm::any_of(streams, [&](Term earlier) {
           return (isLegacy(stream) && isBlocking(earlier)) ||
                  (isLegacy(earlier) && isBlocking(stream));
         });
}

Term QueuedWork::isUnfinishedAt(const Event &later) const {
  return uncovered(condition && later.condition, waits,
                   trait::opaque | trait::iteration | trait::status);
}

void forEachWithQueuedWork(
    const Trace &trace, const Walk &walk,
    llvm::function_ref<void(const AnyEvent &, llvm::ArrayRef<QueuedWork>)> visit) {
  Queues queues(trace, walk);
  for (const AnyEvent &event : walk.events) {
    if (!queues.isCapturing() || std::holds_alternative<Access>(event))
      visit(event, queues.queued);
    queues.apply(event);
  }
}

} // namespace warplint
