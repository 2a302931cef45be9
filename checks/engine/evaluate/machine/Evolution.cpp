// Finds what a loop carries. ClosedForms.cpp says how each of those evolves.
#include "engine/evaluate/machine/Evolution.h"

#include "engine/symbolic/Polynomial.h"

namespace warplint {
namespace {

/// How far `moved` lies from `initial`; no term if it may point into another object.
Term distanceOf(Term moved, Term initial) {
  const auto from = targetsOf(initial);
  const auto to = targetsOf(moved);
  if (from.empty() || from.size() != to.size())
    return {};
  Term distance;
  for (const Target &old : from) {
    const auto *now =
        llvm::find_if(to, [&](const Target &one) { return one.object == old.object; });
    if (now == to.end() || now->guard != old.guard)
      return {};
    const Term own =
        (Polynomial(now->offset, offsetType.bits) - Polynomial(old.offset, offsetType.bits))
            .toTerm();
    if (distance.exists() && own != distance)
      return {};
    distance = own;
  }
  return distance;
}

} // namespace

Evolution::Evolution(Machine &machine, const State &start, bool isRough)
    : machine(machine), terms(machine.terms), start(start),
      marks(trait::carried | (isRough ? trait::rough : 0)),
      firstNewObject(machine.memory.nextObject()) {}

void Evolution::set(const Carried &one, Term value) {
  machine.memory.write(machine.state, one.object, terms.constant(one.offset), value, one.size);
}

void Evolution::refill(const Carried &bytes, Traits extra) {
  const Traits origin = bytes.next.has(trait::data) ? trait::data : trait::unknown;
  const Traits variation = bytes.next->traits & (trait::lane | trait::varying);
  machine.memory.fill(machine.state, bytes.object, bytes.offset, bytes.offset + bytes.size,
                      terms.symbol(offsetType, origin | extra | variation));
}

void Evolution::addScalar(ObjectId object, int64_t offset, ScalarType type) {
  Carried one{object, offset, type.bytes()};
  one.initial = machine.memory.read(start, object, terms.constant(offset), type);
  if (type == pointerType)
    one.initial = machine.memory.asPointer(one.initial);
  carried.push_back(one);
}

void Evolution::placePlaceholders() {
  firstNewTerm = terms.nextId();
  for (Carried &one : carried) {
    if (one.kind == Carried::Bytes) {
      refill(one, marks);
      continue;
    }
    const bool isDistance = one.initial.isAddress() && one.kind != Carried::Roaming;
    // The walk itself takes a rotated pointer at its first value, and so may know more.
    one.placeholder = terms.symbol(isDistance ? offsetType : one.initial->type,
                                   marks | trait::unknown | (one.movesOn() ? trait::rough : 0));
    if (isDistance)
      set(one, advance(one.initial, one.placeholder));
    else if (one.kind == Carried::Roaming)
      set(one, select(terms.symbol(boolType, one.placeholder->traits), one.initial,
                      machine.memory.asPointer(one.placeholder)));
    else
      set(one, one.placeholder);
  }
  before = machine.state;
}

/// True if the study may have read a value there that holds only in the first iteration.
bool Evolution::addBytes(ObjectId object, const Cell &cell, llvm::ArrayRef<Cell> was) {
  Carried bytes{object, cell.offset, cell.size, Carried::Bytes};
  bytes.next = cell.value;
  // First, so that the scalars inside are put on top of it.
  carried.insert(carried.begin(), bytes);
  if (const Term initial = machine.memory.region(object).initialBytes; initial.exists())
    staleBytes.insert(initial);
  bool heldValues = false;
  for (const Cell &old : was) {
    if (old.isFill)
      staleBytes.insert(old.value);
    heldValues = heldValues || (old.holdsValue() && !old.value.has(trait::carried));
    heldValues = heldValues || (old.holdsValue() && old.value->id < firstNewTerm);
  }
  return heldValues;
}

bool Evolution::addChanges(const State &after) {
  bool isSignificant = false;
  for (const auto &[object, contents] : after.entries()) {
    const Contents *old = machine.memory.contentsOf(before, object);
    const bool isNew =
        object >= firstNewObject && machine.memory.region(object).lifetime != Lifetime::Static;
    if (old == contents.get() || isNew)
      continue;
    for (const Cell &cell : contents->cells) {
      const auto covers = [&, object = object](const Carried &one) {
        return one.object == object && one.offset <= cell.offset &&
               one.offset + one.size >= cell.end();
      };
      const llvm::ArrayRef<Cell> was =
          old != nullptr ? old->overlapping(cell.offset, cell.end()) : llvm::ArrayRef<Cell>();
      const bool isSame =
          was.size() == 1 && was.front().covers(cell) && was.front().value == cell.value;
      if (isSame || llvm::any_of(carried, covers))
        continue;
      if (cell.isFill) {
        isSignificant = addBytes(object, cell, was) || isSignificant;
        continue;
      }
      addScalar(object, cell.offset, cell.value->type);
      const Term initial = carried.back().initial;
      isSignificant = isSignificant || !initial.isReal() || initial[1].exists();
    }
  }
  return isSignificant;
}

bool Evolution::holdsValues(ObjectId object, const State &end) const {
  return llvm::any_of(std::array{&start, &end}, [&](const State *state) {
    const Contents *contents = machine.memory.contentsOf(*state, object);
    return contents != nullptr && llvm::any_of(contents->cells, std::mem_fn(&Cell::holdsValue));
  });
}

/// True if the study has not yet allowed for all the objects that the pointer gets to.
bool Evolution::followPointer(Carried &one, const State &end) {
  if (one.kind == Carried::Bytes)
    return false;
  const Term moved =
      machine.memory.read(end, one.object, terms.constant(one.offset), one.initial->type);
  if (!one.initial.isAddress() && !moved.isAddress() && one.initial->type != pointerType)
    return false;
  if (!one.movesOn() && distanceOf(moved, one.initial).exists())
    return false;
  const Carried::Kind was = std::exchange(one.kind, std::max(one.kind, Carried::Rotated));
  auto targets = targetsOf(one.initial);
  llvm::append_range(targets, targetsOf(moved));
  if (llvm::any_of(targets, [&](const Target &target) { return holdsValues(target.object, end); }))
    one.kind = Carried::Roaming;
  bool isNews = one.kind == Carried::Roaming && was != Carried::Roaming;
  if (one.kind == Carried::Roaming)
    for (const Target &target : targets)
      isNews =
          (machine.memory.allowAliases(target.object) && target.object < firstNewObject) || isNews;
  return isNews;
}

bool Evolution::isRenewed(const Carried &one) const {
  return one.next.exists() && one.next.isAddress() &&
         llvm::all_of(targetsOf(one.next),
                      [&](const Target &target) { return target.object >= firstNewObject; });
}

bool Evolution::learn(const Ends &ends) {
  bool grew = false;
  for (const State *end : {&ends.next, &ends.broken, &ends.finished}) {
    if (end->isDead())
      continue;
    grew = addChanges(*end) || grew;
    for (Carried &one : carried)
      grew = followPointer(one, *end) || grew;
  }
  return grew;
}

void Evolution::carryEverything() {
  carried.clear();
  llvm::SmallSetVector<ObjectId, 16> objects;
  for (const State *state : std::array<const State *, 2>{&start, &machine.state})
    for (const auto &[object, contents] : state->entries())
      if (!machine.memory.region(object).isReadOnly)
        objects.insert(object);
  for (const ObjectId object : objects) {
    Carried &all = carried.emplace_back(
        Carried{object, beforeAnyObject, pastAnyObject - beforeAnyObject, Carried::Bytes});
    all.next = machine.unknown(offsetType);
  }
}

Term Evolution::valueIn(const State &end, const Carried &one) {
  if (end.isDead())
    return {};
  Term value = machine.memory.read(end, one.object, terms.constant(one.offset), one.initial->type);
  value = machine.refined(value, end.path);
  if (one.movesOn() || !one.initial.isAddress())
    return value;
  const Term distance = distanceOf(value, one.initial);
  return distance.exists() ? distance : terms.derived(offsetType, value, marks);
}

} // namespace warplint
