// Chooses ordinary values for what the host code leaves open, such that given conditions hold.
#pragma once

#include "engine/symbolic/ValueSearch.h"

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
/// An extent of the launch that nothing in sight decides, and that was made up.
inline constexpr Basis assumed = Basis{1} << 61;
} // namespace basis

class ChosenInputs : public ValueSearch {
public:
  ChosenInputs() : ValueSearch(Ordinary) {}

  /// Tries to take each choice within `value` towards its input, or towards its default.
  void steer(Term value, bool wantsInput);
  /// Adds to a variable, unless that breaks what was required.
  bool nudge(Term variable, Wide amount, Basis extra);
  /// Remembers its answers, so all that is required must come before it.
  Basis basisOf(Term value);

private:
  llvm::DenseMap<Term, Basis> variables;
  llvm::DenseMap<Term, Basis> known;
  unsigned bitsUsed = 0;
};

} // namespace warplint
