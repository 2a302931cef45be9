// Builds arithmetic, casts and choices, simplifying only where the value cannot change.
#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Reals.h"
#include "engine/symbolic/TermPool.h"

#include <algorithm>

namespace warplint {
namespace {

bool isCommutative(Op op) {
  return op == Op::Add || op == Op::Mul || op == Op::BitAnd || op == Op::BitOr ||
         op == Op::BitXor || op == Op::Min || op == Op::Max;
}

bool isChoiceOfConstants(Term term) {
  return term.is(Op::Select) && term[1].is(Op::Constant) &&
         (term[2].is(Op::Constant) || isChoiceOfConstants(term[2]));
}

bool isFlag(Term term) { return boolType.range().contains(term->range); }

Term withConstant(Op op, Term left, Wide right) {
  const Range range = left->range;
  const bool isBelow = range.low >= 0 && range.high < right;
  switch (op) {
  case Op::Add:
    if (left.is(Op::Add) && left[1].is(Op::Constant))
      return left[0] + (left[1]->value + right);
    return right == 0 ? left : Term();
  case Op::Sub:
    if (left->type.kind == ScalarType::Signed ||
        (left.is(Op::Add) && left[1].is(Op::Constant) && left[1]->value >= right))
      return left + -right;
    return right == 0 ? left : Term();
  case Op::Shl:
  case Op::Shr:
  case Op::BitOr:
    return right == 0 ? left : Term();
  case Op::BitXor:
    if (left.is(Op::BitXor) && left[1].equals(right))
      return left[0];
    return right == 0 ? left : Term();
  case Op::Mul:
    if (left.is(Op::Mul) && left[1].is(Op::Constant))
      return left[0] * (left[1] * right);
    return right == 1 ? left : Term();
  case Op::Div:
    return right == 1 ? left : Term();
  case Op::Rem:
    return isBelow ? left : Term();
  case Op::BitAnd:
    return range.low >= 0 && range.high <= right && (right & (right + 1)) == 0 ? left : Term();
  default:
    return {};
  }
}

Term simplified(Op op, Term left, Term right) {
  if (right.is(Op::Constant))
    if (const Term result = withConstant(op, left, right->value); result.exists())
      return result;
  if (left == right && (op == Op::Sub || op == Op::BitXor))
    return left.like(0);
  if (op == Op::Min || op == Op::Max) {
    if (left == right || left->range.high <= right->range.low)
      return cast(op == Op::Min ? left : right, left->type);
    if (right->range.high <= left->range.low)
      return cast(op == Op::Min ? right : left, left->type);
  }
  // `(i < n) & (j < m)` is a guard like any other.
  if ((op == Op::BitAnd || op == Op::BitOr) && isFlag(left) && isFlag(right)) {
    const Term a = toBool(left);
    const Term b = toBool(right);
    return cast(op == Op::BitAnd ? (a && b) : (a || b), left->type);
  }
  return {};
}

Term addressArithmetic(Op op, Term left, Term right) {
  if (op == Op::Add && left.isAddress() != right.isAddress())
    return left.isAddress() ? advance(left, right) : advance(right, left);
  if (op != Op::Sub || !left.isAddress())
    return {};
  if (!right.isAddress())
    return advance(left, left.pool().constant(0) - toOffset(right));
  if (left.is(Op::Pointer) && right.is(Op::Pointer) && left->value == right->value)
    return left[0] - right[0];
  return {};
}

/// `a < b ? a : b` keeps its range only as a minimum.
Term asMinOrMax(Term condition, Term then, Term otherwise) {
  const bool isLiteral =
      !condition.is(Op::Select) || (condition[1].is(Op::Constant) && condition[2].is(Op::Constant));
  const Term atom = condition.is(Op::Select) ? condition[0] : condition;
  if (!isLiteral || !atom.is(Op::Less) || then->type != otherwise->type)
    return {};
  if (atom != condition)
    std::swap(then, otherwise);
  const auto matches = [&](Term low, Term high) {
    const bool isBound =
        high.is(Op::Constant) && (atom[1].equals(high->value) || atom[1].equals(high->value + 1));
    return atom[0] == low && (atom[1] == high || isBound);
  };
  if (matches(then, otherwise))
    return binary(Op::Min, then, otherwise);
  return matches(otherwise, then) ? binary(Op::Max, then, otherwise) : Term();
}

} // namespace

Term binary(Op op, Term left, Term right) {
  TermPool &pool = left.pool();
  if (left.isReal() || right.isReal())
    return pool.derived(left->type, {left, right});
  if (left.isAddress() || right.isAddress())
    if (const Term result = addressArithmetic(op, left, right); result.exists())
      return result;
  const ScalarType type = left->type.kind == ScalarType::Pointer ? sizeType : left->type;
  if (left.is(Op::Constant) && right.is(Op::Constant)) {
    const std::optional<Wide> value = apply(op, type, left->value, right->value);
    return value ? pool.constant(*value, type) : pool.symbol(type, trait::unknown);
  }
  if (isCommutative(op) && left.is(Op::Constant) && left->type == right->type)
    std::swap(left, right);
  if (const Term result = simplified(op, left, right); result.exists())
    return result;
  const Range range = applyToRanges(op, type, left->range, right->range);
  if (range.low == range.high)
    return pool.constant(range.low, type);
  return pool.make(op, type, range, left, right);
}

Term cast(Term term, ScalarType type) {
  TermPool &pool = term.pool();
  if (term->type == type)
    return term;
  if (term.isReal() || type.kind == ScalarType::Real)
    return realCast(term, type);
  if (term.is(Op::Constant))
    return pool.constant(term->value, type);
  if (type == boolType)
    return !equal(term, 0);
  if (term->type == boolType)
    return select(term, pool.constant(1, type), pool.constant(0, type));
  if (term.isAddress() && type.bits == pointerType.bits)
    return term;
  if (isChoiceOfConstants(term)) {
    const Term then = cast(term[1], type);
    return select(term[0], then, cast(term[2], type));
  }
  if (term.is(Op::Cast) &&
      (term->type.range().contains(term[0]->range) || type.bits <= term->type.bits))
    return cast(term[0], type);
  const Range whole = type.range();
  return pool.make(Op::Cast, type, whole.contains(term->range) ? term->range : whole, term);
}

Term select(Term condition, Term then, Term otherwise) {
  if (condition.is(Op::Constant) || then == otherwise)
    return condition.isFalse() ? otherwise : then;
  TermPool &pool = condition.pool();
  const ScalarType type = then->type;
  if (then.isReal() || otherwise.isReal()) {
    const bool filters =
        condition.has(trait::lane) && (then.has(trait::shuffled) || otherwise.has(trait::shuffled));
    return pool.derived(
        type, {then, otherwise},
        (condition->traits & (trait::lane | trait::varying | trait::carried | trait::rough)) |
            (filters ? trait::filtered : 0) | (condition.has(trait::lane) ? trait::sifted : 0));
  }
  if (then.isAddress() || otherwise.isAddress() || type == pointerType)
    return selectAddress(condition, then, otherwise);
  otherwise = cast(otherwise, type);
  if (type == boolType)
    return decide(condition, then, otherwise);
  if (then.is(Op::Select) && then[0] == condition)
    return select(condition, then[1], otherwise);
  if (otherwise.is(Op::Select) && otherwise[0] == condition)
    return select(condition, then, otherwise[2]);
  if (then == otherwise)
    return then;
  if (const Term bound = asMinOrMax(condition, then, otherwise); bound.exists())
    return bound;
  const Range range{std::min(then->range.low, otherwise->range.low),
                    std::max(then->range.high, otherwise->range.high)};
  return pool.make(Op::Select, type, range, condition, then, otherwise);
}

} // namespace warplint
