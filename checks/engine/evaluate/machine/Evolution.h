// What a loop does to the values that it carries from one iteration to the next. It is learned from
// one iteration, walked with a placeholder for each of them.
#pragma once

#include "engine/evaluate/machine/Machine.h"
#include "engine/evaluate/machine/Recurrence.h"

namespace warplint {

/// Part of an object that a loop changes.
struct Carried {
  enum Kind : uint8_t {
    Opaque,
    Bytes,    ///< A stretch that is written at unknown places.
    Counter,  ///< Has a closed form.
    Follower, ///< Is computed from the counters and followers of the iteration before.
    Rotated,  ///< A pointer that moves between buffers whose contents are not followed.
    Roaming,  ///< A pointer that moves between objects that hold values.
  };
  ObjectId object = 0;
  int64_t offset = 0;
  int64_t size = 0;
  Kind kind = Opaque;
  Term initial;
  /// For a pointer that stays in its object, the four below are distances from `initial`.
  Term placeholder;
  /// At the end of the iteration, where the test fails, and at a `break`. No term for a place that
  /// control does not reach.
  Term next;
  Term atExit;
  Term atBreak;
  std::optional<Recurrence> recurrence;

  bool movesOn() const { return kind == Rotated || kind == Roaming; }
  bool hasClosedForm() const { return kind == Counter || kind == Follower; }
  /// The same kind of value as the variable's, with a pointer's distance put back on its start.
  Term restored(Term value) const { return initial.isAddress() ? advance(initial, value) : value; }
};

/// The ways in which the studied iteration ends.
struct Ends {
  const State &next;
  const State &finished;
  const State &broken;
};

class Evolution {
public:
  /// With `isRough`, the loop lies in one that is only being studied.
  Evolution(Machine &machine, const State &start, bool isRough);

  std::vector<Carried> carried;

  void addScalar(ObjectId object, int64_t offset, ScalarType type);
  void placePlaceholders();
  /// Takes in what the iteration changed. True if it must be studied again to be of use.
  bool learn(const Ends &ends);
  /// Gives up on finding what is carried: everything is.
  void carryEverything();
  /// `test` and `goesOn` are from the study; the latter is for an iteration that has begun.
  void classify(const Ends &ends, Term test, Term goesOn);

  /// The last iteration that can run, going by the counters' widths.
  Wide lastIteration() const { return last; }
  bool isInvariant(Term term) const;
  /// A rotated pointer that each iteration leaves at a buffer of its own making.
  bool isRenewed(const Carried &one) const;
  /// Each iteration decides it anew, by what it reads from outside.
  bool isFresh(Term atom) const;
  /// Whether a value that the study left is the variable's own from before, or one that owes
  /// nothing to earlier iterations, with nothing but fresh or invariant tests to choose.
  bool isKeptOrReplaced(const Carried &one, Term value) const;
  /// A term of the study as it is in an iteration; what has no closed form keeps its placeholder.
  Term at(Term studied, Term iteration) const;
  /// Whether at() leaves nothing of the study in it.
  bool isClosed(Term studied) const;

  void set(const Carried &one, Term value);
  void refill(const Carried &bytes, Traits extra = 0);

  /// The values after the loop, by running the studied iteration on numbers. Empty if the loop's
  /// way is not fixed or is too long; no term for a value that is not fixed.
  std::vector<Term> replay(Term test, Term breaks,
                           llvm::function_ref<bool(const Carried &)> isWanted);

private:
  bool addChanges(const State &after);
  bool addBytes(ObjectId object, const Cell &cell, llvm::ArrayRef<Cell> was);
  bool followPointer(Carried &one, const State &end);
  bool holdsValues(ObjectId object, const State &end) const;
  Term valueIn(const State &end, const Carried &one);
  const Carried *withPlaceholder(Term term) const;
  bool varies(Term variable) const;
  void limitShifts(Term test, Term goesOn);
  bool isFollower(const Carried &one) const;
  Term valueAt(const Carried &one, Term iteration) const;

  Machine &machine;
  TermPool &terms;
  const State &start;
  const Traits marks;
  const ObjectId firstNewObject;
  /// The state in which the last study began, and the first term that it made.
  State before;
  uint32_t firstNewTerm = 0;
  /// Stand for bytes that were read before it was known that the loop changes them.
  llvm::DenseSet<Term> staleBytes;
  Wide last = mostIterations;
};

} // namespace warplint
