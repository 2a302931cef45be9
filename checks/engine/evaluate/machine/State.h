// Where a walk stands: its path condition and what each object holds. Copies share their contents,
// so keeping one side of a branch is cheap.
#pragma once

#include "engine/symbolic/TermPool.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/SmallVector.h>

#include <vector>

namespace warplint {

struct Cell {
  int64_t offset = 0;
  int64_t size = 0;
  /// A scalar; or, for a fill, zero or a symbol that stands for whatever those bytes are.
  Term value;
  bool isFill = false;

  int64_t end() const { return offset + size; }
  bool hasShapeOf(const Cell &other) const {
    return offset == other.offset && size == other.size && isFill == other.isFill;
  }
  bool covers(const Cell &other) const { return offset <= other.offset && other.end() <= end(); }
  /// It says more than that the bytes are unknown.
  bool holdsValue() const {
    return isFill ? value.equals(0) : !value.isReal() || value[0].exists();
  }
  bool operator==(const Cell &) const = default;
};

/// The bounds of a fill that covers an object of any size.
inline constexpr int64_t beforeAnyObject = -(int64_t{1} << 60);
inline constexpr int64_t pastAnyObject = int64_t{1} << 60;

struct Contents : llvm::RefCountedBase<Contents> {
  /// Sorted and disjoint. Bytes in no cell still hold the object's initial value.
  llvm::SmallVector<Cell, 2> cells;
  /// The last store, if its offset was not constant.
  Term recentOffset;
  Term recentValue;

  llvm::ArrayRef<Cell> overlapping(int64_t begin, int64_t end) const;
  /// Replaces the bytes of `cell`. What is left of a scalar that it cuts becomes unknown.
  void put(const Cell &cell);
};

class State {
public:
  using Entry = std::pair<ObjectId, llvm::IntrusiveRefCntPtr<Contents>>;

  /// No term, or false, where control does not reach.
  Term path;

  bool isDead() const { return !path.exists() || path.isFalse(); }
  const Contents *find(ObjectId object) const;
  /// The object's contents, unshared; `initial` if the state has none for it.
  Contents &modify(ObjectId object, const Contents *initial);
  void erase(ObjectId object);

  /// In the order of the objects' ids.
  const std::vector<Entry> &entries() const { return objects; }
  void setEntries(std::vector<Entry> sorted) { objects = std::move(sorted); }

private:
  std::vector<Entry> objects;
};

} // namespace warplint
