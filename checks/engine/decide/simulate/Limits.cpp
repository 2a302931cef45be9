#include "engine/decide/simulate/Limits.h"

#include "engine/decide/Launches.h"
#include "engine/decide/simulate/Strays.h"
#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"

#include <bit>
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
    if ((!part.is(Op::BitAnd) && !part.is(Op::Rem)) || !part[1].is(Op::Constant))
      return false;
    const Term field = withoutCasts(part[0]);
    return field.is(Op::Load) || (field.is(Op::Shr) && withoutCasts(field[0]).is(Op::Load));
  };
  for (const Term masked : partsOf(access.offset, trait::data, isMasked))
    if (!limits.contains(masked[0]))
      limits.try_emplace(masked, Number{static_cast<int64_t>(masked->range.high)});
  return limits;
}

struct Extreme {
  /// The access's offset with each index at the largest value that it is allowed.
  Values offset;
  /// The offsets with one of those indices lower by one.
  llvm::SmallVector<int64_t, 3> lowered;
  bool isLoaded = false;
  Basis basis = 0;
};

/// Nothing unless guards or masks bound every index in the address.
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

/// `i <= n` with a constant argument reads `i < n + 1`. Gives that argument, if the bound is none.
Term argumentBelow(const Execution &execution, Term bound) {
  const auto isPassed = [&](Wide value) {
    return llvm::any_of(execution.kernel.parameters,
                        [&](const Binding &one) { return one.parameter.equals(value); });
  };
  return bound.is(Op::Constant) && isPassed(bound->value - 1) && !isPassed(bound->value) ? bound - 1
                                                                                         : Term();
}

std::optional<Violated<LooseGuard>> findInclusiveGuard(const Execution &execution,
                                                       const Access &access) {
  const auto isIndex = [](Term side) {
    return side.hasDirectly(trait::anyBlock) && side.hasDirectly(trait::anyThread);
  };
  const auto isOnIndex = [&](Term atom) {
    return atom.is(Op::Less) && (isIndex(atom[0]) || isIndex(atom[1]));
  };
  const Scenario &scenario = execution.scenario;
  for (const auto &[atom, holds] : impliedLiterals(access.condition, isOnIndex)) {
    const Term index = atom[holds ? 0 : 1];
    const Term most = holds ? argumentBelow(execution, atom[1]) : atom[0];
    if (!most.exists() || !isIndex(index) ||
        (!holds && (!most.has(trait::parameter) || most.has(moving))) ||
        Polynomial(most).constantPart() < 0)
      continue;
    const bool startsAtZero =
        Polynomial(index).constantPart() == 0 && Polynomial(access.offset).constantPart() >= 0;
    if (!startsAtZero ||
        partsOf(access.offset, trait::anyBlock, [&](Term part) { return part == index; }).empty())
      continue;
    const unsigned axis = std::countr_zero((index->traits & trait::anyBlock) / trait::blockX);
    const std::optional<Rounding> rounding =
        scenario.launch != nullptr ? roundingOf(scenario.launch->grid[axis]) : std::nullopt;
    const Values limit = execution.lanes.valueOf(most);
    const int64_t threads = scenario.grid[axis] * scenario.block[axis];
    if (rounding ? scenario.inputs.evaluate(rounding->items) != limit[0]
                 : !most.is(Op::Symbol) && (scenario.launch == nullptr || limit[0] > threads ||
                                            limit[0] <= threads - scenario.block[axis]))
      continue;
    return Violated<LooseGuard>{
        {.limit = most, .isGridMadeForLimit = rounding.has_value()},
        provenanceOf(execution, rounding ? limit.basis : basis::opaque, false)};
  }
  return std::nullopt;
}

} // namespace

std::optional<Violated<LooseGuard>> findLooseGuard(const Execution &execution,
                                                   const Access &access) {
  const Buffer buffer = execution.bufferOf(access);
  if (!buffer.size)
    return findInclusiveGuard(execution, access);
  const std::optional<Extreme> extreme = extremeOf(execution, access);
  if (!extreme)
    return findInclusiveGuard(execution, access);
  const int64_t last = buffer.size->value - buffer.start->value - access.width();
  const bool isOffByOne =
      llvm::any_of(extreme->lowered, [&](int64_t offset) { return offset <= last; });
  if (extreme->offset[0] <= last || !(isOffByOne || extreme->isLoaded) ||
      !isEvidence(extreme->basis | buffer.start->basis, buffer))
    return std::nullopt;
  const Basis rests = (extreme->basis | buffer.size->basis) & ~basis::assumed;
  const bool isLatent = (rests & basis::chosen) == 0 && !extreme->isLoaded;
  const int64_t element = (buffer.start->value + extreme->offset[0]) / access.width();
  return Violated<LooseGuard>{
      {element, isLatent, {}, false},
      provenanceOf(execution, isLatent ? basis::speculative : rests, false)};
}

} // namespace warplint
