// Joins the states of two paths into one, whose values choose by the path that was taken.
#include "engine/evaluate/machine/Memory.h"

#include "engine/symbolic/Logic.h"

#include <cassert>

namespace warplint {
namespace {

/// Bytes that the two sides fill alike stay so, and the other filled ones become unknown.
void mergeFills(Contents &merged, const Contents &left, const Contents &right) {
  for (const auto &[side, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    for (Cell cell : side->cells) {
      const llvm::ArrayRef<Cell> there = other->overlapping(cell.offset, cell.end());
      if (!cell.isFill ||
          (there.size() == 1 && there.front().covers(cell) && there.front().value == cell.value))
        continue;
      cell.value = cell.value.pool().symbol(
          offsetType, (cell.value.equals(0) ? trait::unknown : 0) | cell.value->traits);
      merged.put(cell);
    }
  }
  for (const Cell &cell : left.cells) {
    for (const Cell &other : right.overlapping(cell.offset, cell.end())) {
      const int64_t begin = std::max(cell.offset, other.offset);
      if (cell.isFill && other.isFill && cell.value == other.value)
        merged.put({begin, std::min(cell.end(), other.end()) - begin, cell.value, true});
    }
  }
}

} // namespace

/// Whether an object that a path never wrote has nothing there that a program could read: it does
/// not exist on that path, or is a variable that has not been initialised.
bool Memory::isBlank(ObjectId object, const State &state) const {
  const Region &place = region(object);
  if (place.lifetime == Lifetime::Dynamic)
    return place.madeOn.exists() && excludes(place.madeOn, state.path);
  return place.lifetime == Lifetime::Automatic && !place.initial;
}

llvm::IntrusiveRefCntPtr<Contents> Memory::mergeContents(ObjectId object, Term guard,
                                                         const Contents *then,
                                                         const Contents *otherwise) {
  const Contents none;
  const Contents &left = then != nullptr ? *then : none;
  const Contents &right = otherwise != nullptr ? *otherwise : none;
  auto merged = llvm::makeIntrusiveRefCnt<Contents>();
  mergeFills(*merged, left, right);
  const auto mergeScalar = [&](const Cell &cell) {
    const ScalarType type = cell.value->type;
    const auto isUnknownIn = [&](const Contents &contents) {
      const llvm::ArrayRef<Cell> there = contents.overlapping(cell.offset, cell.end());
      return there.size() == 1 && there.front().isFill && there.front().covers(cell) &&
             there.front().value.has(trait::unknown);
    };
    if (isCoarse && !cell.value.has(trait::status) && (isUnknownIn(left) || isUnknownIn(right)))
      return hide(object, cell.value);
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
      if (!guard.exists()) {
        const bool overlap = pathsMayOverlap && !excludes(into.path, from.path);
        guard = overlap ? from.path && (!into.path || terms.symbol(boolType, trait::unknown))
                        : from.path;
        guard = packedIfLarge(within(guard, either));
      }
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
      const Contents *initial = region(object).initial.get();
      if (old != nullptr && incoming != nullptr && old->second == incoming->second)
        entries.push_back(*old);
      else if ((old == nullptr || incoming == nullptr) &&
               isBlank(object, old == nullptr ? into : from))
        entries.push_back(old != nullptr ? *old : *incoming);
      else
        join(object, incoming != nullptr ? incoming->second.get() : initial,
             old != nullptr ? old->second.get() : initial);
    }
    objectsVisited += entries.size() / 8;
    assert(std::ranges::is_sorted(entries, {}, &State::Entry::first));
    into.setEntries(std::move(entries));
    into.path = either;
  }
  from = {};
  from.path = terms.boolean(false);
  if (!into.path.exists())
    into.path = from.path;
}

} // namespace warplint
