// Owns and interns the terms of one file.
#pragma once

#include "engine/symbolic/Term.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <deque>
#include <tuple>
#include <vector>

namespace warplint {

class TermPool {
public:
  TermPool();
  TermPool(const TermPool &) = delete;
  TermPool &operator=(const TermPool &) = delete;

  Term constant(Wide value, ScalarType type = offsetType);
  Term boolean(bool value) const { return value ? trueTerm : falseTerm; }

  /// A new variable, unequal to every other term.
  Term symbol(ScalarType type, Traits traits, std::string name = {},
              std::optional<Range> range = std::nullopt);
  /// A new value that was computed from `sources` in a way that is not modelled.
  Term derived(ScalarType type, llvm::ArrayRef<Term> sources, Traits extra = 0);
  Term load(ScalarType type, Term contents, Term offset);
  /// Floating-point data, of which only the dependencies are kept.
  Term real(ScalarType type, Traits traits = 0, Traits directTraits = 0);
  /// The same, with constants that hold the bits of its lowest and highest value; see Reals.h.
  Term boundedReal(Term data, Term low, Term high);
  Term ratio(ScalarType type, Term numerator, Term denominator);

  /// `isPresent` is false where pointers to the object are null, as after a failed allocation.
  void declareObject(ObjectId object, Term isPresent, Traits traits);
  Term isPresent(ObjectId object) const { return objects[object].isPresent; }
  Term pointer(ObjectId object, Term offset);
  Term pointer(ObjectId object, int64_t offset = 0) { return pointer(object, constant(offset)); }

  const std::string &nameOf(Term variable) const;
  /// Names a variable, unless it has a name.
  void suggestName(Term variable, const std::string &name);
  /// Terms made from now on have an id of at least this.
  uint32_t nextId() const { return static_cast<uint32_t>(nodes.size()); }
  /// With those that were discarded.
  uint64_t termsMade() const { return nodes.size() + discarded; }
  /// Takes back the operations from this id on, to which nothing may refer any more.
  void discardFrom(uint32_t id);

  /// Interns an operation as it stands. The functions of Term.h simplify first.
  Term make(Op op, ScalarType type, Range range, Term first, Term second = {}, Term third = {});

  /// The opaque values that have taken the place of terms that grew too deep.
  std::vector<Term> tooDeep;

  using Triple = std::tuple<Term, Term, Term>;
  llvm::DenseMap<Triple, Term> &decisionCache() { return decisions; }
  llvm::DenseMap<std::pair<Term, Term>, Term> &equalityCache() { return equalities; }

private:
  /// A node before it is known to be new.
  struct Draft {
    Op op = Op::Constant;
    ScalarType type;
    Traits traits = 0;
    Traits directTraits = traits;
    Range range = type.range();
    Wide value = 0;
    std::array<Term, 3> operands{};
    uint8_t depth = 0;
  };
  /// An item's hash and index. With the hash at hand, a search seldom has to fetch an item.
  using Slot = std::pair<uint32_t, uint32_t>;
  struct Search {
    uint32_t hash = 0;
    llvm::function_ref<bool(uint32_t index)> matches;
  };
  struct SlotInfo : llvm::DenseMapInfo<Slot> {
    using DenseMapInfo::isEqual;
    static unsigned getHashValue(const Slot &slot) { return slot.first; }
    static unsigned getHashValue(const Search &search) { return search.hash; }
    static bool isEqual(const Search &search, const Slot &slot) {
      return search.hash == slot.first && search.matches(slot.second);
    }
  };
  struct ObjectFacts {
    /// What the nodes of its pointers refer to as their value.
    Wide number = 0;
    Term isPresent;
    /// The pointer to its start, which is most objects' only one and needs no interning.
    Term start;
    Traits traits = 0;
  };

  Term intern(const Draft &draft);
  const Node *add(const Draft &draft);
  const Range &shared(const Range &range);

  std::deque<Node> nodes;
  llvm::DenseSet<Slot, SlotInfo> interned;
  uint64_t discarded = 0;
  std::deque<Range> ranges;
  llvm::DenseSet<Slot, SlotInfo> internedRanges;
  llvm::DenseMap<Term, std::string> names;
  llvm::DenseMap<Triple, Term> decisions;
  llvm::DenseMap<std::pair<Term, Term>, Term> equalities;
  std::deque<ObjectFacts> objects;
  Term falseTerm;
  Term trueTerm;
};

} // namespace warplint
