#include "engine/ir/Fingerprints.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/xxhash.h>

#include <cstring>

namespace warplint::ir {
namespace {

/// One allocation of the image.
struct Piece {
  llvm::ArrayRef<Piece *> targets;
  /// Of its own bytes at first, and in the end of all that it reaches.
  uint64_t hash = 0;
};

} // namespace
} // namespace warplint::ir

template <> struct llvm::GraphTraits<warplint::ir::Piece *> {
  using NodeRef = warplint::ir::Piece *;
  using ChildIteratorType = const NodeRef *;
  static NodeRef getEntryNode(NodeRef piece) { return piece; }
  // NOLINTBEGIN(readability-identifier-naming): LLVM's names.
  static ChildIteratorType child_begin(NodeRef piece) { return piece->targets.begin(); }
  static ChildIteratorType child_end(NodeRef piece) { return piece->targets.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace warplint::ir {
namespace {

/// A larger module is mostly instances of templates, and any change counts for all of it.
constexpr size_t mostPieces = 150'000;

uint64_t hashOf(llvm::ArrayRef<uint64_t> words) {
  return llvm::xxh3_64bits(llvm::ArrayRef(reinterpret_cast<const uint8_t *>(words.data()),
                                          words.size() * sizeof(words[0])));
}

class Graph {
public:
  explicit Graph(Image &image) : image(image), pieces(image.pieces.size()) {
    llvm::sort(image.references);
    image.references.erase(llvm::unique(image.references), image.references.end());
    targets.reserve(image.references.size());
    auto reference = image.references.begin();
    for (const auto &[piece, place] : llvm::zip(pieces, image.pieces)) {
      const auto [start, size] = place;
      llvm::SmallString<256> bytes(image.bytes().substr(start, size));
      const size_t first = targets.size();
      for (; reference != image.references.end() && *reference < start + size; ++reference)
        follow(*reference, &bytes[*reference - start]);
      piece = {llvm::ArrayRef(targets).drop_front(first), llvm::xxh3_64bits(bytes.str())};
    }
  }

  Piece &at(const void *item) {
    return pieces[indexAt(static_cast<const char *>(item) - image.bytes().data())];
  }

  /// Pieces that reach each other are hashed together, after those that they lead to.
  void hashAll() {
    for (auto cycle = llvm::scc_begin(pieces.data()); !cycle.isAtEnd(); ++cycle) {
      llvm::SmallVector<Piece *, 4> members(cycle->begin(), cycle->end());
      llvm::sort(members);
      llvm::SmallVector<uint64_t, 16> words;
      for (const Piece *member : members) {
        words.push_back(member->hash);
        for (const Piece *target : member->targets)
          words.push_back(target->hash);
      }
      const uint64_t whole = hashOf(words);
      for (const auto &[rank, member] : llvm::enumerate(members))
        member->hash = hashOf({whole, rank});
    }
  }

private:
  size_t indexAt(size_t offset) const {
    return llvm::partition_point(image.pieces,
                                 [&](const auto &place) { return place.first <= offset; }) -
           image.pieces.begin() - 1;
  }

  /// Replaces the copy of a distance with where in its piece the target lies.
  void follow(uint32_t reference, char *copy) {
    int32_t distance = 0;
    std::memcpy(&distance, copy, sizeof(distance));
    if (distance == 0)
      return;
    const uint32_t target = reference + distance;
    const size_t index = indexAt(target);
    const uint32_t within = target - image.pieces[index].first + 1;
    std::memcpy(copy, &within, sizeof(within));
    // The first piece is the module, which leads to everything.
    if (index != 0 && !image.cuts.contains(reference))
      targets.push_back(&pieces[index]);
  }

  const Image &image;
  std::vector<Piece> pieces;
  std::vector<Piece *> targets;
};

} // namespace

void addFingerprints(Module &module, Image &image) {
  std::vector<const void *> items(module.functions.begin(), module.functions.end());
  items.insert(items.end(), module.variables.begin(), module.variables.end());
  std::vector<uint64_t> hashes;
  if (image.pieces.size() > mostPieces) {
    const uint64_t whole = llvm::xxh3_64bits(image.bytes());
    for (size_t index = 0; index < items.size(); ++index)
      hashes.push_back(hashOf({whole, index}));
  } else {
    Graph graph(image);
    graph.hashAll();
    for (const void *item : items)
      hashes.push_back(graph.at(item).hash);
  }
  module.fingerprints =
      image.map<uint64_t>(hashes, [](uint64_t &copy, uint64_t hash) { copy = hash; });
}

} // namespace warplint::ir
