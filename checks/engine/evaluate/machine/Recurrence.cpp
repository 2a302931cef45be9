#include "engine/evaluate/machine/Recurrence.h"

#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"
#include "engine/symbolic/TermPool.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace warplint {
namespace {

constexpr Wide mostIterations = (Wide{1} << 31) - 1;

bool isInvariant(Term term, uint32_t firstNewTerm) {
  return !term.has(trait::carried) &&
         llvm::none_of(variablesOf(term, trait::opaque), [&](Term variable) {
           return variable.is(Op::Symbol) && variable->id >= firstNewTerm;
         });
}

/// The iterations until `distance`, which must fall as the iteration rises, is no longer positive.
Term stepsToZero(const Polynomial &distance, Term iteration) {
  const std::optional<Polynomial> slope = distance.slope(iteration);
  if (!slope || slope->isZero() ||
      !llvm::all_of(slope->coefficients(), [](const auto &entry) { return entry.second < 0; }))
    return {};
  const Term start = distance
                         .filter([&](const Polynomial::Monomial &monomial) {
                           return !llvm::is_contained(monomial.factors, iteration);
                         })
                         .toTerm();
  const Term step = (slope->filter([](const auto &) { return false; }) - *slope).toTerm();
  return binary(Op::Max, (start + (step - 1)) / step, start.like(0));
}

Term tripsOf(const Literal &literal, Term iteration) {
  if (literal.atom.isVariable())
    return {};
  const Polynomial left(literal.atom[0]);
  const Polynomial right(literal.atom[1]);
  if (literal.atom.is(Op::Less))
    return stepsToZero(literal.holds ? right - left : left - right - Polynomial(iteration.like(-1)),
                       iteration);
  if (literal.holds)
    return {};
  const Term upwards = stepsToZero(right - left, iteration);
  return upwards.exists() ? upwards : stepsToZero(left - right, iteration);
}

} // namespace

std::optional<Recurrence> Recurrence::solve(Term placeholder, Term next, uint32_t firstNewTerm) {
  const ScalarType type = placeholder->type;
  if (type == boolType || next.isReal())
    return std::nullopt;
  if (const Term step = (Polynomial(next) - Polynomial(placeholder)).toTerm();
      isInvariant(step, firstNewTerm))
    return Recurrence(Kind::Adds, Op::Add, step, type);
  const Term operation = withoutCasts(next);
  if (operation.is(Op::Sub) && operation[0].equals(1) && withoutCasts(operation[1]) == placeholder)
    return Recurrence(Kind::Toggles, Op::BitXor, placeholder.like(1), type);
  if (operation->op < Op::Add || withoutCasts(operation[0]) != placeholder ||
      !operation[1].is(Op::Constant) || operation[1]->value < 1)
    return std::nullopt;
  const auto amount = static_cast<uint64_t>(operation[1]->value);
  if (operation.is(Op::BitXor))
    return Recurrence(Kind::Toggles, Op::BitXor, placeholder.like(amount), type);
  if (operation.is(Op::Shl) || operation.is(Op::Shr))
    return Recurrence(Kind::Shifts, operation->op, placeholder.pool().constant(amount), type);
  if ((operation.is(Op::Mul) || operation.is(Op::Div)) && std::has_single_bit(amount))
    return Recurrence(Kind::Shifts, operation.is(Op::Mul) ? Op::Shl : Op::Shr,
                      placeholder.pool().constant(std::countr_zero(amount)), type);
  return std::nullopt;
}

Term Recurrence::valueAt(Term initial, Term iteration) const {
  switch (kind) {
  case Kind::Adds:
    return cast(toOffset(initial) + (iteration * step), type);
  case Kind::Shifts:
    return binary(op, initial, iteration * step);
  case Kind::Toggles:
    return binary(op, initial, cast(iteration % 2, type) * step);
  }
  return initial;
}

Wide Recurrence::lastIteration() const {
  return kind == Kind::Shifts ? (type.bits - 2) / step->value : mostIterations;
}

LoopBound boundOf(Term condition, Term iteration) {
  LoopBound bound;
  const auto counts = [&](Term atom) {
    return atom.hasDirectly(trait::iteration) &&
           llvm::is_contained(variablesOf(atom, trait::iteration), iteration);
  };
  for (const Literal &literal : impliedLiterals(condition, counts)) {
    const Term trips = tripsOf(literal, iteration);
    const bool wrapsBelowZero = literal.atom.is(Op::Less) && !literal.holds &&
                                literal.atom[0]->type.kind == ScalarType::Unsigned;
    const bool isShift = !partsOf(literal.atom, trait::iteration, [](Term part) {
                            return part.is(Op::Shr) && part[1].has(trait::iteration);
                          }).empty();
    bound.mayResume =
        bound.mayResume || (!isShift && (literal.atom.is(Op::Equal) || wrapsBelowZero));
    if (!trips.exists())
      continue;
    if (literal.term() == condition)
      bound.trips = trips;
    bound.lastIteration =
        std::clamp<Wide>(trips->range.high - 1, 0, bound.lastIteration.value_or(mostIterations));
  }
  return bound;
}

} // namespace warplint
