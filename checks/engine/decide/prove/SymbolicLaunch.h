// A launch with threads whose indices are variables. Each has its own copy of all that may differ
// between threads, but loads from a buffer that nobody writes are one function of the address.
#pragma once

#include "engine/decide/prove/Anatomy.h"
#include "engine/decide/simulate/Scenario.h"
#include "engine/symbolic/Rewrite.h"
#include "engine/symbolic/proof/Prover.h"

namespace warplint {

struct SymbolicThread {
  Dim3 threadIdx;
  Dim3 blockIdx;
  /// The launch has this thread.
  Term exists;
  Substitution values;

  /// A term of the kernel as this thread has it, in the host's terms.
  Term operator()(Term term) { return values(term); }
};

/// One of the buffers that an object of the kernel may be.
struct Home {
  Term guard;
  ObjectId buffer = 0;
  Term start;
  /// No term where it is out of sight.
  Term size;
};

/// A symbol for an offset or a size, to use in goals, and what is known with it.
struct Visit {
  const Facts *facts = nullptr;
  Term offset;
};

/// Where the block is one of a few constants, a way to fix it at each. Otherwise one that changes
/// nothing.
std::vector<Substitution> casesOf(const Launch &launch);

class SymbolicLaunch {
public:
  /// With any arguments, and any shape up to the largest of these. With no launch, any shape at
  /// all.
  SymbolicLaunch(const Anatomy &anatomy, Prover &prover, llvm::ArrayRef<const Launch *> launches);
  /// `choice` is one of casesOf().
  SymbolicLaunch(const Anatomy &anatomy, Prover &prover, const Launch &launch, Substitution choice);
  /// With the scenario's numbers for the shape, the arguments and the buffers.
  SymbolicLaunch(const Anatomy &anatomy, Prover &prover, const Scenario &scenario);

  const Anatomy &anatomy;
  /// Any thread; any of the same block; and any of the grid.
  SymbolicThread first;
  SymbolicThread sibling;
  SymbolicThread stranger;
  Dim3 blockDim;

  llvm::ArrayRef<Home> homesOf(ObjectId object);
  bool mayShareBuffer(ObjectId one, ObjectId other);
  /// The thread makes the bundle's first access. A lean visit leaves out the guards that compute
  /// more than the offset does; most proofs need none of them, and are far easier without.
  Visit visitOf(SymbolicThread &thread, const Bundle &bundle, bool isLean);
  static bool hasLeanVisit(const Bundle &bundle);
  /// For a value of the host's.
  Visit measure(Term value);
  Proof refute(Term goal, llvm::ArrayRef<Visit> visits);

private:
  void addHomes(const Launch &launch, Substitution &choice);
  void makeThreads(const Dim3 &grid, const Substitution &shared);
  void addPath(Term condition, llvm::ArrayRef<Term> passed);
  const Facts *hostFacts();

  Prover &prover;
  TermPool &terms;
  /// What the host knows, which is learned when the first question comes.
  Premises premises;
  const Facts *base = nullptr;
  std::map<ObjectId, std::vector<Home>> homes;
  std::map<std::tuple<const SymbolicThread *, const Bundle *, bool>, Visit> visits;
  llvm::DenseMap<Term, Visit> measures;
};

} // namespace warplint
