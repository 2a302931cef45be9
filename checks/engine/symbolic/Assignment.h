// Concrete evaluation, with C++'s widths and wrap-around.
#pragma once

#include "engine/symbolic/Term.h"

#include <llvm/ADT/DenseMap.h>

namespace warplint {

/// Values for variables. With enough of them to make a fault happen, a witness.
class Assignment {
public:
  /// Setting a constant does nothing, so an index whose extent is one needs no special case.
  void set(Term variable, Wide value);
  bool isSet(Term variable) const { return values.contains(variable); }

  /// Nothing if the term needs a variable that has no value, or divides by zero.
  std::optional<Wide> evaluate(Term term) const;
  bool holds(Term condition) const { return evaluate(condition) == 1; }
  /// For messages about a witness, where a value that does not matter reads as its lowest.
  int64_t operator[](Term term) const;

private:
  std::optional<Wide> compute(Term term) const;

  llvm::SmallDenseMap<Term, Wide, 8> values;
  mutable llvm::SmallDenseMap<Term, std::optional<Wide>, 32> known;
};

} // namespace warplint
