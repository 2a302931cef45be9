// Objects, and the reading, writing and merging of their contents. Records no events.
#pragma once

#include "engine/evaluate/machine/State.h"
#include "engine/symbolic/Rewrite.h"
#include "engine/trace/Trace.h"

#include <llvm/ADT/SetVector.h>

namespace warplint {

enum class Lifetime : uint8_t {
  Automatic,
  Dynamic, ///< Alive while something points to it.
  Static,  ///< Also whatever belongs to code out of sight.
};

/// An array inside a larger object, which confines an access at an unknown index.
struct MemberArray {
  int64_t begin = 0;
  int64_t end = 0;
  /// The constant part of the offset at which it was indexed, and the size of an element.
  int64_t anchor = 0;
  int64_t stride = 0;

  bool operator==(const MemberArray &) const = default;
};

/// What the evaluator knows of an object beyond what the trace keeps.
struct Region {
  Lifetime lifetime = Lifetime::Automatic;
  /// What its bytes are before anything is stored: input, data or unknown.
  Traits origin = trait::unknown;
  Term initialBytes;
  llvm::IntrusiveRefCntPtr<Contents> initial;
  /// Objects whose pointers it holds at an offset that is no longer known.
  llvm::SmallSetVector<ObjectId, 2> hidden;
  /// For an opaque object, the objects whose hidden pointers it may be one of.
  llvm::SmallVector<ObjectId, 1> foundIn;
  llvm::SmallVector<MemberArray, 1> arrays;
  /// For another block's shared memory: that block's rank in the cluster, and this block's own
  /// object at the same place.
  Term rank;
  ObjectId twin = 0;
  /// The path on which it came to be.
  Term madeOn;
  /// Its accesses are events.
  bool isWatched = false;
  bool isReadOnly = false;
  /// A local variable whose whole declaration was understood, so what it leaves out is not set.
  bool isDeclared = false;
  /// Work has been given it, or may be, so its end is an event.
  bool isQueued = false;
};

class Memory {
public:
  /// `current` is the state in which objects are created.
  Memory(Trace &trace, const State &current) : trace(trace), terms(trace.terms), current(current) {}
  void beginWalk();

  ObjectId create(Object object, Lifetime lifetime, Traits origin = trait::unknown,
                  Term isPresent = {});
  ObjectId nextObject() const { return static_cast<ObjectId>(regions.size()); }
  Region &region(ObjectId object) const { return *regions[object]; }

  /// Gives an object to each alternative of a pointer that has none.
  Term asPointer(Term value);

  Term read(const State &state, ObjectId object, Term offset, ScalarType type);
  void write(State &state, ObjectId object, Term offset, Term value, int64_t size);
  /// Sets a range to zero, or to the unknown bytes that a symbol stands for.
  void fill(State &state, ObjectId object, int64_t begin, int64_t end, Term bytes);
  void forget(State &state, ObjectId object, Traits origin = trait::unknown);

  const Contents *contentsOf(const State &state, ObjectId object) const;
  /// Rewrites what depends on an iteration, in the objects from `first` on.
  void rewrite(State &state, ObjectId first, Substitution &change);
  /// Whether it stands for the bytes of an object that nothing has written.
  bool isInitial(Term bytes) const { return untouchedBytes.contains(bytes); }

  // Merge.cpp

  /// Joins two paths. `from` is left dead.
  void merge(State &into, State &from);
  /// From now on, two states that are joined may both be possible at once.
  bool pathsMayOverlap = false;
  /// The walk has made many terms. A value that is unknown on one path is then so after the join.
  bool isCoarse = false;

  // Aliases.cpp

  /// Lets an opaque pointer point to the object. False if one could before.
  bool allowAliases(ObjectId object);
  /// Notes that an opaque object may be any of those in `value`.
  void standFor(ObjectId opaque, Term value);
  /// Forgets what a store to `object` may have changed under another name. With no type, it is a
  /// store of any bytes.
  void forgetAliases(State &state, ObjectId object, std::optional<ScalarType> type);
  /// Notes that `container` holds the pointers in `value`, somewhere.
  void hide(ObjectId container, Term value);
  bool mayHidePointer(Term load) const;
  /// The objects that an opaque one may really be.
  llvm::SmallVector<ObjectId> aliasesOf(ObjectId object) const;

  /// A measure of the work that grows with the number of objects.
  uint64_t objectsVisited = 0;

private:
  Term readAt(const Contents *contents, ObjectId object, int64_t offset, ScalarType type);
  Term readAnywhere(const Contents *contents, ObjectId object, Term offset, ScalarType type);
  Term readBytes(ObjectId object, Term bytes, Term offset, ScalarType type);
  Term initialBytes(ObjectId object);
  Term overLimit(Term opaque, std::string_view phrase);
  /// The elements of a short stretch whose values are all known; none if it is no such table.
  llvm::SmallVector<Cell> tableIn(const Contents *contents, ObjectId object, Term offset,
                                  ScalarType type);
  bool isBlank(ObjectId object, const State &state) const;
  Term pointerFor(Term opaque);
  Term limited(Term value);
  std::pair<int64_t, int64_t> reachOf(ObjectId object, Term offset, int64_t size) const;
  llvm::IntrusiveRefCntPtr<Contents> mergeContents(ObjectId object, Term guard,
                                                   const Contents *then, const Contents *otherwise);

  Trace &trace;
  TermPool &terms;
  const State &current;
  /// By object. Those of an earlier walk's automatic variables are gone.
  std::vector<Region *> regions;
  std::deque<Region> automaticRegions;
  std::deque<Region> lastingRegions;
  Region ended;
  ObjectId firstOfWalk = 0;
  /// The bytes that stand for a stretch of a constant table.
  llvm::DenseMap<std::tuple<ObjectId, int64_t, int64_t>, Term> tableBytes;
  llvm::DenseSet<Term> untouchedBytes;
  /// What an opaque pointer of this walk may point to.
  llvm::SetVector<ObjectId> aliased;
  llvm::DenseMap<Term, Term> opaquePointers;
  /// The object whose unknown bytes a symbol stands for.
  llvm::DenseMap<Term, ObjectId> bytesOwner;

  /// A table up to this long, indexed by an unknown, is a choice between its entries.
  static constexpr size_t longestTable = 16;
};

/// Every object that a value mentions, also through arithmetic that is not followed.
llvm::SmallVector<ObjectId> objectsIn(Term value);

} // namespace warplint
