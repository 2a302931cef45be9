#include "engine/decide/Hazards.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Exemptions.h"
#include "engine/symbolic/Polynomial.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

/// Of the solver, for two pieces of work.
constexpr unsigned mostQuestionsPerPair = 6;
/// Loops and helpers repeat a pair of calls many times over. Fixed sizes make easy questions.
constexpr unsigned mostOpenRepeats = 3;
constexpr unsigned mostFixedRepeats = 1024;

Term meet(Term offset, Term size, const Use &use) {
  return less(use.offset, offset + size) && less(offset, use.offset + use.size);
}

/// Where the work is not known to be done.
Term mayRunAt(const QueuedWork &work, const Event &event) {
  if (implies(event.condition, work.isSurelyDone))
    return event.condition.like(0);
  return work.condition && event.condition && !work.isSurelyDone;
}

/// False if the waits leave no path on which the work surely runs; that may be short of a proof.
Term unfinishedAt(const QueuedWork &work, const Event &event, Doubts &doubts) {
  const Term unfinished = work.isUnfinishedAt(event);
  if (unfinished.isFalse() && doubts.isEmpty() && !mayRunAt(work, event).isFalse())
    doubts.add(Reason::Opaque, "a wait covers the work if calls, loops and unseen values allow",
               baseOf(*work.event).site);
  return unfinished;
}

bool isCallback(const AnyEvent &work) {
  const auto *library = std::get_if<LibraryWork>(&work);
  return library != nullptr && library->isCallback;
}

/// A made-up caller may leave out the method that records.
bool isNeverRecorded(const Trace &trace, const Walk &walk, Term event) {
  if (!event.is(Op::Pointer) || walk.kind == Walk::Lifecycle || gapOf(walk))
    return false;
  const Object &object = trace.objects[event.object()];
  const auto mayRecord = [&](const AnyEvent &one) {
    const auto *pass = std::get_if<Pass>(&one);
    const auto *operation = std::get_if<StreamOp>(&one);
    return (pass != nullptr && pass->object == event.object()) ||
           (operation != nullptr && operation->kind == StreamOp::Record &&
            (operation->event == event || isUncertain(trace, operation->event)));
  };
  return object.space == Space::Event && !object.isHandedOn && object.firstAliased == never &&
         llvm::none_of(walk.events, mayRecord);
}

bool letsNextStart(const Trace &trace, const AnyEvent &launch) {
  const Walk *kernel = trace.kernelOf(std::get<Launch>(launch));
  return kernel != nullptr && llvm::any_of(kernel->all<GridOrder>(),
                                           [](const GridOrder &order) { return !order.waits; });
}

bool isContiguous(const AnyEvent &work) {
  const auto *copy = std::get_if<Copy>(&work);
  return copy == nullptr || copy->isContiguous;
}

/// The part of `clash` that is evidence. Inputs may keep two stretches apart by a contract,
/// unless both start at the same byte.
Term trustedPartOf(Term clash, const Use &first, const Use &second, bool areContiguous) {
  if (clash.isFalse() || first.offset.has(trait::opaque) || second.offset.has(trait::opaque))
    return clash.like(0);
  if ((Polynomial(first.firstOffset) - Polynomial(second.firstOffset)).isZero())
    return clash && equal(first.offset, first.firstOffset) &&
           equal(second.offset, second.firstOffset);
  const bool isBoundByInput =
      llvm::any_of(atomsOf(first.condition && second.condition), [](Term atom) {
        return atom.has(trait::input | trait::opaque) &&
               atom.has(trait::anyThread | trait::anyBlock | trait::iteration);
      });
  return areContiguous && !isBoundByInput
             ? (clash && isFixed({first.offset, second.offset, first.size, second.size}))
             : clash.like(0);
}

/// The pairs of uses of which one writes and that are not both atomic; signals come last.
std::vector<std::pair<const Use *, const Use *>> conflictsOf(const Footprint &earlier,
                                                             const Footprint &later) {
  std::vector<std::pair<const Use *, const Use *>> pairs;
  for (const bool isSignal : {false, true})
    for (const Use &second : later.uses)
      for (const Use &first : earlier.uses)
        if ((first.writes || second.writes) && !(first.isAtomic && second.isAtomic) &&
            (first.isSystemWide || second.isSystemWide) == isSignal)
          pairs.emplace_back(&first, &second);
  return pairs;
}

} // namespace

const Access *Hazards::earlierUseOf(const AnyEvent &work, const Access &access,
                                    bool isPageableCopy) const {
  for (const FirstUse &first : firstUses)
    if (first.stream == streamOf(work) && baseOf(work).order < first.access->order &&
        (isPageableCopy
             ? !excludes(access.condition, first.access->condition)
             : !first.isPageableCopy && implies(access.condition, first.access->condition)))
      return first.access;
  return nullptr;
}

Verdict<HostHazard> Hazards::decideAccess(const Access &access) {
  Doubts doubts(walk);
  if (!walk.isComplete)
    return doubts;
  const Space space = trace.objects[access.object].space;
  const Term size = access.size.exists() ? access.size : access.offset.like(1);
  for (const QueuedWork *work : ordering.workOn(access.object, access, {}, doubts)) {
    const bool isLaunch = !std::holds_alternative<Copy>(*work->event);
    if (std::holds_alternative<StreamOp>(*work->event) ||
        (isLaunch && !isCudaMemory(space) && !access.isByMpi) || isCallback(*work->event)) {
      doubts.add(Reason::Unmodelled,
                 "queued work frees the memory, or may not be able to reach it");
      continue;
    }
    const Footprint &footprint = uses.of(*work->event, access.object, !access.writes());
    const bool mayMeet = footprint.mayMeet(bytesAt(access.offset, size));
    const bool isPartial = footprint.omission || (!access.size.exists() && !footprint.uses.empty());
    if (!mayMeet && !isPartial)
      continue;
    const Term unfinished = unfinishedAt(*work, access, doubts);
    if (unfinished.isFalse())
      continue;
    doubts.add(footprint.omission);
    if (!access.size.exists())
      doubts.add(Reason::Opaque, "how much of the buffer the host touches is not known");
    for (const Use &use : footprint.uses) {
      const Term clash = use.condition && meet(access.offset, size, use) && !less(access.offset, 0);
      // Two unknown places in one buffer may be kept apart, as the halves of a double buffer are.
      const bool mayBeApart =
          use.offset.hasDirectly(trait::unknown) && access.offset.has(trait::opaque);
      if (clash.isFalse() || mayBeApart ||
          !solver.isPossible(withoutStatuses(unfinished) && clash &&
                             inputsArePositive({use.offset, use.size, access.offset}))) {
        doubts.addUnlessFalse(clash);
      } else if (access.isVolatile) {
        return exempt(Exemption::Signalling);
      } else if (use.isSystemWide) {
        doubts.add(exempt(Exemption::Signalling, use.site));
      } else {
        // When such a copy returns is up to the driver.
        const bool isPageableCopy = !isCudaMemory(space) && use.site == 0;
        if (const Access *first = earlierUseOf(*work->event, access, isPageableCopy))
          return exempt(Exemption::SameCause, first->site);
        firstUses.push_back({&access, streamOf(*work->event), isPageableCopy});
        return Violated<HostHazard>{
            {work->event, use, isPageableCopy},
            {Harm::Fault, isPageableCopy ? Ground::OutOfSight : groundOfPath(unfinished)}};
      }
    }
  }
  return doubts;
}

Verdict<UnfinishedRecord> Hazards::decideEventTime(const StreamOp &reading) {
  Doubts doubts(walk);
  if (!walk.isComplete)
    return doubts;
  if (ordering.isCaptured(reading))
    return doubts.add(Reason::Unmodelled, "a stream is being captured");
  if (isNeverRecorded(trace, walk, reading.event) &&
      solver.isPossible(ifCallsSucceed(reading.condition)))
    return Violated<UnfinishedRecord>{{}, {Harm::Fault, groundOfPath(reading.condition)}};
  for (const QueuedWork *work : ordering.recordsBefore(reading, doubts)) {
    const Term unfinished = unfinishedAt(*work, reading, doubts);
    if (solver.isPossible(unfinished))
      return Violated<UnfinishedRecord>{{&std::get<StreamOp>(*work->event)},
                                        {Harm::Fault, groundOfPath(unfinished)}};
    doubts.addUnlessFalse(unfinished);
  }
  return doubts;
}

Verdict<HostHazard> Hazards::decidePoolRelease(const Release &release) {
  Doubts doubts(walk);
  if (!walk.isComplete || release.isDoubtful)
    return doubts.add(Reason::Opaque, "which buffer the pointer goes to is not fixed");
  for (const QueuedWork *work : ordering.workOn(release.object, release, {}, doubts)) {
    const Term unfinished = ifCallsSucceed(unfinishedAt(*work, release, doubts));
    if (std::holds_alternative<StreamOp>(*work->event))
      continue;
    const Footprint &footprint = uses.of(*work->event, release.object, false);
    for (const Use &use : footprint.uses)
      if (solver.isPossible(unfinished && use.condition))
        return Violated<HostHazard>{{work->event, use}, {Harm::Fault, groundOfPath(unfinished)}};
    doubts.addUnlessFalse(unfinished);
  }
  return doubts;
}

std::optional<Violated<StreamHazard>> Hazards::compare(const QueuedWork &earlier,
                                                       const AnyEvent &later, ObjectId object,
                                                       Doubts &doubts) {
  const Event &event = baseOf(later);
  const Footprint &firsts = uses.of(*earlier.event, object, false);
  const Footprint &seconds = uses.of(
      later, object, !firsts.omission && llvm::none_of(firsts.uses, std::mem_fn(&Use::writes)));
  const bool mayMeet = !seconds.uses.empty() && firsts.mayMeet(seconds.bytes);
  if (!mayMeet && !firsts.omission && !seconds.omission)
    return std::nullopt;
  const Term unfinished = unfinishedAt(earlier, event, doubts);
  if (unfinished.isFalse())
    return std::nullopt;
  if (together(earlier.condition, event.condition).isFalse() ||
      !llvm::is_contained(objectsOf(*earlier.event), object)) {
    doubts.add(Reason::Opaque, "the two may be meant to exclude each other");
    return std::nullopt;
  }
  doubts.add(firsts.omission).add(seconds.omission);

  const bool isEarlyStart = !overlapped.empty() && &earlier == &overlapped.back();
  unsigned questions = 0;
  for (const auto &[first, second] : conflictsOf(firsts, seconds)) {
    // A kernel that never lets the next one start has made its reads by then.
    if (isEarlyStart &&
        (!second->isEarly || (!first->writes && !letsNextStart(trace, *earlier.event))))
      continue;
    const Term clash =
        first->condition && second->condition && meet(second->offset, second->size, *first);
    doubts.addUnlessFalse(clash);
    const Term trusted =
        trustedPartOf(clash, *first, *second, isContiguous(*earlier.event) && isContiguous(later));
    const Term goal =
        trusted.isFalse() ? trusted : (withoutStatuses(unfinished) && withoutStatuses(trusted));
    if (goal.isFalse() || fruitless.contains(goal))
      continue;
    const bool isOpen = llvm::any_of(
        std::array{first->offset, first->size, second->offset, second->size},
        [](Term term) { return term.has(trait::input | trait::opaque | trait::iteration); });
    const unsigned mostRepeats = isOpen ? mostOpenRepeats : mostFixedRepeats;
    if (++questions > mostQuestionsPerPair) {
      doubts.add(Reason::Cap, llvm::formatv("only {0} pairs of two launches' accesses are compared",
                                            mostQuestionsPerPair)
                                  .str());
      break;
    }
    if (questions == 1 &&
        ++repeats[{baseOf(*earlier.event).site, event.site, isOpen}] > mostRepeats) {
      doubts.add(Reason::Cap,
                 llvm::formatv("two calls are compared only {0} times", mostRepeats).str());
      break;
    }
    if (!solver.isPossible(goal)) {
      fruitless.insert(goal);
    } else if (first->isSystemWide || second->isSystemWide) {
      doubts.add(exempt(Exemption::Signalling));
      break;
    } else {
      // Whether a staged copy has arrived is up to the driver.
      return Violated<StreamHazard>{
          {&earlier, object, *first, *second, isEarlyStart},
          {Harm::Fault, earlier.isStaged ? Ground::OutOfSight : groundOfPath(unfinished)}};
    }
  }
  return std::nullopt;
}

/// The kernel just before it in its stream, if nothing that may wait lies between.
const QueuedWork *Hazards::overlappedBy(const Launch &launch) {
  for (const AnyEvent &event :
       llvm::reverse(llvm::ArrayRef(walk.events).take_front(launch.order))) {
    const auto *before = std::get_if<Launch>(&event);
    const auto *operation = std::get_if<StreamOp>(&event);
    if (before != nullptr && before->stream == launch.stream)
      return &overlapped.emplace_back(QueuedWork{.event = &event,
                                                 .condition = before->condition,
                                                 .stream = before->stream,
                                                 .isSurelyDone = trace.terms.boolean(false)});
    if (std::holds_alternative<Unseen>(event) ||
        (before == nullptr && workOf(event) != nullptr &&
         (operation == nullptr || operation->kind != StreamOp::FetchStream)))
      break;
  }
  return nullptr;
}

Verdict<StreamHazard> Hazards::decideWork(const AnyEvent &work) {
  Doubts doubts(walk);
  if (!walk.isComplete)
    return doubts;
  const Event &event = baseOf(work);
  const Term stream = streamOf(work);
  if (const auto *launch = std::get_if<Launch>(&work); launch != nullptr && launch->startsEarly)
    if (const QueuedWork *before = overlappedBy(*launch))
      for (const ObjectId object : objectsOf(work))
        if (auto hazard = compare(*before, work, object, doubts))
          return *hazard;
  if (!isKnownStream(trace, stream))
    return doubts.add(Reason::Opaque, "its stream comes from out of sight, and may be any other");
  if (ordering.isCaptured(*workOf(work)))
    return doubts.add(Reason::Unmodelled, "work inside a graph is not compared");

  if (const auto *copy = std::get_if<Copy>(&work); copy != nullptr && copy->ordersDevices)
    return doubts.add(Reason::Unmodelled, "a copy between devices comes after the work of both");

  std::optional<Violated<StreamHazard>> worst;
  const auto rankOf = [](const QueuedWork &one) { return std::pair(!one.isStaged, one.number); };
  const std::vector<ObjectId> objects = objectsOf(work);
  for (const ObjectId object : objects) {
    if (trace.objects[object].isOpaque) {
      doubts.add(Reason::Opaque, "a pointer that it is given may be to any buffer");
      continue;
    }
    for (const QueuedWork *earlier : ordering.workOn(object, event, stream, doubts)) {
      if (!isKnownStream(trace, earlier->stream))
        doubts.add(Reason::Opaque,
                   "an earlier stream comes from out of sight, and may be this one");
      else if (!worst || rankOf(*earlier) > rankOf(*worst->witness.earlier))
        if (auto hazard = compare(*earlier, work, object, doubts))
          worst = hazard;
    }
  }
  if (worst)
    return *worst;
  for (const Term pointer : pointersOf(work))
    for (const Target &target : targetsOf(pointer))
      if (!llvm::is_contained(objects, target.object) && !excludes(event.condition, target.guard))
        doubts.add(Reason::Opaque, "which buffer it is given is not fixed");
  if (const auto *launch = std::get_if<Launch>(&work)) {
    const Uses::Reach &reach = uses.reachOf(*launch);
    if (!reach.globals.empty())
      doubts.add(Reason::Unmodelled, "the global variables that a kernel names are not compared");
    if (doubts.isEmpty())
      doubts.add(reach.blindSpot);
  }
  return doubts;
}

} // namespace warplint
