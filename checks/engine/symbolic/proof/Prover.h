// Proves conditions impossible, with C++'s widths. Unsigned arithmetic and conversions wrap unless
// it first proves that they cannot; what it cannot express may have any value. So "impossible" is a
// proof, under the assumptions that docs/proofs.md states, and anything else is not.
#pragma once

#include "engine/symbolic/Assignment.h"

#include <llvm/ADT/ArrayRef.h>

#include <memory>

namespace warplint {

/// What is known of a thread or a launch, encoded once for many questions.
struct Facts;

/// A symbol that stands for a byte offset or a size, which is taken to fit 64 bits.
struct Measure {
  Term symbol;
  Term value;
};

struct Premises {
  /// Those that a program has evaluated, with their sub-expressions; and what else holds.
  std::vector<Term> conditions;
  std::vector<Measure> measures;
  /// Conversions that make a loop's counter, which is taken not to wrap past its bound.
  std::vector<Term> counters;
  /// Signed arithmetic on values with these traits is taken not to overflow.
  Traits open = 0;
  /// Nor is any other arithmetic of 32 bits or more on them, but for a hash, taken to pass its top.
  bool areInputsModest = false;
};

struct Proof {
  enum Outcome : uint8_t { Impossible, OnlyByWrapping, Open, GaveUp };
  Outcome outcome = GaveUp;
  /// If it is open, values that may make the goal hold. They still have to be checked.
  Assignment example;
};

class Prover {
public:
  explicit Prover(unsigned stepsPerQuestion);
  ~Prover();

  /// They last as long as the prover, and need `base` beside them in each question.
  const Facts *learn(const Premises &premises, const Facts *base = nullptr);
  Proof refute(Term goal, llvm::ArrayRef<const Facts *> known, Traits open);
  uint64_t stepsUsed() const;

  struct State;

private:
  std::unique_ptr<State> state;
};

} // namespace warplint
