// Objects, and the reading, writing and merging of their contents. Records no events.
#pragma once

#include "engine/evaluate/machine/State.h"
#include "engine/trace/Trace.h"

#include <llvm/ADT/SetVector.h>

namespace warplint {

enum class Lifetime : uint8_t {
  Automatic,
  Dynamic, ///< Alive while something points to it.
  Static,  ///< Also whatever belongs to code out of sight.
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
  /// The byte ranges of its array members, which confine a store at an unknown index.
  llvm::SmallVector<std::pair<int64_t, int64_t>, 1> arrays;
  /// Its accesses are events.
  bool isWatched = false;
  bool isReadOnly = false;
};

class Memory {
public:
  explicit Memory(Trace &trace) : trace(trace), terms(trace.terms) {}

  ObjectId create(Object object, Lifetime lifetime, Traits origin = trait::unknown,
                  Term isPresent = {});
  ObjectId nextObject() const { return static_cast<ObjectId>(regions.size()); }
  Region &region(ObjectId object) { return regions[object]; }

  /// Gives an object to each alternative of a pointer that has none.
  Term asPointer(Term value);

  Term read(const State &state, ObjectId object, Term offset, ScalarType type);
  void write(State &state, ObjectId object, Term offset, Term value, int64_t size);
  /// Sets a range to zero, or to the unknown bytes that a symbol stands for.
  void fill(State &state, ObjectId object, int64_t begin, int64_t end, Term bytes);
  void forget(State &state, ObjectId object, Traits origin = trait::unknown);

  /// Joins two paths. `from` is left dead.
  void merge(State &into, State &from);

  const Contents *contentsOf(const State &state, ObjectId object) const;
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
  Term pointerFor(Term opaque);
  Term limited(Term value);
  std::pair<int64_t, int64_t> reachOf(ObjectId object, Term offset, int64_t size) const;
  llvm::IntrusiveRefCntPtr<Contents> mergeContents(ObjectId object, Term guard,
                                                   const Contents *then, const Contents *otherwise);

  Trace &trace;
  TermPool &terms;
  std::deque<Region> regions;
  llvm::DenseMap<Term, Term> opaquePointers;
  /// The object whose unknown bytes a symbol stands for.
  llvm::DenseMap<Term, ObjectId> bytesOwner;
};

/// Every object that a value mentions, also through arithmetic that is not followed.
llvm::SmallVector<ObjectId> objectsIn(Term value);

} // namespace warplint
