// Chooses ordinary values for what the host code leaves open, such that given conditions hold.
#pragma once

#include "engine/symbolic/Assignment.h"
#include "engine/symbolic/Logic.h"
#include <llvm/ADT/ArrayRef.h>

namespace warplint {

/// What a concrete value rests on: a bit for each chosen variable, and the flags below.
using Basis = uint64_t;

namespace basis {
inline constexpr unsigned mostVariables = 56;
inline constexpr Basis chosen = (Basis{1} << mostVariables) - 1;
/// One of several values that the code fixes, such as a default.
inline constexpr Basis defaulted = Basis{1} << 57;
/// One of the chosen variables is no input but the result of code out of sight.
inline constexpr Basis opaque = Basis{1} << 58;
/// A size that fits no block evenly, though the grid does not say that this may happen.
inline constexpr Basis speculative = Basis{1} << 59;
/// Loaded data, taken to be zero.
inline constexpr Basis data = Basis{1} << 60;
} // namespace basis

class Inputs {
public:
  Assignment values;

  /// Gives a value near `size` to each variable of the terms that has none yet.
  void choose(llvm::ArrayRef<Term> terms, Wide size);
  /// Changes values until the condition holds, and keeps it so. False if that did not work.
  bool require(Term condition);
  /// Tries to take each choice within `value` towards its input, or towards its default.
  void steer(Term value, bool wantsInput);
  /// Adds to a variable, unless that breaks what was required.
  bool nudge(Term variable, Wide amount, Basis extra);
  Basis basisOf(Term value);

private:
  bool follow(Term condition, unsigned &steps);
  bool repair(const Literal &literal);
  bool trySet(Term variable, Wide value);

  std::vector<Literal> kept;
  llvm::DenseMap<Term, Basis> variables;
  llvm::DenseMap<Term, Basis> known;
  unsigned bitsUsed = 0;
};

} // namespace warplint
