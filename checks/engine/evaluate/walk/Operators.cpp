// Conversions and built-in operators.
#include "engine/evaluate/walk/Walker.h"

#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Reals.h"
#include "engine/symbolic/ValueSearch.h"

namespace warplint {

namespace {

Term compare(ir::Binary::Kind kind, Term left, Term right) {
  switch (kind) {
  case ir::Binary::Equal:
    return equal(left, right);
  case ir::Binary::Unequal:
    return !equal(left, right);
  case ir::Binary::Less:
    return less(left, right);
  case ir::Binary::AtLeast:
    return !less(left, right);
  case ir::Binary::Greater:
    return less(right, left);
  default:
    return !less(right, left);
  }
}

Term calculate(const ir::Arithmetic &how, Term left, Term right) {
  if (how.leftStride != 0 && how.rightStride != 0)
    return toOffset(left - right) / how.leftStride;
  if (how.rightStride != 0)
    return calculate({how.op, how.rightStride}, right, left);
  if (how.leftStride != 0)
    return advance(left, toOffset(right) * (how.op == Op::Sub ? -how.leftStride : how.leftStride));
  return left.isReal() ? realArithmetic(how.op, left, right) : binary(how.op, left, right);
}

/// In C, that is an `int`.
Term asResultOf(const ir::Expression &test, Term truth) {
  return test.type->scalar == intType ? cast(truth, intType) : truth;
}

} // namespace

Term Walker::compute(const ir::Convert &conversion) {
  const Term value = evaluate(*conversion.operand);
  noteConversion(conversion, value);
  const std::optional<ScalarType> type = conversion.type->scalar;
  if (conversion.isPlace || !type)
    return value;
  if (type == boolType)
    machine.use(value);
  return type == pointerType ? machine.memory.asPointer(value) : cast(value, *type);
}

Term Walker::compute(const ir::Unary &operation) {
  const Term value = evaluate(*operation.operand);
  machine.use(value);
  if (operation.kind == ir::Unary::Not)
    return asResultOf(operation, !toBool(value));
  if (operation.kind == ir::Unary::Negate)
    return calculate({Op::Sub}, cast(terms.constant(0), operation.scalar), value);
  return binary(Op::BitXor, value, cast(terms.constant(-1), operation.scalar));
}

Term Walker::compute(const ir::Step &operation) {
  const ScalarType type = operation.scalar;
  const Place place = locate(operation.place);
  machine.use(place.address);
  const Term old = machine.load(place, type);
  const ScalarType promoted = type.bits < intType.bits && !old.isReal() ? intType : type;
  const Term one = terms.constant(1);
  const Term changed = cast(calculate(operation.arithmetic, cast(old, promoted),
                                      type == pointerType ? one : cast(cast(one, type), promoted)),
                            type);
  assign(operation.place, place, changed);
  if (!operation.isPrefix)
    return old;
  return operation.isPlace ? place.address : changed;
}

void Walker::assign(const ir::Place &target, const Place &place, Term value) {
  if (!target.isBitField)
    return machine.store(place, value);
  machine.use(value);
  if (const auto [storage, bytes] = bitFields.lookup(place.address); storage.exists())
    machine.giveUp(storage, bytes,
                   {Origin::Approximation, place.site, "shares its bytes with a bit-field"});
  machine.forget(place.address);
}

Term Walker::compute(const ir::Assign &assignment) {
  const std::optional<ScalarType> type = assignment.target->scalar;
  Term value = evaluate(*assignment.value);
  const Place place = locate(assignment.place);
  if (!type) {
    machine.forget(place.address, terms.constant(assignment.target->size));
    return place.address;
  }
  if (assignment.wide) {
    const Term old = cast(machine.load(place, *type), *assignment.wide);
    notePromotion(assignment.promotion);
    value = calculate(assignment.arithmetic, old, value);
  }
  value = type == pointerType ? machine.memory.asPointer(value) : cast(value, *type);
  nameValue(value, assignment.name.view());
  assign(assignment.place, place, value);
  if (assignment.isPlace)
    return place.address;
  return assignment.place.isBitField ? machine.unknown(*type) : value;
}

Term Walker::compute(const ir::Logical &operation) {
  const Term left = condition(*operation.left);
  Term right = terms.boolean(!operation.isAnd);
  branch(operation.isAnd ? left : !left, [&] { right = condition(*operation.right); }, [] {});
  return asResultOf(operation, operation.isAnd ? (left && right) : (left || right));
}

Term Walker::compute(const ir::Binary &operation) {
  const Term left = evaluate(*operation.left);
  const Term right = evaluate(*operation.right);
  if (operation.kind == ir::Binary::Advance)
    return advance(left, right);
  machine.use(left);
  machine.use(right);
  if (operation.kind != ir::Binary::Compute)
    return asResultOf(operation, compare(operation.kind, left, right));
  noteOverflow(operation, left, right);
  const Term result = calculate(operation.arithmetic, left, right);
  noteByteCount(operation.arithmetic.op, result, left, right);
  if (operation.site && result.is(Op::Mul) && machine.muted == 0 &&
      result.has(ValueSearch::open | trait::anyBlock))
    machine.trace.products.try_emplace(result, siteOf(operation.site));
  return result;
}

Term Walker::compute(const ir::Conditional &choice, Term slot) {
  if (choice.common) {
    const Term common = evaluate(*choice.common);
    active->commonOperands[&choice] = common;
  }
  if (!choice.isPlace && !choice.type->scalar && choice.type->size > 0)
    slot = slotFor(choice, slot);
  const Term test = condition(*choice.test);
  std::array<Term, 2> values;
  const auto arm = [&](size_t index, const ir::Expression &expression) {
    const Term value = evaluate(expression, slot);
    if (!machine.state.isDead())
      values[index] = value;
  };
  branch(test, [&] { arm(0, *choice.then); }, [&] { arm(1, *choice.otherwise); });
  if (values[0].exists() && values[1].exists())
    return select(test, values[0], values[1]);
  if (values[0].exists() || values[1].exists())
    return values[values[0].exists() ? 0 : 1];
  return unknownOf(choice, slot);
}

} // namespace warplint
