#include "engine/evaluate/machine/State.h"

#include <algorithm>
#include <cassert>

namespace warplint {
namespace {

Cell remnant(const Cell &whole, int64_t begin, int64_t end) {
  const Term bytes =
      whole.isFill ? whole.value : whole.value.pool().derived(offsetType, whole.value);
  return {begin, end - begin, bytes, true};
}

} // namespace

llvm::ArrayRef<Cell> Contents::overlapping(int64_t begin, int64_t end) const {
  const auto *first =
      std::ranges::partition_point(cells, [&](const Cell &cell) { return cell.end() <= begin; });
  const auto *last =
      std::partition_point(first, cells.end(), [&](const Cell &cell) { return cell.offset < end; });
  return {first, last};
}

void Contents::put(const Cell &cell) {
  assert(cell.size > 0 && cell.value.exists());
  assert(!cell.isFill || cell.value.equals(0) || cell.value.is(Op::Symbol));
  recentOffset = {};
  const llvm::ArrayRef<Cell> old = overlapping(cell.offset, cell.end());
  auto *position = cells.begin() + (old.begin() - cells.begin());
  if (old.size() == 1 && old.front().offset == cell.offset && old.front().size == cell.size) {
    *position = cell;
    return;
  }
  llvm::SmallVector<Cell, 3> replacement;
  if (!old.empty() && old.front().offset < cell.offset)
    replacement.push_back(remnant(old.front(), old.front().offset, cell.offset));
  replacement.push_back(cell);
  if (!old.empty() && old.back().end() > cell.end())
    replacement.push_back(remnant(old.back(), cell.end(), old.back().end()));
  position = cells.erase(position, position + old.size());
  cells.insert(position, replacement.begin(), replacement.end());
  assert(std::ranges::adjacent_find(cells, [](const Cell &one, const Cell &next) {
           return one.end() > next.offset;
         }) == cells.end());
}

const Contents *State::find(ObjectId object) const {
  const auto found = std::ranges::lower_bound(objects, object, {}, &Entry::first);
  return found != objects.end() && found->first == object ? found->second.get() : nullptr;
}

Contents &State::modify(ObjectId object, const Contents *initial) {
  auto found = std::ranges::lower_bound(objects, object, {}, &Entry::first);
  if (found == objects.end() || found->first != object)
    found = objects.insert(found, {object, initial != nullptr
                                               ? llvm::makeIntrusiveRefCnt<Contents>(*initial)
                                               : llvm::makeIntrusiveRefCnt<Contents>()});
  else if (found->second.useCount() > 1)
    found->second = llvm::makeIntrusiveRefCnt<Contents>(*found->second);
  return *found->second;
}

void State::erase(ObjectId object) {
  const auto found = std::ranges::lower_bound(objects, object, {}, &Entry::first);
  if (found != objects.end() && found->first == object)
    objects.erase(found);
}

} // namespace warplint
