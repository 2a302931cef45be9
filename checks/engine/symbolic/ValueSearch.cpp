#include "engine/symbolic/ValueSearch.h"

#include "engine/symbolic/Rewrite.h"

#include <algorithm>

namespace warplint {
namespace {

constexpr Traits anyTrait = ~Traits{0};
constexpr unsigned stepsPerCondition = 300;
/// Each trial evaluates the atom again, which takes long for one with many variables.
constexpr size_t mostChanged = 32;

} // namespace

void ValueSearch::choose(llvm::ArrayRef<Term> terms, Wide size) {
  for (const Term variable : variablesOf(terms, anyTrait)) {
    if (values.isSet(variable))
      continue;
    Wide value = size;
    if (variable.is(Op::Pointer))
      value = (variable->value + 1) << 32;
    else if (!variable.hasDirectly(open))
      value = 0;
    values.set(variable, std::clamp(value, variable->range.low, variable->range.high));
  }
}

bool ValueSearch::trySet(Term variable, Wide value) {
  if (!variable->range.contains({value, value}))
    return false;
  ++trials;
  const Wide old = values.evaluate(variable).value_or(0);
  values.set(variable, value);
  // The newest literal is the one being repaired, and the likeliest to fail.
  if (llvm::all_of(llvm::reverse(kept), [&](const auto &entry) {
        const auto &[one, variables] = entry;
        return !llvm::is_contained(variables, variable) ||
               values.evaluate(one.atom) == (one.holds ? 1 : 0);
      }))
    return true;
  values.set(variable, old);
  return false;
}

llvm::SmallVector<Wide, 24> ValueSearch::candidatesFor(Term atom) const {
  if (taste == Nearest) {
    const Wide bound = atom.isVariable() ? 0 : values.evaluate(atom[1]).value_or(0);
    return {bound, bound + 1, bound - 1};
  }
  llvm::SmallVector<Wide, 24> candidates{256, 64, 32, 4096, 65536, 16, 8};
  // A count of tiles is a multiple of anything where it is zero, but then nothing runs.
  if (atom.is(Op::Equal) && atom[0].is(Op::Rem) && atom[0][0].is(Op::Div))
    candidates.insert(candidates.begin() + 1, 4096);
  if (!atom.isVariable())
    for (const Term side : {atom[1], atom[0]})
      if (const std::optional<Wide> value = values.evaluate(side))
        candidates.append({*value * 2, *value, *value - 1, *value + 1});
  candidates.append({4, 2, 1, 0});
  llvm::erase_if(candidates, [](Wide value) { return value < 0; });
  return candidates;
}

bool ValueSearch::repair() {
  const auto &[literal, variables] = kept.back();
  llvm::ArrayRef<Term> changeable = variables;
  // An atom that lacks a variable has no value, whatever the others are.
  const auto isUnset = [&](Term variable) { return !values.isSet(variable); };
  if (const auto *unset = llvm::find_if(changeable, isUnset);
      unset != changeable.end() && !values.evaluate(literal.atom)) {
    if (llvm::count_if(changeable, isUnset) > 1)
      return false;
    changeable = *unset;
  }
  for (const Wide value : candidatesFor(literal.atom))
    for (const Term variable : changeable.take_front(mostChanged))
      if (!variable.is(Op::Pointer) && trySet(variable, value))
        return true;
  return repairTogether();
}

bool ValueSearch::repairTogether() {
  const auto [literal, changeable] = kept.back();
  if (!literal.holds || !literal.atom.is(Op::Equal) || !literal.atom[1].is(Op::Constant) ||
      !withoutCasts(literal.atom[0]).is(Op::Mul) || changeable.size() > mostChanged)
    return false;
  const Assignment before = values;
  kept.pop_back();
  for (const Term variable : changeable)
    if (!variable.is(Op::Pointer))
      trySet(variable, 1);
  kept.emplace_back(literal, changeable);
  if (llvm::any_of(changeable, [&](Term one) { return trySet(one, literal.atom[1]->value); }))
    return true;
  values = before;
  return false;
}

bool ValueSearch::require(const Literal &literal) {
  kept.emplace_back(literal, variablesOf(literal.atom, anyTrait));
  if (values.evaluate(literal.atom) == (literal.holds ? 1 : 0) || repair())
    return true;
  kept.pop_back();
  return false;
}

bool ValueSearch::follow(Term condition, unsigned &steps) {
  if (condition.is(Op::Constant))
    return condition.isTrue();
  const bool isAtom = !condition.is(Op::Select);
  const Term atom = isAtom ? condition : condition[0];
  const bool current = values.holds(atom);
  for (const bool holds : {current, !current}) {
    const Term rest = isAtom ? condition.like(holds ? 1 : 0) : condition[holds ? 1 : 2];
    if (rest.isFalse() || ++steps > stepsPerCondition || !require(Literal{atom, holds}))
      continue;
    if (follow(rest, steps))
      return true;
    kept.pop_back();
  }
  return false;
}

bool ValueSearch::require(Term condition) {
  unsigned steps = 0;
  return follow(condition, steps);
}

} // namespace warplint
