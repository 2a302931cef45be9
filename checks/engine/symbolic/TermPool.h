// Owns and interns the terms of one file.
#pragma once

#include "engine/symbolic/Term.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/Allocator.h>

#include <tuple>
#include <unordered_set>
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
  uint32_t nextId() const { return nodeCount; }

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
  struct NodeIdentity : llvm::DenseMapInfo<const Node *> {
    using DenseMapInfo::isEqual;
    static unsigned getHashValue(const Node *node);
    static unsigned getHashValue(const Draft &draft);
    static bool isEqual(const Draft &draft, const Node *node);
  };
  struct RangeHash {
    size_t operator()(const Range &range) const;
  };
  struct ObjectFacts {
    Term isPresent;
    Traits traits = 0;
  };

  Term intern(const Draft &draft);
  const Node *add(const Draft &draft);

  llvm::BumpPtrAllocator nodes;
  uint32_t nodeCount = 0;
  std::unordered_set<Range, RangeHash> ranges;
  llvm::DenseSet<const Node *, NodeIdentity> interned;
  llvm::DenseMap<Term, std::string> names;
  llvm::DenseMap<Triple, Term> decisions;
  llvm::DenseMap<std::pair<Term, Term>, Term> equalities;
  std::vector<ObjectFacts> objects;
  Term falseTerm;
  Term trueTerm;
};

} // namespace warplint
