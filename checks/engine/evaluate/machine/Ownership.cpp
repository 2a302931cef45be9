// Who can still reach an allocation: the part of the machine behind escapes and leaks.
#include "engine/evaluate/machine/Machine.h"

#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Pointers.h"

namespace warplint {

Machine::Allocation *Machine::allocationOf(ObjectId object) {
  const auto found = std::ranges::lower_bound(allocations, object, {}, &Allocation::object);
  return found != allocations.end() && found->object == object ? &*found : nullptr;
}

void Machine::noteAllocation(ObjectId object) {
  if (muted == 0 && !state.isDead())
    allocations.push_back({object, state.path && terms.isPresent(object)});
}

void Machine::noteRelease(ObjectId object, Term guard) {
  if (Allocation *allocation = allocationOf(object); allocation != nullptr && muted == 0)
    allocation->isHeld = allocation->isHeld && !(state.path && guard);
}

Term Machine::allocateOnHeap(Term bytes, SiteId site, std::string_view allocator,
                             std::string_view releasedBy) {
  Object object;
  object.space = Space::Heap;
  object.site = site;
  object.size = bytes;
  Allocate event;
  event.allocator = allocator;
  event.releasedBy = releasedBy;
  event.object = memory.create(object, Lifetime::Dynamic, trait::data,
                               unknown(boolType, trait::data | trait::ticket));
  record(event, site);
  noteAllocation(event.object);
  return terms.pointer(event.object);
}

void Machine::release(const Target &target, std::string function, SiteId site, Space space) {
  Release event;
  event.space = space;
  event.object = target.object;
  event.offset = target.offset;
  event.function = std::move(function);
  record(std::move(event), site, target.guard);
  noteRelease(target.object, target.guard);
}

void Machine::noteOverwrite(const Place &place, Term value) {
  if (!place.address.is(Op::Pointer) || !place.address[0].is(Op::Constant) || place.site == 0)
    return;
  const Contents *contents = state.find(place.address.object());
  const auto offset = static_cast<int64_t>(place.address[0]->value);
  if (contents == nullptr || contents->overlapping(offset, offset + 1).empty())
    return;
  const Term old = contents->overlapping(offset, offset + 1).front().value;
  for (const Target &target : targetsOf(old)) {
    const Allocation *allocation = allocationOf(target.object);
    if (allocation == nullptr || llvm::is_contained(objectsIn(value), target.object))
      continue;
    Overwrite event;
    event.object = target.object;
    record(event, place.site, target.guard && allocation->isHeld);
  }
}

/// A number read from an unknown place may be a pointer hidden there, as a CUdeviceptr is.
Term Machine::asPossiblePointer(Term value) {
  return value.is(Op::Load) && memory.mayHidePointer(value) ? memory.asPointer(value) : value;
}

void Machine::addTargets(Reach &reach, Term value, Term guard) {
  const auto add = [&](ObjectId object, Term condition) {
    const auto [entry, isNew] = reach.try_emplace(object, condition);
    if (!isNew)
      entry->second = entry->second || condition;
  };
  value = asPossiblePointer(value);
  if (value.isAddress()) {
    for (const Target &target : targetsOf(value))
      add(target.object, guard && target.guard);
  } else {
    for (const ObjectId object : objectsIn(value))
      add(object, guard);
  }
}

void Machine::extendReach(Reach &reach) {
  llvm::DenseMap<ObjectId, Term> followed;
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t index = 0; index < reach.size(); ++index) {
      const auto [object, condition] = *(reach.begin() + static_cast<ptrdiff_t>(index));
      if (std::exchange(followed[object], condition) == condition)
        continue;
      grew = true;
      if (const Contents *contents = memory.contentsOf(state, object))
        for (const Cell &cell : contents->cells)
          if (!cell.isFill)
            addTargets(reach, cell.value, condition);
      llvm::SmallVector<ObjectId> unplaced = memory.aliasesOf(object);
      llvm::append_range(unplaced, memory.region(object).hidden);
      for (const ObjectId held : unplaced)
        addTargets(reach, terms.pointer(held), condition);
    }
  }
}

Machine::Objects Machine::reachableFrom(Objects objects) {
  for (size_t index = 0; index < objects.size(); ++index) {
    const ObjectId object = objects[index];
    if (const Contents *contents = memory.contentsOf(state, object))
      for (const Cell &cell : contents->cells)
        if (!cell.isFill)
          objects.insert_range(objectsIn(asPossiblePointer(cell.value)));
    objects.insert_range(memory.region(object).hidden);
    objects.insert_range(memory.aliasesOf(object));
  }
  memory.objectsVisited += objects.size();
  return objects;
}

Machine::Objects Machine::reachableFrom(Term value) {
  Objects start;
  start.insert_range(objectsIn(asPossiblePointer(value)));
  return reachableFrom(std::move(start));
}

void Machine::handOver(const Objects &objects, SiteId site) {
  for (const ObjectId object : objects) {
    exposed.insert(object);
    memory.allowAliases(object);
    noteFilled(object);
    const Allocation *allocation = allocationOf(object);
    trace.objects[object].isHandedOn |= !onlyLends;
    const bool isHeld = allocation != nullptr && !excludes(allocation->isHeld, state.path);
    if (isHeld || trace.objects[object].space == Space::Shared) {
      Escape event;
      event.object = object;
      record(event, site);
      noteRelease(object, terms.boolean(true));
    }
    if (const Contents *contents = state.find(object))
      for (const Cell &cell : contents->cells)
        use(cell.value);
  }
}

void Machine::escape(Term value, SiteId site) { handOver(reachableFrom(value), site); }

void Machine::noteFilled(ObjectId object) {
  uint32_t &first = trace.objects[object].firstFilled;
  first = std::min(first, static_cast<uint32_t>(current->events.size()));
}

void Machine::noteReachableFilled(Term value) {
  for (const ObjectId object : reachableFrom(value))
    noteFilled(object);
}

void Machine::noteQueued(Term pointer) {
  for (const ObjectId object : objectsIn(pointer))
    memory.region(object).isQueued = true;
}

void Machine::expire(Term pointer, SiteId site, Term guard) {
  for (const Target &target : targetsOf(pointer)) {
    if (!memory.region(target.object).isQueued)
      continue;
    Expire event;
    event.object = target.object;
    record(event, site, guard.exists() ? (guard && target.guard) : target.guard);
  }
}

void Machine::forgetReachable(Term value) {
  for (const ObjectId object : reachableFrom(value))
    if (trace.objects[object].space < Space::Stream)
      forget(terms.pointer(object, beforeAnyObject));
}

void Machine::forgetPointees(Term address) {
  llvm::SmallVector<Term> pointers;
  for (const Target &target : targetsOf(address))
    if (const Contents *contents = memory.contentsOf(state, target.object))
      for (const Cell &cell : contents->cells)
        if (cell.value.has(trait::address))
          pointers.push_back(cell.value);
  for (const Term pointer : pointers)
    forgetReachable(pointer);
}

void Machine::lend(Term value) {
  for (const ObjectId object : reachableFrom(value))
    memory.allowAliases(object);
}

Machine::Objects Machine::exposedObjects() const {
  Objects objects;
  for (const auto &[object, contents] : state.entries()) {
    const bool isForgotten = contents->cells.size() == 1 && contents->cells.front().isFill &&
                             contents->cells.front().value.has(trait::unknown);
    if (!isForgotten && (exposed.contains(object) || trace.objects[object].isOpaque))
      objects.insert(object);
  }
  return objects;
}

void Machine::forgetExposed() {
  for (const ObjectId object : reachableFrom(exposedObjects()))
    if (memory.contentsOf(state, object) != nullptr)
      memory.forget(state, object);
}

void Machine::runUnseenCode(SiteId site) {
  Objects changed = exposedObjects();
  changed.insert_range(globals);
  const Objects reached = reachableFrom(changed);
  handOver(reached, site);
  for (const ObjectId object : reached)
    if (changed.contains(object) || memory.contentsOf(state, object) != nullptr)
      memory.forget(state, object);
  hasRunUnseenCode = true;
  runtime.forget();
  Unseen event;
  event.isUserCode = true;
  record(event, site);
}

void Machine::findLost(size_t first, Lose::Way way, SiteId site, Term guard) {
  if (muted > 0 || state.isDead())
    return;
  const Term here = guard.exists() ? (state.path && guard) : state.path;
  const auto candidates = llvm::MutableArrayRef(allocations).drop_front(first);
  if (llvm::all_of(candidates, [&](const Allocation &one) { return excludes(one.isHeld, here); }))
    return;
  Reach reach;
  for (const State::Entry &entry : state.entries()) {
    const Lifetime lifetime = memory.region(entry.first).lifetime;
    const bool isOnStack = lifetime == Lifetime::Automatic && way != Lose::ProgramExit;
    if (isOnStack || lifetime == Lifetime::Static || exposed.contains(entry.first))
      reach.try_emplace(entry.first, terms.boolean(true));
  }
  if (way != Lose::ProgramExit)
    for (const Term address : borrowed)
      addTargets(reach, address, terms.boolean(true));
  extendReach(reach);
  memory.objectsVisited += reach.size();
  for (Allocation &allocation : candidates) {
    Term kept = reach.lookup(allocation.object);
    // An opaque choice between joined paths may be one that no run makes.
    if (kept.exists())
      kept = forSome(kept, [](Term atom) { return atom.has(trait::unknown); });
    const Term lost = kept.exists() ? (here && !kept) : here;
    if (excludes(lost, allocation.isHeld))
      continue;
    Lose event;
    event.object = allocation.object;
    event.way = way;
    record(event, site, lost);
    allocation.isHeld = allocation.isHeld && !lost;
  }
}

} // namespace warplint
