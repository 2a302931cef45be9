#include "engine/decide/simulate/Inputs.h"

#include "engine/symbolic/Rewrite.h"
#include "engine/symbolic/TermPool.h"

namespace warplint {
namespace {

constexpr unsigned deepestChoice = 6;

/// Whether some way through the value's choices needs nothing that is left open.
bool hasDefault(Term value, unsigned depth) {
  constexpr Traits open = ValueSearch::open;
  if (!value.has(open) || value.isVariable() || depth == 0)
    return !value.has(open);
  if (value.is(Op::Select))
    return hasDefault(value[1], depth - 1) || hasDefault(value[2], depth - 1);
  return hasDefault(value[0], depth - 1) && (!value[1].exists() || hasDefault(value[1], depth - 1));
}

} // namespace

void ChosenInputs::steer(Term value, bool wantsInput) {
  const auto isChoice = [](Term part) { return part.is(Op::Select) && part->type != boolType; };
  for (const Term choice : partsOf(value, open, isChoice)) {
    const bool firstIsDefault = hasDefault(choice[1], deepestChoice);
    if (firstIsDefault != hasDefault(choice[2], deepestChoice))
      require(firstIsDefault != wantsInput ? choice[0] : !choice[0]);
    else if (firstIsDefault && choice[1].has(open) != choice[2].has(open))
      require(choice[1].has(open) == wantsInput ? choice[0] : !choice[0]);
  }
  known.clear();
}

bool ChosenInputs::nudge(Term variable, Wide amount, Basis extra) {
  known.clear();
  if (!trySet(variable, values.evaluate(variable).value_or(0) + amount))
    return false;
  const Basis own = basisOf(variable);
  variables[variable] = own | extra;
  return true;
}

Basis ChosenInputs::basisOf(Term value) {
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
