#include "engine/evaluate/machine/Recurrence.h"

#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"
#include "engine/symbolic/TermPool.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace warplint {
namespace {

/// The term under those casts that keep at least its lowest `bits` bits.
Term underWideCasts(Term term, unsigned bits) {
  while (term.is(Op::Cast) && term->type.bits >= bits)
    term = term[0];
  return term;
}

/// By how much `high - low` falls in each iteration; no term unless that is steady and downwards.
Term fallOf(Term high, Term low, Term iteration) {
  const std::optional<Polynomial> slope = (Polynomial(low) - Polynomial(high)).slope(iteration);
  const bool falls =
      slope && !slope->isZero() &&
      llvm::all_of(slope->coefficients(), [](const auto &entry) { return entry.second > 0; });
  return falls ? slope->toTerm() : Term();
}

/// `high - low` in the first iteration, with each side in its own width.
Term firstGapOf(Term high, Term low, Term iteration) {
  const auto first = [&](Term side) {
    return toOffset(substituted(side, iteration, iteration.like(0)));
  };
  const Term minuend = first(high);
  return minuend - first(low);
}

Stay stayWhileLess(const Literal &literal, Term iteration) {
  const Term high = literal.atom[literal.holds ? 1 : 0];
  const Term low = literal.atom[literal.holds ? 0 : 1];
  Stay stay;
  stay.mayResume = high.hasDirectly(trait::iteration) && high->type.kind == ScalarType::Unsigned;
  const Term step = fallOf(high, low, iteration);
  if (!step.exists())
    return stay;
  const Term gap = firstGapOf(high, low, iteration) + (literal.holds ? 0 : 1);
  stay.trips = binary(Op::Max, (gap + (step - 1)) / step, gap.like(0));
  // A size of 2^63 or more makes a negative gap, and a step need not be positive if none is taken.
  const Term begins = substituted(literal.term(), iteration, iteration.like(0));
  const auto isHuge = [&](Term side) {
    return substituted(side, iteration, iteration.like(0))->range.high > offsetType.range().high;
  };
  if (step->range.low < 0 || isHuge(low))
    stay.trips = select(begins, stay.trips, gap.like(0));
  stay.mayResume =
      stay.mayResume && llvm::is_contained(variablesOf(high, trait::iteration), iteration);
  // An unsigned counter that starts above its bound comes round to it again.
  stay.isMonotonic =
      !stay.mayResume &&
      (low->type.kind != ScalarType::Unsigned || begins.isTrue() ||
       substituted(low, iteration, iteration.like(0))->range.high <= low->type.range().high / 2);
  stay.isExact = stay.mayResume && !step.equals(1)
                     ? !substituted(literal.term(), iteration, stay.trips)
                     : iteration.pool().boolean(true);
  return stay;
}

Stay stayWhileUnequal(Term atom, Term iteration) {
  Stay stay;
  stay.mayResume = true;
  for (const auto &[high, low] : {std::pair(atom[0], atom[1]), std::pair(atom[1], atom[0])}) {
    const Term step = fallOf(high, low, iteration);
    if (!step.exists() || step->range.low < 0)
      continue;
    const Term gap = firstGapOf(high, low, iteration);
    stay.isExact = !less(gap, 0) && equal(gap % step, 0);
    stay.trips = select(stay.isExact, gap / step, gap.like(mostIterations + 1));
  }
  return stay;
}

} // namespace

std::optional<Recurrence> Recurrence::solve(Term initial, Term placeholder, Term next, Term test,
                                            llvm::function_ref<bool(Term)> isInvariant) {
  const ScalarType type = placeholder->type;
  if (type == boolType || type == pointerType || next.isReal())
    return std::nullopt;
  if (const Term step = (Polynomial(next, type.bits) - Polynomial(placeholder)).toTerm();
      isInvariant(step) && (type.bits >= intType.bits || step.equals(0)))
    return Recurrence(Kind::Adds, Op::Add, initial, step);
  const Term operation = underWideCasts(next, type.bits);
  if (operation.is(Op::Sub) && operation[0].equals(1) && operation->type.bits >= type.bits &&
      underWideCasts(operation[1], type.bits) == placeholder)
    return Recurrence(
        Kind::Toggles, Op::BitXor, initial,
        binary(Op::BitXor, initial, cast(initial.pool().constant(1) - toOffset(initial), type)));
  if (operation->op < Op::Add || underWideCasts(operation[0], type.bits) != placeholder ||
      !operation[1].is(Op::Constant) || operation[1]->value < 1)
    return std::nullopt;
  const auto amount = static_cast<uint64_t>(operation[1]->value);
  if (operation.is(Op::BitXor))
    return Recurrence(Kind::Toggles, Op::BitXor, initial, placeholder.like(amount));
  const bool isScaled =
      (operation.is(Op::Mul) || operation.is(Op::Div)) && std::has_single_bit(amount);
  if (!isScaled && !operation.is(Op::Shl) && !operation.is(Op::Shr))
    return std::nullopt;
  const bool shrinks = operation.is(Op::Div) || operation.is(Op::Shr);
  // Only a shift in the variable's own type halves a negative number as the closed form does.
  const bool isPlainShift = operation.is(Op::Shr) && operation[0] == placeholder;
  if (shrinks && !isPlainShift && initial->range.low < 0) {
    const Term negative =
        placeholder.pool().symbol(type, trait::unknown, {}, Range{type.range().low, -1});
    if (!substituted(test, placeholder, negative).isFalse())
      return std::nullopt;
  }
  return Recurrence(Kind::Shifts, shrinks ? Op::Shr : Op::Shl, initial,
                    placeholder.pool().constant(isScaled ? std::countr_zero(amount) : amount));
}

Term Recurrence::valueAt(Term iteration) const {
  switch (kind) {
  case Kind::Adds:
    return cast(toOffset(initial) + (iteration * step), initial->type);
  case Kind::Shifts:
    return binary(op, initial, iteration * step);
  case Kind::Toggles:
    return binary(op, initial, cast(iteration % 2, initial->type) * step);
  }
  return initial;
}

std::optional<Wide> Recurrence::lastIteration() const {
  if (kind != Kind::Shifts)
    return std::nullopt;
  const ScalarType type = initial->type;
  return (type.bits - (type.kind == ScalarType::Signed ? 2 : 1)) / step->value;
}

Stay stayOf(const Literal &literal, Term iteration) {
  if (literal.atom.isVariable())
    return {};
  const auto shifts = [&](Term part) {
    return (part.is(Op::Shr) || part.is(Op::Shl)) && part[1].has(trait::iteration);
  };
  if (llvm::any_of(literal.atom->operands,
                   [&](Term side) { return side.exists() && shifts(withoutCasts(side)); }))
    return {.isMonotonic = true};
  if (literal.atom.is(Op::Less))
    return stayWhileLess(literal, iteration);
  return literal.holds ? Stay{.mayResume = true} : stayWhileUnequal(literal.atom, iteration);
}

} // namespace warplint
