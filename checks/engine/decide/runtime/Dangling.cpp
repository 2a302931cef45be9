#include "engine/decide/runtime/Dangling.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"
#include "engine/decide/Ordering.h"

namespace warplint {
namespace {

class Dangling {
public:
  Dangling(const Trace &trace, const Walk &walk, Solver &solver)
      : trace(trace), walk(walk), solver(solver), uses(trace), ordering(trace, walk, uses),
        graphLaunches(graphLaunchesOf(trace, walk)) {}

  Answers<DanglingUse> decide() {
    for (const AnyEvent &event : walk.events) {
      const auto *operation = std::get_if<StreamOp>(&event);
      if (const auto *made = std::get_if<Allocate>(&event))
        askAllocation(event, *made);
      else if (const auto *release = std::get_if<Release>(&event))
        askUnset(event, release->object, release->isDoubtful);
      else if (const auto *end = std::get_if<Expire>(&event))
        askEnd(*end);
      else if (operation != nullptr && operation->kind == StreamOp::LaunchGraph)
        askGraph(*operation);
      else if (operation == nullptr && workOf(event) != nullptr)
        askWork(event);
    }
    return std::move(answers);
  }

private:
  bool isReached(Term condition) {
    return solver.isPossible(inFirstIteration(ifCallsSucceed(condition)));
  }

  /// Where a kernel follows the pointer, or zero for other work. Nothing if it may not.
  std::optional<SiteId> useOf(const AnyEvent &work, ObjectId object) {
    if (!std::holds_alternative<Launch>(work))
      return 0;
    for (const Use &use : uses.of(work, object, false).uses)
      if (solver.isPossible(use.condition))
        return use.site;
    return std::nullopt;
  }

  void askUnset(const AnyEvent &event, ObjectId object, bool isDoubtful = false) {
    const Object &unset = trace.objects[object];
    const Event &base = baseOf(event);
    if (!unset.isUnset || isDoubtful ||
        trace.objects[unset.foundAt.object()].firstAliased <= base.order ||
        reported.contains(object) || !isReached(base.condition))
      return;
    const std::optional<SiteId> use = useOf(event, object);
    if (!use)
      return addQuiet(answers, base.site, Reason{Reason::Opaque, "the kernel may not follow it"});
    reported.insert(object);
    // Code that is not followed may have told that the pointer is none of its own.
    const bool mayBeTested = withoutStatuses(base.condition).has(trait::unknown);
    addViolation(answers, base.site,
                 {.event = &event, .object = unset.foundAt.object(), .inKernel = *use},
                 {Harm::Fault, mayBeTested ? Ground::OutOfSight : groundOfPath(base.condition)});
  }

  void askAllocation(const AnyEvent &event, const Allocate &made) {
    if (made.keptAt.exists())
      askUnset(event, made.keptAt.object());
    else if (made.isKeptNowhere && walk.kind != Walk::Lifecycle && isReached(made.condition))
      hasNullFault = addNull(event, {}, 0);
  }

  bool addNull(const AnyEvent &event, std::string_view parameter, SiteId inKernel) {
    const Event &base = baseOf(event);
    addViolation(
        answers, base.site,
        {.kind = DanglingUse::Null, .event = &event, .parameter = parameter, .inKernel = inKernel},
        {Harm::Fault, groundOfPath(base.condition)});
    return true;
  }

  /// Only the first is told, as later ones are mostly of the same pointer. A made-up caller may
  /// leave out the method that allocates.
  void askNull(const AnyEvent &event) {
    if (hasNullFault || walk.kind == Walk::Lifecycle)
      return;
    if (const auto *copy = std::get_if<Copy>(&event)) {
      const bool isNull =
          copy->destination.equals(0) || (copy->source.exists() && copy->source.equals(0));
      if (isNull && copy->isContiguous && !copy->destinationBytes.has(trait::opaque) &&
          (walk.kind == Walk::Main || isFixed(copy->destinationBytes).isTrue()) &&
          !withoutStatuses(copy->condition).has(trait::input | trait::opaque) &&
          isReached(copy->condition && !less(copy->destinationBytes, 1)))
        hasNullFault = addNull(event, {}, 0);
      return;
    }
    const auto *launch = std::get_if<Launch>(&event);
    const Walk *kernel = launch != nullptr ? trace.kernelOf(*launch) : nullptr;
    if (kernel == nullptr || kernel->nullAccesses.empty())
      return;
    llvm::SmallVector<std::string_view> nulls;
    for (const Binding &binding : launch->bindings)
      if (binding.argument->type == pointerType && binding.argument.equals(0))
        nulls.push_back(binding.name);
    BoundLaunch bound(trace, *launch, *kernel);
    for (const Event &access : kernel->nullAccesses)
      if (!nulls.empty() && !hasNullFault && !launch->condition.has(trait::opaque) &&
          (walk.kind == Walk::Main || !launch->condition.has(trait::input)) &&
          isReached(bound.domain && whateverTheFlags(bound(access.condition), launch->condition)))
        hasNullFault = addNull(event, nulls.size() == 1 ? nulls.front() : "", access.site);
  }

  void askWork(const AnyEvent &event) {
    askNull(event);
    const Event &base = baseOf(event);
    for (const ObjectId object : objectsOf(event)) {
      askUnset(event, object);
      for (const Expire *end : ends.lookup(object)) {
        // That it is no other name for its source is the caller's choice.
        const Term both = end->condition && base.condition;
        if (!trace.objects[object].isTensor || both.has(trait::unknown) || !isReached(both) ||
            reported.contains(object))
          continue;
        const std::optional<SiteId> use = useOf(event, object);
        if (!use)
          continue;
        reported.insert(object);
        addViolation(answers, base.site,
                     {DanglingUse::EndedBefore, &event, object, end, nullptr, {}, *use},
                     {Harm::Risk, Ground::Input});
      }
    }
  }

  /// PyTorch's allocator reuses memory only in the order of its stream, and a copy stages pageable
  /// memory before it returns.
  void askEnd(const Expire &end) {
    ends[end.object].push_back(&end);
    const Object &object = trace.objects[end.object];
    if (object.isTensor || !walk.isComplete)
      return;
    Doubts doubts(walk);
    for (const QueuedWork *work : ordering.workOn(end.object, end, {}, doubts)) {
      const auto *library = std::get_if<LibraryWork>(work->event);
      const bool isCallback = library != nullptr && library->isCallback;
      if ((!isCallback && !object.isRegistered) || (isCallback && isPolled(end, *library)))
        continue;
      const Term unfinished = work->isUnfinishedAt(end);
      if (!isReached(unfinished) || !useOf(*work->event, end.object))
        continue;
      return addViolation(answers, baseOf(*work->event).site,
                          {DanglingUse::EndsMeanwhile, work->event, end.object, &end},
                          {Harm::Risk, groundOfPath(unfinished)});
    }
  }

  /// The host looks at the callback's data, and so may wait for it.
  bool isPolled(const Expire &end, const LibraryWork &callback) const {
    return llvm::any_of(
        llvm::ArrayRef(walk.events).slice(callback.order, end.order - callback.order),
        [&](const AnyEvent &event) {
          const auto *access = std::get_if<Access>(&event);
          return access != nullptr && access->object == end.object && !access->writes();
        });
  }

  void askGraph(const StreamOp &launch) {
    for (const AnyEvent *work : graphLaunches.lookup(&launch)) {
      for (const ObjectId object : objectsOf(*work)) {
        for (const Expire *end : ends.lookup(object)) {
          // What PyTorch allocates during a capture lives as long as the graph.
          if (trace.objects[object].isTensor || reported.contains(object) ||
              !isReached(together(end->condition, launch.condition) && baseOf(*work).condition))
            continue;
          reported.insert(object);
          addViolation(answers, baseOf(*work).site,
                       {DanglingUse::EndedForGraph, work, object, end, &launch},
                       {Harm::Fault, groundOfPath(launch.condition)});
        }
      }
    }
  }

  const Trace &trace;
  const Walk &walk;
  Solver &solver;
  Uses uses;
  Ordering ordering;
  llvm::DenseMap<const StreamOp *, std::vector<const AnyEvent *>> graphLaunches;
  llvm::DenseMap<ObjectId, llvm::SmallVector<const Expire *, 1>> ends;
  /// One pointer is one fault, however many uses follow.
  llvm::DenseSet<ObjectId> reported;
  bool hasNullFault = false;
  Answers<DanglingUse> answers;
};

} // namespace

Answers<DanglingUse> decideDangling(const Trace &trace, const Walk &walk, Solver &solver) {
  return Dangling(trace, walk, solver).decide();
}

} // namespace warplint
