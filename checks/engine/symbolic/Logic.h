// Questions about conditions that their decision diagrams answer without a solver.
#pragma once

#include "engine/symbolic/Term.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

namespace warplint {

/// A comparison or Boolean variable, with the truth value that it takes.
struct Literal {
  Term atom;
  bool holds = true;

  Term term() const { return holds ? atom : !atom; }
};

using AtomFilter = llvm::function_ref<bool(Term atom)>;

/// If-then-else on conditions.
Term decide(Term condition, Term then, Term otherwise);

/// The same condition; as one atom, which only a solver can see into, if its diagram is large.
Term packedIfLarge(Term condition);

/// A simpler condition that agrees with `condition` wherever `context` holds.
Term within(Term condition, Term context);

/// Holds if `condition` does for some truth values of the chosen atoms.
Term forSome(Term condition, AtomFilter chosen);
/// Holds if `condition` does for all truth values of the chosen atoms.
Term forAll(Term condition, AtomFilter chosen);

/// The condition with some of its atoms given their truth values.
Term withAtoms(Term condition, const llvm::DenseMap<Term, bool> &values,
               llvm::DenseMap<Term, Term> &cache);

/// Splits off the literal on the newest atom, if the condition implies one.
std::optional<Literal> takeNewestLiteral(Term &condition);
/// The id of a condition's newest atom; zero for a constant.
uint32_t newestAtomId(Term condition);

size_t sizeOf(Term condition);
std::vector<Term> atomsOf(Term condition);
/// The literals, among the chosen atoms, that hold whenever `condition` does.
std::vector<Literal> impliedLiterals(Term condition, AtomFilter chosen);
/// One way to make a condition true; it must not be the constant false.
std::vector<Literal> satisfyingLiterals(Term condition);

} // namespace warplint
