#include "engine/evaluate/machine/Itinerary.h"

#include "engine/symbolic/Rewrite.h"

namespace warplint {

Itinerary::Itinerary(Machine &machine, Evolution &evolution, Term test, Term goesOn, Term breaks)
    : machine(machine), evolution(evolution), test(test), breaks(breaks),
      mustHold(forSome(goesOn, [&](Term atom) { return evolution.isFresh(atom); })),
      hasOpaqueExit(mustHold != forSome(goesOn,
                                        [&](Term atom) {
                                          return evolution.isFresh(atom) &&
                                                 !atom.has(trait::opaque);
                                        })),
      trial(machine.terms.symbol(offsetType, trait::iteration, "k",
                                 Range{0, std::max<Wide>(evolution.lastIteration(), 1)})),
      testAtTrial(evolution.at(test, trial)), last(evolution.lastIteration()) {
  for (const Literal &literal : countingLiterals(testAtTrial)) {
    const Stay stay = stayOf(literal, trial);
    if (!stay.trips.exists() || !evolution.isInvariant(stay.trips))
      continue;
    if (literal.term() == testAtTrial)
      whole = stay;
    if (stay.isExact.isTrue() || !literal.atom.is(Op::Less))
      last = std::clamp<Wide>(stay.trips->range.high - 1, 0, last);
  }
}

std::vector<Literal> Itinerary::countingLiterals(Term condition) const {
  return impliedLiterals(condition, [&](Term atom) {
    return atom.hasDirectly(trait::iteration) &&
           llvm::is_contained(variablesOf(atom, trait::iteration), trial);
  });
}

bool Itinerary::isRolled(std::optional<int64_t> unrollLimit) const {
  // A compiler unrolls a loop that cannot be longer than this, with an exit after each copy.
  constexpr Wide shortLoop = 64;
  const auto isKnownToCompiler = [](Term atom) {
    return atom.has(trait::iteration) && !atom.has(knownOnlyAtRunTime | trait::carried);
  };
  const bool hasKnownLimit = (last < shortLoop && last < evolution.lastIteration()) ||
                             !impliedLiterals(testAtTrial, isKnownToCompiler).empty();
  return testAtTrial.has(trait::data) || !hasKnownLimit || (unrollLimit && *unrollLimit <= last);
}

/// The walked iteration has a rotated pointer at its first buffer, which stands for the later ones
/// only if they are as large.
bool Itinerary::rotatesUnlikeBuffers() const {
  return llvm::any_of(evolution.carried, [&](const Carried &one) {
    if (one.kind != Carried::Rotated || !one.next.exists())
      return false;
    const auto sizeOf = [&](const Target &target) {
      return machine.trace.objects[target.object].size;
    };
    return llvm::any_of(targetsOf(one.initial), [&](const Target &first) {
      return sizeOf(first).exists() && llvm::any_of(targetsOf(one.next), [&](const Target &later) {
               return sizeOf(later) != sizeOf(first);
             });
    });
  });
}

Term Itinerary::isReached(Term iteration, std::vector<Term> &premises) const {
  // On the device, the simulation plays the iterations in order, and needs less help.
  const bool isHost = !machine.isDevice();
  bool needsPremise = isHost && (hasOpaqueExit || rotatesUnlikeBuffers());
  Term reached = machine.terms.boolean(true);
  const auto isKnown = [&](Term term) { return term.exists() && evolution.isInvariant(term); };

  Term rest = testAtTrial;
  for (const Literal &literal : countingLiterals(testAtTrial)) {
    const Stay stay = stayOf(literal, trial);
    const bool isCounted = (stay.mayResume || (isHost && !stay.isMonotonic)) && isKnown(stay.trips);
    if (isCounted)
      reached = reached && less(iteration, stay.trips);
    else if (stay.mayResume)
      needsPremise = true;
    if (isCounted || stay.mayResume || stay.isMonotonic)
      rest = within(rest, literal.term());
  }
  needsPremise = needsPremise || (isHost && !forSome(rest, [&](Term atom) {
                                               return !atom.hasDirectly(trait::iteration) ||
                                                      atom.has(trait::opaque);
                                             }).isTrue());

  // `if (i == n) break;` says nothing against the iterations after n.
  rest = evolution.at(mustHold, trial);
  for (const Literal &literal : countingLiterals(rest)) {
    const bool isInequality = literal.atom.is(Op::Equal) && !literal.holds;
    const Term trips = isHost || isInequality ? stayOf(literal, trial).trips : Term();
    if (isKnown(trips)) {
      reached = reached && !less(trips, iteration);
      rest = within(rest, literal.term());
    } else if (isInequality && !literal.atom.has(trait::opaque)) {
      needsPremise = true;
    }
  }
  if (isHost && isKnown(rest) && !llvm::is_contained(variablesOf(rest, trait::iteration), trial))
    reached = reached && (rest || equal(iteration, 0));
  else if (isHost)
    needsPremise = true;
  if (needsPremise)
    reached = reached && (equal(iteration, 0) || premises.emplace_back(machine.unknown(boolType)));
  return reached;
}

Term Itinerary::finalValueOf(const Carried &one) const {
  if (!trips().exists() || one.movesOn() || !one.atExit.exists() ||
      !evolution.isClosed(one.atExit) ||
      (evolution.lastIteration() < mostIterations &&
       trips()->range.high > evolution.lastIteration()))
    return {};
  return one.restored(evolution.at(one.atExit, trips()));
}

std::vector<Term> Itinerary::replay() const {
  return evolution.replay(test, breaks, [&](const Carried &one) {
    return !trips().exists() || !areTripsExact().isTrue() || !one.hasClosedForm();
  });
}

} // namespace warplint
