// Looks for values that make conditions hold, without a solver: it starts from values of one size
// and changes a variable at a time. Finding none shows nothing.
#pragma once

#include "engine/symbolic/Assignment.h"
#include "engine/symbolic/Logic.h"

#include <llvm/ADT/ArrayRef.h>

namespace warplint {

class ValueSearch {
public:
  /// What a variable is changed to: the value next to the bound that it breaks, or a round size.
  enum Taste : uint8_t { Nearest, Ordinary };
  /// What the code leaves open.
  static constexpr Traits open = trait::input | trait::opaque | trait::parameter;

  explicit ValueSearch(Taste taste) : taste(taste) {}

  Assignment values;
  /// How many values have been tried, which is what a search costs.
  uint64_t trials = 0;

  /// Gives a value near `size` to each variable of the terms that has none yet.
  void choose(llvm::ArrayRef<Term> terms, Wide size);
  /// Changes values until the condition holds, and keeps it so. False if that did not work.
  bool require(Term condition);
  bool require(const Literal &literal);
  /// False, with nothing changed, if the value breaks what was required.
  bool trySet(Term variable, Wide value);

private:
  bool follow(Term condition, unsigned &steps);
  /// Of the newest that is kept.
  bool repair();
  /// A product gets to a constant only if all its factors change.
  bool repairTogether();
  llvm::SmallVector<Wide, 24> candidatesFor(Term atom) const;

  Taste taste;
  /// Each with its variables.
  std::vector<std::pair<Literal, std::vector<Term>>> kept;
};

} // namespace warplint
