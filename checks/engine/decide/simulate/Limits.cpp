#include "engine/decide/simulate/Limits.h"

#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"

#include <llvm/ADT/MapVector.h>

namespace warplint {
namespace {

constexpr Traits moving = trait::anyThread | trait::anyBlock | trait::iteration | trait::data;

/// An index that moves in larger steps may never meet its limit.
bool takesEveryValue(Term index) {
  return llvm::any_of(Polynomial(index).coefficients(), [](const auto &entry) {
    const auto &factors = entry.first.factors;
    return entry.second == 1 && factors.size() == 1 && factors[0].isVariable() &&
           factors[0].has(moving);
  });
}

llvm::MapVector<Term, Number> limitsOf(const Execution &execution, const Access &access) {
  llvm::MapVector<Term, Number> limits;
  const auto isBound = [](Term atom) {
    return atom.is(Op::Less) && atom[0].has(moving) != atom[1].has(moving);
  };
  for (const auto &[atom, holds] : impliedLiterals(access.condition, isBound)) {
    Term index = atom[holds ? 0 : 1];
    const Values limit = execution.lanes.valueOf(atom[holds ? 1 : 0]);
    if (!index.has(moving) || !limit.areAllKnown() || !takesEveryValue(index))
      continue;
    Number most{limit[0] - (holds ? 1 : 0), limit.basis};
    if (index.is(Op::Add) && index[1].is(Op::Constant)) {
      most.value -= static_cast<int64_t>(index[1]->value);
      index = index[0];
    }
    if (const auto [entry, isNew] = limits.try_emplace(index, most);
        most.value < entry->second.value)
      entry->second = most;
  }
  const auto isMasked = [](Term part) {
    return (part.is(Op::BitAnd) || part.is(Op::Rem)) && part[0].is(Op::Load) &&
           part[1].is(Op::Constant);
  };
  for (const Term masked : partsOf(access.offset, trait::data, isMasked))
    if (!limits.contains(masked[0]))
      limits.try_emplace(masked, Number{static_cast<int64_t>(masked->range.high)});
  return limits;
}

} // namespace

std::optional<Extreme> extremeOf(const Execution &execution, const Access &access) {
  if (!access.offset.has(moving) || access.offset.hasDirectly(trait::unknown))
    return std::nullopt;
  const llvm::MapVector<Term, Number> limits = limitsOf(execution, access);
  const auto atLimits = [&](Term lowered) {
    Substitution values;
    for (const auto &[index, most] : limits)
      values.replace(index, index.like(most.value - (index == lowered ? 1 : 0)));
    return values;
  };
  Substitution atMost = atLimits({});
  const Term offset = atMost(access.offset);
  if (limits.empty() || offset.has(moving) ||
      execution.lanes.reachOf(atMost(access.condition)).sure.none())
    return std::nullopt;
  Extreme extreme;
  extreme.offset = execution.lanes.valueOf(offset);
  if (!extreme.offset.areAllKnown())
    return std::nullopt;
  extreme.basis = extreme.offset.basis;
  for (const auto &[index, most] : limits) {
    const int64_t lowered = execution.lanes.valueOf(atLimits(index)(access.offset))[0];
    if (lowered == extreme.offset[0])
      continue;
    extreme.lowered.push_back(lowered);
    extreme.basis |= most.basis;
    extreme.isLoaded = extreme.isLoaded || index.hasDirectly(trait::data);
  }
  return extreme;
}

} // namespace warplint
