#include "engine/evaluate/machine/Memory.h"

#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"

namespace warplint {
namespace {

constexpr size_t mostCells = 256;
/// A table up to this long, read at an unknown index, becomes a choice between its entries.
constexpr size_t longestTable = 16;

int64_t clampedOffset(Wide offset) {
  return static_cast<int64_t>(std::clamp<Wide>(offset, beforeAnyObject, pastAnyObject));
}

Term reinterpreted(Term value, ScalarType type) {
  const bool wantsReal = type.kind == ScalarType::Real;
  return value.isReal() == wantsReal ? cast(value, type) : value.pool().derived(type, value);
}

} // namespace

llvm::SmallVector<ObjectId> objectsIn(Term value) {
  llvm::SmallVector<ObjectId> objects;
  if (!value.has(trait::address) || value->type == boolType)
    return objects;
  for (const Term choice : choicesOf(value))
    for (const Term pointer : variablesOf(choice, trait::address))
      objects.push_back(pointer.object());
  return objects;
}

ObjectId Memory::create(Object object, Lifetime lifetime, Traits origin, Term isPresent) {
  const ObjectId id = nextObject();
  const Traits traits = object.isOpaque ? origin : 0;
  terms.declareObject(id, isPresent.exists() ? isPresent : terms.boolean(true), traits);
  trace.objects.push_back(std::move(object));
  Region &made = regions.emplace_back();
  made.lifetime = lifetime;
  made.origin = origin;
  return id;
}

Term Memory::asPointer(Term value) {
  if (value.is(Op::Pointer))
    return value;
  if (value.is(Op::Select) && !value.isAddress()) {
    const Term then = asPointer(value[1]);
    return select(value[0], then, asPointer(value[2]));
  }
  return mapAlternatives(value, [&](Term one) {
    if (one.is(Op::Pointer))
      return one;
    return one.is(Op::Constant) ? cast(one, pointerType) : pointerFor(one);
  });
}

Term Memory::pointerFor(Term opaque) {
  opaque = withoutCasts(opaque);
  // Some handles are 32-bit numbers.
  if (opaque.is(Op::Pointer) && trace.objects[opaque.object()].space == Space::Handle)
    return opaque;
  if (const auto found = opaquePointers.find(opaque); found != opaquePointers.end())
    return found->second;
  const bool isInput =
      opaque.hasDirectly(trait::input) && !opaque.hasDirectly(trait::opaque | trait::address);
  const Traits kind = opaque.has(trait::data) ? trait::data : trait::unknown;
  const Traits origin =
      isInput ? trait::input | (opaque->traits & trait::carried)
              : kind | (opaque->traits & (trait::lane | trait::varying | trait::carried));
  Object object;
  object.name = terms.nameOf(opaque);
  // Two inputs found at unknown indices may well be the same one.
  object.isOpaque = !isInput || (opaque.is(Op::Load) && !opaque[1].is(Op::Constant));
  if (opaque.is(Op::Load) && opaque[1].is(Op::Constant) && bytesOwner.contains(opaque[0]))
    object.foundAt = terms.pointer(bytesOwner[opaque[0]], opaque[1]);
  const ObjectId id =
      create(std::move(object), Lifetime::Static, origin, terms.symbol(boolType, origin));
  for (const Term load : partsOf(opaque, ~Traits{0}, [](Term part) { return part.is(Op::Load); }))
    if (const auto owner = bytesOwner.find(load[0]); owner != bytesOwner.end())
      regions[id].foundIn.push_back(owner->second);
  if (opaque.has(trait::address)) {
    hide(id, opaque);
    regions[id].foundIn.push_back(id);
  }
  return opaquePointers[opaque] = terms.pointer(id);
}

/// A pointer with too many possible targets becomes an opaque one that may be any of them.
Term Memory::limited(Term value) {
  if (!value.isAddress() || !value.is(Op::Select) || choicesOf(value).size() <= longestTable + 1)
    return value;
  const Term opaque = pointerFor(terms.derived(pointerType, value));
  const auto id = opaque.object();
  hide(id, value);
  regions[id].foundIn.push_back(id);
  return opaque;
}

void Memory::hide(ObjectId container, Term value) {
  for (const ObjectId held : objectsIn(value)) {
    // A static object is never lost, so only what it may stand for matters.
    if (regions[held].lifetime == Lifetime::Static)
      regions[container].hidden.insert_range(aliasesOf(held));
    else
      regions[container].hidden.insert(held);
  }
}

bool Memory::mayHidePointer(Term load) const {
  const auto owner = bytesOwner.find(load[0]);
  return load->type.bits == pointerType.bits && owner != bytesOwner.end() &&
         !regions[owner->second].hidden.empty();
}

llvm::SmallVector<ObjectId> Memory::aliasesOf(ObjectId object) const {
  llvm::SmallVector<ObjectId> aliases;
  for (const ObjectId container : regions[object].foundIn)
    llvm::append_range(aliases, regions[container].hidden);
  return aliases;
}

const Contents *Memory::contentsOf(const State &state, ObjectId object) const {
  const Contents *contents = state.find(object);
  return contents != nullptr ? contents : regions[object].initial.get();
}

Term Memory::initialBytes(ObjectId object) {
  Region &place = regions[object];
  if (!place.initialBytes.exists())
    place.initialBytes = terms.symbol(offsetType, place.origin, trace.objects[object].name);
  return place.initialBytes;
}

Term Memory::readBytes(ObjectId object, Term bytes, Term offset, ScalarType type) {
  if (bytes.equals(0))
    return cast(bytes, type);
  if (type.bits == pointerType.bits)
    bytesOwner.try_emplace(bytes, object);
  return terms.load(type, bytes, offset);
}

Term Memory::readAt(const Contents *contents, ObjectId object, int64_t offset, ScalarType type) {
  const int64_t end = offset + type.bytes();
  const llvm::ArrayRef<Cell> cells =
      contents != nullptr ? contents->overlapping(offset, end) : llvm::ArrayRef<Cell>();
  if (cells.empty())
    return readBytes(object, initialBytes(object), terms.constant(offset), type);
  const Cell &first = cells.front();
  if (!first.isFill && first.offset == offset && first.end() == end)
    return reinterpreted(first.value, type);
  if (first.isFill && first.offset <= offset && first.end() >= end)
    return readBytes(object, first.value, terms.constant(offset), type);
  return terms.derived(type, {first.value, cells.back().value});
}

Term Memory::readAnywhere(const Contents *contents, ObjectId object, Term offset, ScalarType type) {
  if (contents != nullptr && contents->recentOffset == offset &&
      contents->recentValue->type.bytes() == type.bytes())
    return reinterpreted(contents->recentValue, type);
  const auto [begin, end] = reachOf(object, offset, type.bytes());
  const llvm::ArrayRef<Cell> cells =
      contents != nullptr ? contents->overlapping(begin, end) : llvm::ArrayRef<Cell>();
  if (cells.empty())
    return readBytes(object, initialBytes(object), offset, type);
  if (cells.front().isFill && cells.front().offset <= begin && cells.front().end() >= end)
    return readBytes(object, cells.front().value, offset, type);

  const bool isTable = cells.size() <= longestTable && type.kind != ScalarType::Real &&
                       std::cmp_equal((end - begin) / type.bytes(), cells.size()) &&
                       llvm::all_of(cells, [&](const Cell &cell) {
                         return !cell.isFill && cell.size == type.bytes();
                       });
  if (isTable) {
    Term entry = reinterpreted(cells.back().value, type);
    for (const Cell &cell : llvm::reverse(cells.drop_back())) {
      const Term isThis = equal(offset, cell.offset);
      entry = select(isThis, reinterpreted(cell.value, type), entry);
    }
    return entry;
  }
  llvm::SmallVector<Term> values;
  for (const Cell &cell : cells) {
    values.push_back(cell.value);
    hide(object, cell.value);
  }
  return readBytes(object, terms.derived(offsetType, values), offset, type);
}

Term Memory::read(const State &state, ObjectId object, Term offset, ScalarType type) {
  const Contents *contents = contentsOf(state, object);
  if (const std::optional<Wide> fixed = offset.constant())
    return readAt(contents, object, clampedOffset(*fixed), type);
  return readAnywhere(contents, object, offset, type);
}

std::pair<int64_t, int64_t> Memory::reachOf(ObjectId object, Term offset, int64_t size) const {
  int64_t begin = clampedOffset(offset->range.low);
  int64_t end = clampedOffset(offset->range.high + size);
  const auto confine = [&](int64_t low, int64_t high) {
    if (low < end && high > begin) {
      begin = std::max(begin, low);
      end = std::min(end, high);
    }
  };
  if (const Term bytes = trace.objects[object].size; bytes.exists())
    confine(0, clampedOffset(bytes->range.high));
  if (!regions[object].arrays.empty()) {
    const Wide base = Polynomial(offset).constantPart();
    for (const auto &[low, high] : regions[object].arrays) {
      if (base >= low && base < high) {
        confine(low, high);
        break;
      }
    }
  }
  return {begin, end};
}

void Memory::write(State &state, ObjectId object, Term offset, Term value, int64_t size) {
  if (const std::optional<Wide> fixed = offset.constant()) {
    Contents &contents = state.modify(object, regions[object].initial.get());
    if (contents.cells.size() > mostCells)
      forget(state, object);
    contents.put({clampedOffset(*fixed), size, value, false});
    return;
  }
  const auto [begin, end] = reachOf(object, offset, size);
  hide(object, value);
  fill(state, object, begin, end, terms.derived(offsetType, {value, offset}));
  Contents &contents = state.modify(object, nullptr);
  contents.recentOffset = offset;
  contents.recentValue = value;
}

void Memory::fill(State &state, ObjectId object, int64_t begin, int64_t end, Term bytes) {
  if (begin >= end)
    return;
  Contents &contents = state.modify(object, regions[object].initial.get());
  if (!bytes.equals(0))
    for (const Cell &cell : contents.overlapping(begin, end))
      hide(object, cell.value);
  contents.put({begin, end - begin, bytes, true});
}

void Memory::forget(State &state, ObjectId object, Traits origin) {
  if (!regions[object].isReadOnly)
    fill(state, object, beforeAnyObject, pastAnyObject,
         terms.symbol(offsetType, origin | (regions[object].origin & trait::ticket),
                      trace.objects[object].name));
}

llvm::IntrusiveRefCntPtr<Contents> Memory::mergeContents(ObjectId object, Term guard,
                                                         const Contents *then,
                                                         const Contents *otherwise) {
  const Contents none;
  const Contents &left = then != nullptr ? *then : none;
  const Contents &right = otherwise != nullptr ? *otherwise : none;
  const auto differs = [](const Contents &side, const Cell &cell) {
    const llvm::ArrayRef<Cell> there = side.overlapping(cell.offset, cell.end());
    return there.size() != 1 || there.front().value != cell.value ||
           there.front().offset > cell.offset || there.front().end() < cell.end();
  };
  auto merged = llvm::makeIntrusiveRefCnt<Contents>();
  for (const auto &[side, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    for (Cell cell : side->cells) {
      if (cell.isFill && differs(*other, cell))
        cell.value = terms.symbol(offsetType,
                                  (cell.value.equals(0) ? trait::unknown : 0) | cell.value->traits);
      if (cell.isFill)
        merged->put(cell);
    }
  }
  const auto mergeScalar = [&](const Cell &cell) {
    const ScalarType type = cell.value->type;
    const auto side = [&](const Contents &contents) {
      const Term value = readAt(&contents, object, cell.offset, type);
      return type == pointerType ? asPointer(value) : value;
    };
    const Term first = side(left);
    merged->put({cell.offset, cell.size, limited(select(guard, first, side(right))), false});
  };
  for (const Cell &cell : left.cells)
    if (!cell.isFill)
      mergeScalar(cell);
  for (const Cell &cell : right.cells) {
    const llvm::ArrayRef<Cell> done = merged->overlapping(cell.offset, cell.end());
    if (!cell.isFill && (done.empty() || !done.front().hasShapeOf(cell)))
      mergeScalar(cell);
  }
  if (left.recentOffset == right.recentOffset && left.recentValue == right.recentValue) {
    merged->recentOffset = left.recentOffset;
    merged->recentValue = left.recentValue;
  }
  return merged;
}

void Memory::merge(State &into, State &from) {
  if (into.isDead())
    std::swap(into, from);
  if (!from.isDead()) {
    const Term either = into.path || from.path;
    Term guard;
    std::vector<State::Entry> entries;
    const auto join = [&](ObjectId object, const Contents *then, const Contents *otherwise) {
      if (!guard.exists())
        guard = within(from.path, either);
      entries.emplace_back(object, mergeContents(object, guard, then, otherwise));
    };
    auto mine = into.entries().begin();
    auto theirs = from.entries().begin();
    const auto idAt = [](auto position, const State &state) {
      return position == state.entries().end() ? ~ObjectId{0} : position->first;
    };
    while (mine != into.entries().end() || theirs != from.entries().end()) {
      const ObjectId object = std::min(idAt(mine, into), idAt(theirs, from));
      const State::Entry *old = idAt(mine, into) == object ? &*mine++ : nullptr;
      const State::Entry *incoming = idAt(theirs, from) == object ? &*theirs++ : nullptr;
      const Contents *initial = regions[object].initial.get();
      if (old != nullptr && incoming != nullptr && old->second == incoming->second)
        entries.push_back(*old);
      // An object of the program's own that one path never wrote holds nothing worth keeping there.
      else if ((old == nullptr || incoming == nullptr) &&
               regions[object].lifetime != Lifetime::Static)
        entries.push_back(old != nullptr ? *old : *incoming);
      else
        join(object, incoming != nullptr ? incoming->second.get() : initial,
             old != nullptr ? old->second.get() : initial);
    }
    objectsVisited += entries.size() / 8;
    into.setEntries(std::move(entries));
    into.path = either;
  }
  from = {};
  from.path = terms.boolean(false);
  if (!into.path.exists())
    into.path = from.path;
}

} // namespace warplint
