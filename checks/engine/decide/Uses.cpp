#include "engine/decide/Uses.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Copies.h"
#include "engine/decide/Doubts.h"
#include "engine/decide/Launches.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

constexpr size_t mostKernelAccesses = 16;

void addUses(Footprint &footprint, Term pointer, ObjectId object, Term size, bool writes) {
  for (const Target &target : targetsOf(pointer))
    if (target.object == object)
      footprint.uses.push_back({.condition = target.guard,
                                .offset = target.offset,
                                .size = size,
                                .writes = writes,
                                .firstOffset = target.offset});
}

Use useOf(BoundLaunch &bound, const Access &access, const Target &target) {
  Substitution first;
  for (const Term index : variablesOf(target.offset, trait::anyThread | trait::anyBlock))
    first.replace(index, index.like(0));
  for (const Term iteration : variablesOf(access.offset, trait::iteration))
    first.replace(iteration, iteration.like(0));
  const Term reached = forSome(access.condition, [](Term atom) { return atom.has(trait::opaque); });
  return {bound.domain && bound(reached) && target.guard,
          target.offset,
          bound(access.size),
          access.writes(),
          access.site,
          access.kind == Access::Atomic,
          access.isSystemWide || access.isVolatile,
          first(target.offset)};
}

/// The kernel's objects that stand for one of the host's.
llvm::SmallDenseSet<ObjectId> namesOf(const Trace &trace, const Launch &launch,
                                      llvm::ArrayRef<ObjectId> globals, ObjectId object) {
  llvm::SmallDenseSet<ObjectId> names;
  for (const Binding &binding : launch.bindings)
    if (binding.parameter.is(Op::Pointer) &&
        llvm::any_of(targetsOf(binding.argument),
                     [&](const Target &target) { return target.object == object; }))
      names.insert(binding.parameter.object());
  // Each walk has its own object for a `__managed__` variable.
  for (const ObjectId global : globals)
    if (trace.objects[global].site == trace.objects[object].site)
      names.insert(global);
  return names;
}

/// The order of the first event that may wait for the grid before.
uint32_t firstGridWaitOf(const Walk &kernel) {
  // Some threads may wait for the grid, and others for them, in a branch that is written earlier.
  const bool isPassedOn = llvm::any_of(kernel.all<GridOrder>(), [](const GridOrder &order) {
    return order.waits && order.condition.has(trait::varying);
  });
  const auto found = std::ranges::find_if(kernel.events, [&](const AnyEvent &event) {
    if (isPassedOn && mayOrderBlock(event) && baseOf(event).condition.has(trait::varying))
      return true;
    const auto *order = std::get_if<GridOrder>(&event);
    const auto *barrier = std::get_if<Barrier>(&event);
    return (order != nullptr && order->waits) || std::holds_alternative<Unseen>(event) ||
           (barrier != nullptr && barrier->scope == Barrier::Unknown);
  });
  return static_cast<uint32_t>(found - kernel.events.begin());
}

void addKernelUses(Footprint &footprint, const Trace &trace, const Launch &launch,
                   const llvm::SmallDenseSet<ObjectId> &names, ObjectId object, bool onlyWrites) {
  const Walk &kernel = *trace.kernelOf(launch);
  BoundLaunch bound(trace, launch, kernel);
  std::map<std::tuple<SiteId, ObjectId, bool>, const Access *> seen;
  const uint32_t firstWait = launch.startsEarly ? firstGridWaitOf(kernel) : 0;
  for (const Access &access : kernel.all<Access>()) {
    if (!names.contains(access.object) || (onlyWrites && !access.writes()))
      continue;
    if (!access.size.exists()) {
      footprint.omission = {Reason::Opaque, "an access of the kernel has no known extent",
                            access.site};
      continue;
    }
    const auto [entry, isNew] =
        seen.try_emplace({access.site, access.object, access.writes()}, &access);
    if (!isNew) {
      if (entry->second->offset != access.offset || entry->second->condition != access.condition)
        footprint.omission = {Reason::Sample,
                              "of an access that the kernel repeats, only the first is compared",
                              access.site};
      continue;
    }
    if (footprint.uses.size() >= mostKernelAccesses) {
      footprint.omission = {
          Reason::Cap,
          llvm::formatv("only a kernel's first {0} accesses to a buffer are compared",
                        mostKernelAccesses),
          access.site};
      return;
    }
    for (const Target &target : bound.targetsOf(access))
      if (target.object == object || target.object == access.object)
        footprint.uses.emplace_back(useOf(bound, access, target)).isEarly =
            access.order < firstWait;
  }
}

void addLibraryUses(Footprint &footprint, const LibraryWork &work, ObjectId object,
                    bool onlyWrites) {
  for (const LibraryWork::Operand &operand : work.operands) {
    const bool isKnown = operand.reads || operand.writes;
    if (onlyWrites && isKnown && !operand.writes)
      continue;
    const size_t before = footprint.uses.size();
    if (isKnown || !onlyWrites)
      addUses(footprint, operand.pointer, object,
              operand.bytes.exists() ? operand.bytes : work.condition.pool().constant(1),
              operand.writes);
    if (!isKnown || (footprint.uses.size() > before &&
                     (!operand.bytes.exists() || operand.bytes != operand.span)))
      footprint.omission = {Reason::Unmodelled, "not all that the library touches is known"};
  }
  if (work.isPartial)
    footprint.omission = {Reason::Opaque, "the work may touch other memory too"};
}

const StreamOp *poolOperationOf(const AnyEvent &event) {
  const auto *operation = std::get_if<StreamOp>(&event);
  return operation != nullptr &&
                 (operation->kind == StreamOp::Free || operation->kind == StreamOp::Allocate)
             ? operation
             : nullptr;
}

} // namespace

Range bytesAt(Term offset, Term size) {
  return {offset->range.low, offset->range.high + size->range.high - 1};
}

llvm::SmallVector<Term> pointersOf(const AnyEvent &work) {
  llvm::SmallVector<Term> pointers;
  if (const auto *copy = std::get_if<Copy>(&work))
    pointers = {copy->destination, copy->source};
  else if (const StreamOp *operation = poolOperationOf(work))
    pointers = {operation->event};
  else if (const auto *library = std::get_if<LibraryWork>(&work))
    for (const LibraryWork::Operand &operand : library->operands)
      pointers.push_back(operand.pointer);
  else if (const auto *launch = std::get_if<Launch>(&work))
    for (const Binding &binding : launch->bindings)
      pointers.push_back(binding.argument);
  llvm::erase(pointers, Term());
  return pointers;
}

Term streamOf(const AnyEvent &work) {
  const Work *queued =
      std::holds_alternative<StreamOp>(work) ? poolOperationOf(work) : workOf(work);
  return queued != nullptr ? queued->stream : Term();
}

std::vector<ObjectId> objectsOf(const AnyEvent &work) {
  std::vector<ObjectId> objects;
  for (const Term pointer : pointersOf(work))
    for (const Target &target : certainTargets(pointer, baseOf(work).condition))
      if (!llvm::is_contained(objects, target.object))
        objects.push_back(target.object);
  return objects;
}

std::string describeWork(const AnyEvent &work) {
  if (const auto *launch = std::get_if<Launch>(&work))
    return "kernel '" + launch->kernel + "'";
  if (const auto *copy = std::get_if<Copy>(&work))
    return "'" + copy->function + "'";
  if (const auto *library = std::get_if<LibraryWork>(&work))
    return library->isCallback ? "the callback" : "'" + library->function + "'";
  const auto &operation = std::get<StreamOp>(work);
  if (poolOperationOf(work) == nullptr)
    return "'" + operation.function + "'";
  return operation.kind == StreamOp::Free ? "a stream-ordered free" : "a stream-ordered allocation";
}

const Uses::Reach &Uses::reachOf(const Launch &launch) {
  const Walk *kernel = trace.kernelOf(launch);
  const auto [entry, isNew] = reaches.try_emplace(kernel);
  Reach &reach = entry->second;
  if (!isNew)
    return reach;
  if (kernel == nullptr) {
    reach.blindSpot = {Reason::Opaque, "the kernel's body was not walked"};
    return reach;
  }
  reach.blindSpot = gapOf(*kernel);
  llvm::SmallDenseSet<ObjectId, 16> seen;
  for (const Binding &binding : launch.bindings)
    if (binding.parameter.is(Op::Pointer))
      seen.insert(binding.parameter.object());
  for (const AnyEvent &event : kernel->events) {
    const auto *barrier = std::get_if<Barrier>(&event);
    if (!reach.blindSpot && (std::holds_alternative<Unseen>(event) ||
                             (barrier != nullptr && barrier->scope == Barrier::Unknown)))
      reach.blindSpot = {Reason::Opaque, "the kernel runs code that is out of sight",
                         baseOf(event).site};
    const auto *access = std::get_if<Access>(&event);
    if (access == nullptr || !seen.insert(access->object).second)
      continue;
    const Object &object = trace.objects[access->object];
    const bool mayBeHosts = object.space == Space::Device || object.space == Space::Managed;
    if (mayBeHosts && object.site != 0)
      reach.globals.push_back(access->object);
    else if (!reach.blindSpot && (mayBeHosts || object.space == Space::Unknown))
      reach.blindSpot = {Reason::Opaque, "the kernel follows a pointer that it loads or computes",
                         access->site};
  }
  return reach;
}

const AnyEvent &Uses::firstLike(const AnyEvent &work) {
  const auto *launch = std::get_if<Launch>(&work);
  if (launch == nullptr || !launch->instance)
    return work;
  const AnyEvent *&first = firstLaunches[&work];
  if (first != nullptr)
    return *first;
  // Launches on two streams may be compared with each other, so each needs its own threads.
  std::vector<uint32_t> terms{static_cast<uint32_t>(*launch->instance), launch->stream->id,
                              happens(*launch)->id, launch->startsEarly ? launch->order + 1 : 0};
  for (const Term extent : llvm::concat<const Term>(launch->grid, launch->block))
    terms.push_back(extent->id);
  for (const Binding &binding : launch->bindings)
    terms.push_back(binding.argument->id);
  first = launchesByTerms.try_emplace(std::move(terms), &work).first->second;
  return *first;
}

const Footprint &Uses::of(const AnyEvent &work, ObjectId object, bool onlyWrites) {
  const auto [entry, isNew] = footprints.try_emplace({&firstLike(work), object, onlyWrites});
  Footprint &footprint = entry->second;
  if (!isNew)
    return footprint;
  if (const auto *launch = std::get_if<Launch>(&work)) {
    const Reach &reach = reachOf(*launch);
    footprint.omission = reach.blindSpot;
    const auto names = namesOf(trace, *launch, reach.globals, object);
    if (!names.empty() && trace.kernelOf(*launch) != nullptr)
      addKernelUses(footprint, trace, *launch, names, object, onlyWrites);
  } else if (const auto *copy = std::get_if<Copy>(&work)) {
    addUses(footprint, copy->destination, object, copy->destinationBytes, true);
    // Pageable memory is staged before the call returns.
    if (!onlyWrites && copy->source.exists() && isCudaMemory(trace.objects[object].space))
      addUses(footprint, copy->source, object, copy->sourceBytes, false);
    if (isVolume(*copy))
      footprint.omission = {Reason::Unmodelled, "only the first row of a 3-D copy is followed"};
  } else if (const auto *library = std::get_if<LibraryWork>(&work)) {
    addLibraryUses(footprint, *library, object, onlyWrites);
  } else if (const Term size = trace.objects[object].size; size.exists()) {
    for (const Term pointer : pointersOf(work))
      addUses(footprint, pointer, object, size, true);
  } else {
    footprint.omission = {Reason::Opaque, "the size of the buffer that is freed is out of sight"};
  }
  for (const auto &[index, use] : llvm::enumerate(footprint.uses)) {
    const Range own = bytesAt(use.offset, use.size);
    footprint.bytes = index == 0 ? own
                                 : Range{std::min(own.low, footprint.bytes.low),
                                         std::max(own.high, footprint.bytes.high)};
  }
  return footprint;
}

} // namespace warplint
