// Walks over terms: searching them, and rebuilding them with parts replaced.
#pragma once

#include "engine/symbolic/Term.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

namespace warplint {

/// Replaces terms by others, and simplifies what is built on them.
class Substitution {
public:
  /// Set every replacement before the first use; results are remembered.
  void replace(Term from, Term to) { results[from] = to; }
  Term operator()(Term term);

private:
  Term rebuild(Term term);

  llvm::DenseMap<Term, Term> results;
};

Term substituted(Term term, Term from, Term to);

/// Replaces what a path condition decides: its comparisons, and values that it equates to
/// constants.
Substitution factsOf(Term condition);

/// The parts of the terms that satisfy `wanted`, each once. Parts with none of `traits` are
/// skipped.
std::vector<Term> partsOf(llvm::ArrayRef<Term> terms, Traits traits,
                          llvm::function_ref<bool(Term)> wanted);

/// The variables whose own value has one of `traits`.
std::vector<Term> variablesOf(llvm::ArrayRef<Term> terms, Traits traits);

Term withoutCasts(Term term);

/// The values that a tree of choices picks from.
std::vector<Term> choicesOf(Term term);

} // namespace warplint
