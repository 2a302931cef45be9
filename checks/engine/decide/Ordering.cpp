#include "engine/decide/Ordering.h"

#include "engine/decide/Certainty.h"
#include "engine/symbolic/Pointers.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

/// Work that more waits than this may have covered, each on other paths, is no evidence any more.
constexpr size_t mostWaits = 24;

/// Whether one thing comes after another.
enum class Link : uint8_t { None, Possible, Sure };

const Object *objectOf(const Trace &trace, Term handle) {
  return handle.is(Op::Pointer) ? &trace.objects[handle.object()] : nullptr;
}

bool isUncertain(const Trace &trace, Term handle) {
  const Object *object = objectOf(trace, handle);
  return object != nullptr ? object->isOpaque : !handle.is(Op::Constant);
}

Link linkToEvent(const Trace &trace, const QueuedWork &work, Term event) {
  if (llvm::is_contained(work.events, event))
    return Link::Sure;
  const auto isOpen = [&](Term one) { return isUncertain(trace, one); };
  return isOpen(event) || llvm::any_of(work.events, isOpen) ? Link::Possible : Link::None;
}

/// Whether work that goes to `later` runs after what is in `earlier`.
Link linkBetween(const Trace &trace, Term earlier, Term later) {
  if (earlier == later)
    return Link::Sure;
  if (isUncertain(trace, earlier) || isUncertain(trace, later))
    return Link::Possible;
  const auto numberOf = [&](Term stream) -> std::optional<Wide> {
    if (stream.equals(0))
      return trace.hasPerThreadDefaultStream ? perThreadStreamHandle : legacyStreamHandle;
    return stream.constant();
  };
  if (numberOf(earlier) && numberOf(earlier) == numberOf(later))
    return Link::Sure;
  if (numberOf(earlier) != legacyStreamHandle && numberOf(later) != legacyStreamHandle)
    return Link::None;
  const Term other = numberOf(earlier) == legacyStreamHandle ? later : earlier;
  if (!isKnownStream(trace, other))
    return Link::Possible;
  const Object *object = objectOf(trace, other);
  return object != nullptr && object->isNonBlockingStream ? Link::None : Link::Sure;
}

Link linkToStream(const Trace &trace, const QueuedWork &work, Term stream) {
  Link best = Link::None;
  for (const Term earlier : work.streams)
    if (best != Link::Sure)
      best = std::max(best, linkBetween(trace, earlier, stream));
  return best;
}

/// Where the link to a stream, or else to an event, is sure.
Term whereSure(const Trace &trace, const QueuedWork &work, Link link, Term stream) {
  if (link != Link::Sure)
    return work.condition.like(0);
  const bool isDirect = stream.exists() && linkBetween(trace, work.stream, stream) == Link::Sure;
  return isDirect ? work.condition.like(1) : work.linksAreSure;
}

void noteWait(QueuedWork &work, Term condition, Term isSure) {
  if (excludes(work.condition, condition))
    return;
  work.isSurelyDone = work.isSurelyDone || (condition && isSure);
  if (implies(work.condition, work.isSurelyDone))
    work.state = QueuedWork::Done;
  if (work.state != QueuedWork::Running || llvm::is_contained(work.waits, condition))
    return;
  work.waits.push_back(condition);
  if (implies(work.condition, condition))
    work.state = QueuedWork::PresumedDone;
  else if (work.waits.size() > mostWaits)
    work.state = QueuedWork::WaitedTooOften;
}

bool mayBeOnHost(const Trace &trace, Term pointer) {
  return pointer.exists() && llvm::any_of(targetsOf(pointer), [&](const Target &target) {
           const Space space = trace.objects[target.object].space;
           return space != Space::Device && space != Space::Pool && space != Space::Constant;
         });
}

bool isIn(const Trace &trace, Term pointer, Space space) {
  return pointer.exists() && pointer.is(Op::Pointer) && objectOf(trace, pointer)->space == space;
}

/// A call with no model that is given a buffer, or one of a library such as CUB.
bool mayQueueWork(const AnyEvent &event) {
  const auto *status = std::get_if<Status>(&event);
  return std::holds_alternative<Pass>(event) ||
         (status != nullptr && !hasCudaPrefix(status->function));
}

} // namespace

bool isKnownStream(const Trace &trace, Term stream) {
  return stream.is(Op::Constant) || isIn(trace, stream, Space::Stream);
}

Term QueuedWork::isUnfinishedAt(const Event &later) const {
  return uncovered(condition && later.condition, waits,
                   trait::opaque | trait::iteration | trait::status);
}

Ordering::Ordering(const Trace &trace, const Walk &walk, Uses &uses)
    : trace(trace), walk(walk), uses(uses) {
  for (const Status &status : walk.all<Status>())
    if (status.isUsed)
      usedStatuses.insert(status.value);
}

Ordering::Queue &Ordering::queueOf(ObjectId object) {
  const Object &buffer = trace.objects[object];
  return buffers[buffer.isGlobal ? std::pair(ObjectId{0}, buffer.site) : std::pair(object, 0U)];
}

QueuedWork &Ordering::file(const AnyEvent &event, Term condition, Term stream) {
  QueuedWork &work = allWork.emplace_back();
  work.number = allWork.size();
  work.event = &event;
  work.condition = condition;
  work.stream = stream;
  work.stepsTaken = steps.size();
  if (stream.exists())
    work.streams = {stream};
  work.linksAreSure = condition.like(1);
  work.isSurelyDone = condition.like(0);

  const auto addTo = [&](Queue &queue) {
    if (queue.running.empty() || queue.running.back() != &work)
      queue.running.push_back(&work);
    queue.onlyStream = queue.onlyStream.value_or(stream) == stream ? stream : Term();
  };
  const auto *operation = std::get_if<StreamOp>(&event);
  if (operation != nullptr && operation->kind == StreamOp::Record) {
    addTo(records[operation->event]);
    return work;
  }
  bool isUnknown = !streamOf(event).exists();
  for (const Term pointer : pointersOf(event)) {
    for (const Target &target : targetsOf(pointer)) {
      // A texture, for one, stands for a buffer.
      const Object &object = trace.objects[target.object];
      isUnknown = isUnknown || object.isOpaque || object.space == Space::Handle;
      addTo(queueOf(target.object));
    }
  }
  if (const auto *launch = std::get_if<Launch>(&event)) {
    const Uses::Reach &reach = uses.reachOf(*launch);
    isUnknown = isUnknown || reach.blindSpot;
    for (const ObjectId global : reach.globals)
      addTo(queueOf(global));
  }
  if (isUnknown)
    addTo(unknownWork);
  return work;
}

void Ordering::enqueue(const AnyEvent &event, Term condition, Term stream) {
  if (captures > 0) {
    captured.push_back(&event);
    return;
  }
  if (steps.empty() || steps.back().kind != Step::Enqueue || steps.back().stream != stream)
    steps.push_back({Step::Enqueue, condition, stream, {}});
  file(event, condition, stream);
}

void Ordering::applyCopy(const AnyEvent &event, const Copy &copy) {
  enqueue(event, copy.condition, copy.stream);
  // Between device buffers, even the calls without a stream return at once.
  if (!copy.isAsync && (mayBeOnHost(trace, copy.destination) || mayBeOnHost(trace, copy.source)))
    steps.push_back({Step::HostWait, copy.condition, copy.stream, {}});
  if (!copy.isAsync && captures == 0 && isIn(trace, copy.source, Space::Host) &&
      isIn(trace, copy.destination, Space::Device))
    file(event, copy.condition, copy.stream).isStaged = true;
}

void Ordering::applyOperation(const AnyEvent &event, const StreamOp &operation) {
  if (operation.query.exists() && !usedStatuses.contains(operation.query))
    return;
  const Term condition = operation.condition;
  const Term stream = operation.stream;
  switch (operation.kind) {
  case StreamOp::Enqueue:
  case StreamOp::Free:
    return enqueue(event, condition, stream);
  case StreamOp::Record:
    enqueue(event, condition, stream);
    return steps.push_back({Step::Record, condition, stream, operation.event});
  case StreamOp::StreamWaitsForEvent:
    steps.push_back({Step::Enqueue, condition, stream, {}});
    return steps.push_back({Step::StreamWait, condition, stream, operation.event});
  case StreamOp::HostWaitsForStream:
    return steps.push_back({Step::HostWait, condition, stream, {}});
  case StreamOp::HostWaitsForEvent:
    return steps.push_back({Step::HostWait, condition, {}, operation.event});
  case StreamOp::HostWaitsForDevice:
    return steps.push_back({Step::HostWait, condition, {}, {}});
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
    // The launch itself stands for the nodes that were not captured.
    enqueue(event, condition, stream);
    for (const AnyEvent *work : graphs.lookup(operation.graph))
      if (!std::holds_alternative<StreamOp>(*work))
        enqueue(*work, condition && baseOf(*work).condition, stream);
    return;
  case StreamOp::ReadEventTime:
    return;
  }
}

void Ordering::catchUp(const Event &event) {
  for (; eventsSeen < event.order; ++eventsSeen) {
    const AnyEvent &next = walk.events[eventsSeen];
    if (const auto *launch = std::get_if<Launch>(&next)) {
      enqueue(next, launch->condition, launch->stream);
    } else if (const auto *copy = std::get_if<Copy>(&next)) {
      applyCopy(next, *copy);
    } else if (const auto *operation = std::get_if<StreamOp>(&next)) {
      applyOperation(next, *operation);
    } else if (const auto *unseen = std::get_if<Unseen>(&next)) {
      steps.push_back({Step::UnseenCode, unseen->condition, {}, {}});
      file(next, unseen->condition, {});
    } else if (mayQueueWork(next)) {
      file(next, baseOf(next).condition, {});
    }
  }
}

void Ordering::take(QueuedWork &work, const Step &step) const {
  if (step.kind == Step::UnseenCode)
    return noteWait(work, step.condition, step.condition.like(0));
  if (!step.stream.exists() && !step.event.exists())
    return noteWait(work, step.condition, step.condition.like(1));
  // Work in an unknown stream is surely done only when the whole device is.
  if (!work.stream.exists())
    return;
  const bool isByEvent = step.event.exists() && step.kind != Step::Record;
  const Link link =
      isByEvent ? linkToEvent(trace, work, step.event) : linkToStream(trace, work, step.stream);
  auto &linked = step.kind == Step::Record ? work.events : work.streams;
  const Term next = step.kind == Step::Record ? step.event : step.stream;
  if (link == Link::None) {
    // An event that is recorded again stands for other work.
    if (step.kind == Step::Record && llvm::is_contained(linked, next))
      work.linksAreSure = work.linksAreSure && !step.condition;
    return;
  }
  const Term isSure = whereSure(trace, work, link, isByEvent ? Term() : step.stream);
  if (step.kind == Step::HostWait)
    return noteWait(work, step.condition, isSure);
  if (!llvm::is_contained(linked, next)) {
    linked.push_back(next);
    work.linksAreSure = work.linksAreSure && isSure && step.condition;
  }
}

bool Ordering::surelyPrecedes(const QueuedWork &work, const Event &event, Term stream) const {
  Term precedes = work.isSurelyDone;
  if (stream.exists())
    precedes = precedes || whereSure(trace, work, linkToStream(trace, work, stream), stream);
  if (precedes.is(Op::Constant))
    return precedes.isTrue();
  return implies(event.condition, precedes) || implies(work.condition && event.condition, precedes);
}

const QueuedWork *Ordering::lastUnproven(std::vector<QueuedWork *> &list, const Event &event,
                                         Term stream) {
  // A stream runs in order, so what holds of its work holds of its earlier work.
  llvm::SmallVector<Term, 2> provenStreams;
  for (size_t index = list.size(); index-- > 0;) {
    QueuedWork &work = *list[index];
    if (llvm::is_contained(provenStreams, work.stream))
      continue;
    while (work.stepsTaken < steps.size() && work.state != QueuedWork::Done)
      take(work, steps[work.stepsTaken++]);
    if (work.state == QueuedWork::Done)
      list.erase(list.begin() + static_cast<ptrdiff_t>(index));
    else if (!surelyPrecedes(work, event, stream) && !excludes(work.condition, event.condition))
      return &work;
    else if (implies(event.condition, work.condition))
      provenStreams.push_back(work.stream);
  }
  return nullptr;
}

std::vector<const QueuedWork *> Ordering::unordered(Queue &queue, const Event &event, Term stream,
                                                    Doubts &doubts) {
  if (stream.exists() && queue.onlyStream == stream)
    return {};
  llvm::erase_if(queue.running, [&](QueuedWork *work) {
    while (work->stepsTaken < steps.size() && work->state == QueuedWork::Running)
      take(*work, steps[work->stepsTaken++]);
    if (work->state != QueuedWork::Running && work->state != QueuedWork::Done)
      queue.presumed.insert(llvm::upper_bound(queue.presumed, work,
                                              [](const QueuedWork *left, const QueuedWork *right) {
                                                return left->number < right->number;
                                              }),
                            work);
    return work->state != QueuedWork::Running;
  });
  std::vector<const QueuedWork *> found;
  for (const QueuedWork *work : llvm::reverse(queue.running)) {
    if (!stream.exists() || linkToStream(trace, *work, stream) == Link::None)
      found.push_back(work);
    else if (doubts.isEmpty() && !surelyPrecedes(*work, event, stream))
      doubts.add(Reason::Opaque, "earlier work comes first only for some paths or streams",
                 baseOf(*work->event).site);
  }
  if (const QueuedWork *work = lastUnproven(queue.presumed, event, stream)) {
    const SiteId site = baseOf(*work->event).site;
    if (work->state == QueuedWork::WaitedTooOften)
      doubts.add(
          Reason::Cap,
          llvm::formatv("work is taken to be done after {0} conditional waits", mostWaits).str(),
          site);
    else
      doubts.add(Reason::Opaque, "code or a stream that is out of sight may wait for the work",
                 site);
  }
  return found;
}

void Ordering::doubtUnknownWork(const Event &event, Term stream, Doubts &doubts) {
  if (!doubts.isEmpty() || (stream.exists() && unknownWork.onlyStream == stream))
    return;
  if (const QueuedWork *work = lastUnproven(unknownWork.running, event, stream))
    doubts.add(Reason::Opaque, "work whose accesses are out of sight may still be running",
               baseOf(*work->event).site);
}

std::vector<const QueuedWork *> Ordering::workOn(ObjectId object, const Event &event, Term stream,
                                                 Doubts &doubts) {
  catchUp(event);
  std::vector<const QueuedWork *> found = unordered(queueOf(object), event, stream, doubts);
  const Object &buffer = trace.objects[object];
  if (buffer.isOpaque || buffer.space == Space::Unknown ||
      (buffer.isGlobal && walk.kind != Walk::Main))
    doubts.add(Reason::Opaque, "code out of sight may have queued work on the buffer");
  doubtUnknownWork(event, stream, doubts);
  return found;
}

std::vector<const QueuedWork *> Ordering::recordsBefore(const StreamOp &reading, Doubts &doubts) {
  catchUp(reading);
  Queue &queue = records[reading.event];
  if (!queue.onlyStream)
    doubts.add(Reason::Opaque, "the event's record is out of sight");
  std::vector<const QueuedWork *> found = unordered(queue, reading, {}, doubts);
  // Code that was never given the event cannot record it again.
  if (!isIn(trace, reading.event, Space::Event) || objectOf(trace, reading.event)->isHandedOn)
    doubtUnknownWork(reading, {}, doubts);
  return found;
}

bool Ordering::isCaptured(const Event &event) {
  catchUp(event);
  return captures > 0;
}

} // namespace warplint
