#include "engine/decide/simulate/Inputs.h"

#include "engine/symbolic/Rewrite.h"
#include "engine/symbolic/TermPool.h"

namespace warplint {
namespace {

constexpr Traits anyTrait = ~Traits{0};
constexpr Traits open = trait::input | trait::opaque | trait::parameter;
constexpr unsigned stepsPerCondition = 300;
constexpr unsigned deepestChoice = 6;

/// Whether some way through the value's choices needs nothing that is left open.
bool hasDefault(Term value, unsigned depth) {
  if (!value.has(open) || value.isVariable() || depth == 0)
    return !value.has(open);
  if (value.is(Op::Select))
    return hasDefault(value[1], depth - 1) || hasDefault(value[2], depth - 1);
  return hasDefault(value[0], depth - 1) && (!value[1].exists() || hasDefault(value[1], depth - 1));
}

} // namespace

void Inputs::choose(llvm::ArrayRef<Term> terms, Wide size) {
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

bool Inputs::trySet(Term variable, Wide value) {
  if (!variable->range.contains({value, value}))
    return false;
  const Wide old = values.evaluate(variable).value_or(0);
  values.set(variable, value);
  known.clear();
  // The newest literal is the one being repaired, and the likeliest to fail.
  if (llvm::all_of(llvm::reverse(kept), [&](const Literal &one) {
        return values.evaluate(one.atom) == (one.holds ? 1 : 0);
      }))
    return true;
  values.set(variable, old);
  return false;
}

bool Inputs::repair(const Literal &literal) {
  llvm::SmallVector<Wide, 24> candidates{256, 64, 32, 4096, 65536, 16, 8};
  if (!literal.atom.isVariable())
    for (const Term side : {literal.atom[1], literal.atom[0]})
      if (const std::optional<Wide> value = values.evaluate(side))
        candidates.append({*value * 2, *value, *value - 1, *value + 1});
  candidates.append({4, 2, 1, 0});
  const std::vector<Term> changeable = variablesOf(literal.atom, anyTrait);
  for (const Wide value : candidates)
    for (const Term variable : changeable)
      if (!variable.is(Op::Pointer) && value >= 0 && trySet(variable, value))
        return true;
  return false;
}

bool Inputs::follow(Term condition, unsigned &steps) {
  if (condition.is(Op::Constant))
    return condition.isTrue();
  const bool isAtom = !condition.is(Op::Select);
  const Term atom = isAtom ? condition : condition[0];
  const bool current = values.holds(atom);
  for (const bool holds : {current, !current}) {
    const Term rest = isAtom ? condition.pool().boolean(holds) : condition[holds ? 1 : 2];
    if (rest.isFalse() || ++steps > stepsPerCondition)
      continue;
    kept.push_back({atom, holds});
    if ((values.evaluate(atom) == (holds ? 1 : 0) || repair(kept.back())) && follow(rest, steps))
      return true;
    kept.pop_back();
  }
  return false;
}

bool Inputs::require(Term condition) {
  unsigned steps = 0;
  return follow(condition, steps);
}

void Inputs::steer(Term value, bool wantsInput) {
  const auto isChoice = [](Term part) { return part.is(Op::Select) && part->type != boolType; };
  for (const Term choice : partsOf(value, open, isChoice)) {
    const bool firstIsDefault = hasDefault(choice[1], deepestChoice);
    if (firstIsDefault != hasDefault(choice[2], deepestChoice))
      require(firstIsDefault != wantsInput ? choice[0] : !choice[0]);
    else if (firstIsDefault && choice[1].has(open) != choice[2].has(open))
      require(choice[1].has(open) == wantsInput ? choice[0] : !choice[0]);
  }
}

bool Inputs::nudge(Term variable, Wide amount, Basis extra) {
  if (!trySet(variable, values.evaluate(variable).value_or(0) + amount))
    return false;
  const Basis own = basisOf(variable);
  variables[variable] = own | extra;
  known.clear();
  return true;
}

Basis Inputs::basisOf(Term value) {
  if (!value.exists() || value.is(Op::Constant) || value.is(Op::Pointer))
    return 0;
  if (value.isVariable()) {
    if (!value.hasDirectly(open) || value->type == boolType)
      return basis::defaulted;
    Basis &own = variables[value];
    // Variables past the last bit cannot be told apart, so little is concluded from them.
    if (own == 0) {
      const bool isLast = bitsUsed == basis::mostVariables - 1;
      own =
          (Basis{1} << bitsUsed) | (isLast || value.hasDirectly(trait::opaque) ? basis::opaque : 0);
      bitsUsed += isLast ? 0 : 1;
    }
    return own;
  }
  if (const auto found = known.find(value); found != known.end())
    return found->second;
  Basis all = 0;
  if (value.is(Op::Select)) {
    // Two choices by code out of sight may be one and the same, and so rule this pair out.
    all = basisOf(value[values.holds(value[0]) ? 1 : 2]) | basis::defaulted |
          (value[0].has(trait::opaque) ? basis::opaque : 0);
  } else {
    for (const Term operand : value->operands)
      all |= basisOf(operand);
  }
  return known[value] = all;
}

} // namespace warplint
