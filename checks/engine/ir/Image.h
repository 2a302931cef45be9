// A module is one block of memory whose pointers are distances. So it is cached as it lies, and a
// walk reads only the pages of the functions that it enters.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

#include <cstdint>
#include <vector>

namespace warplint::ir {

/// Tells the image that is being built where a reference lies.
void noteReference(const void *place);

template <typename Item> class Ref {
public:
  Ref() = default;
  Ref(const Ref &) = delete;
  Ref &operator=(const Ref &) = delete;
  Ref &operator=(const Item *target) {
    distance = target == nullptr ? 0
                                 : static_cast<int32_t>(reinterpret_cast<intptr_t>(target) -
                                                        reinterpret_cast<intptr_t>(this));
    noteReference(this);
    return *this;
  }

  const Item *get() const { return distance == 0 ? nullptr : &**this; }
  operator const Item *() const { return get(); }
  const Item *operator->() const { return &**this; }
  const Item &operator*() const {
    return *reinterpret_cast<const Item *>(reinterpret_cast<const char *>(this) + distance);
  }

private:
  int32_t distance = 0;
};

template <typename Item> class List {
public:
  List &operator=(llvm::ArrayRef<Item> items) {
    first = items.empty() ? nullptr : items.data();
    count = static_cast<uint32_t>(items.size());
    return *this;
  }

  const Item *begin() const { return first; }
  const Item *end() const { return begin() + count; }
  size_t size() const { return count; }
  bool empty() const { return count == 0; }
  const Item &operator[](size_t index) const { return begin()[index]; }

private:
  Ref<Item> first;
  uint32_t count = 0;
};

template <typename Item> using Refs = List<Ref<Item>>;

class Text : public List<char> {
public:
  using List::operator=;
  llvm::StringRef view() const { return {begin(), size()}; }
  std::string str() const { return view().str(); }
};

/// Where a module is built, one at a time. Nothing in it ever moves.
class Image {
public:
  Image();
  ~Image();
  Image(const Image &) = delete;
  Image &operator=(const Image &) = delete;

  template <typename Item> llvm::MutableArrayRef<Item> makeList(size_t count) {
    auto *items = static_cast<Item *>(allocate(sizeof(Item) * count, alignof(Item)));
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }
  template <typename Item> Item &make() { return makeList<Item>(1).front(); }
  /// A list with an item for each source, which `fill(item, source)` describes.
  template <typename Item, typename Sources, typename Fill>
  llvm::ArrayRef<Item> map(Sources &&sources, Fill fill) {
    const llvm::MutableArrayRef<Item> items = makeList<Item>(llvm::range_size(sources));
    for (auto &&[item, source] : llvm::zip(items, sources))
      fill(item, source);
    return items;
  }
  template <typename Item, typename Sources> llvm::ArrayRef<Ref<Item>> refs(Sources &&pointers) {
    return map<Ref<Item>>(pointers, [](Ref<Item> &item, const Item *target) { item = target; });
  }
  llvm::ArrayRef<char> text(llvm::StringRef characters);

  llvm::StringRef bytes() const { return {start, used}; }

  /// Fingerprints do not go on through this reference.
  void cut(const void *reference) { cuts.insert(static_cast<const char *>(reference) - start); }

  // By offset: where each allocation starts and how long it is, and the references.
  std::vector<std::pair<uint32_t, uint32_t>> pieces;
  std::vector<uint32_t> references;
  llvm::DenseSet<uint32_t> cuts;

private:
  void *allocate(size_t size, size_t alignment);

  char *start;
  size_t used = 0;
  size_t usable = 0;
  llvm::StringMap<llvm::ArrayRef<char>> texts;
};

} // namespace warplint::ir
