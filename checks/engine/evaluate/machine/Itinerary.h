// Which iterations of a studied loop run, and what the last one leaves.
#pragma once

#include "engine/evaluate/machine/Evolution.h"

namespace warplint {

inline constexpr Traits knownOnlyAtRunTime = trait::anyThread | trait::anyBlock | trait::parameter |
                                             trait::input | trait::data | trait::rolled |
                                             trait::lane | trait::varying;

class Itinerary {
public:
  /// The conditions are the study's: that an iteration begins, and that one which has begun leads
  /// to the next, or else to a `break`.
  Itinerary(Machine &machine, Evolution &evolution, Term test, Term goesOn, Term breaks);

  bool mayBreak() const { return !breaks.isFalse(); }
  bool isEndless() const { return test.isTrue(); }
  /// Whatever else holds, what an iteration reads from outside can take it on to the next.
  bool mayAlwaysGoOn() const { return mustHold.isTrue(); }
  /// Whether it goes on depends on something that each iteration gets from out of sight.
  bool isSteeredOutOfSight() const { return hasOpaqueExit; }
  /// No iteration after this one runs.
  Wide lastIteration() const { return last; }
  /// How many iterations run; no term if the test alone does not say.
  Term trips() const { return mayBreak() ? Term() : whole.trips; }
  Term areTripsExact() const { return whole.isExact; }
  /// Whether a compiler must keep it as a loop.
  bool isRolled(std::optional<int64_t> unrollLimit) const;

  /// That all iterations before this one went on. What is not known of that becomes a premise.
  Term isReached(Term iteration, std::vector<Term> &premises) const;
  /// By the closed forms; no term if they do not say.
  Term finalValueOf(const Carried &one) const;
  /// For each carried value that the closed forms leave open; see Evolution::replay.
  std::vector<Term> replay() const;

private:
  std::vector<Literal> countingLiterals(Term condition) const;
  bool rotatesUnlikeBuffers() const;

  Machine &machine;
  Evolution &evolution;
  Term test;
  Term breaks;
  /// What going on demands of values that the program itself computes.
  Term mustHold;
  bool hasOpaqueExit;
  /// A stand-in for the iteration, whose range is not yet known, and the test in terms of it.
  Term trial;
  Term testAtTrial;
  Wide last;
  Stay whole;
};

} // namespace warplint
