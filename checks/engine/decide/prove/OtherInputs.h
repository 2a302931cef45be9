// Changes one input of a scenario so that its kernel does something that it did not do. With the
// other inputs kept, the question is linear.
#pragma once

#include "engine/decide/Launches.h"
#include "engine/decide/prove/Anatomy.h"
#include "engine/decide/simulate/Scenario.h"
#include "engine/symbolic/Solver.h"

namespace warplint {

class OtherInputs {
public:
  /// The scenario has a launch.
  OtherInputs(const Anatomy &anatomy, Solver &solver, const Scenario &scenario);

  /// Whether a term of the kernel changes with an input at all.
  bool dependsOnOne(Term term) { return !inputsOf(bound(term)).empty(); }
  /// A thread's own array, at an index that always fits it.
  bool staysWithin(const Access &access) const;
  /// Only one that uses shared memory or a buffer of known size can show something new.
  bool needsSecondTrip(const Repeat &loop) const;
  /// The host picks this launch by the remainder of a size, as if for the access's alignment.
  bool isAlignmentTested(const Access &access) const;

  std::optional<Scenario> reaching(const Access &access);
  std::optional<Scenario> repeating(const Repeat &loop);
  /// With a second block.
  std::optional<Scenario> spreading();
  std::optional<Scenario> misaligning(const Access &access);

private:
  std::vector<Term> inputsOf(Term term) const;
  /// The goal is in the host's terms. Only an input that has to give up its divisors for it is
  /// chosen so that `fault` holds too.
  std::optional<Scenario> solve(Term goal, Term fault, const Event *event,
                                llvm::ArrayRef<Term> inputs);

  const Anatomy &anatomy;
  const Trace &trace;
  Solver &solver;
  const Scenario &scenario;
  BoundLaunch bound;
};

} // namespace warplint
