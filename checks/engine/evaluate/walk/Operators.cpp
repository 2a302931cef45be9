// Conversions and built-in operators.
#include "engine/evaluate/walk/Walker.h"

#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Reals.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {

using namespace clang;

namespace {

std::optional<Op> arithmeticOf(BinaryOperatorKind kind) {
  switch (kind) {
  case BO_Add:
    return Op::Add;
  case BO_Sub:
    return Op::Sub;
  case BO_Mul:
    return Op::Mul;
  case BO_Div:
    return Op::Div;
  case BO_Rem:
    return Op::Rem;
  case BO_Shl:
    return Op::Shl;
  case BO_Shr:
    return Op::Shr;
  case BO_And:
    return Op::BitAnd;
  case BO_Or:
    return Op::BitOr;
  case BO_Xor:
    return Op::BitXor;
  default:
    return std::nullopt;
  }
}

Term compare(BinaryOperatorKind kind, Term left, Term right) {
  switch (kind) {
  case BO_EQ:
    return equal(left, right);
  case BO_NE:
    return !equal(left, right);
  case BO_LT:
    return less(left, right);
  case BO_GE:
    return !less(left, right);
  case BO_GT:
    return less(right, left);
  default:
    return !less(right, left);
  }
}

Term arithmetic(Layout &layout, Op op, Term left, QualType leftType, Term right,
                QualType rightType) {
  if (leftType->isPointerType() && rightType->isPointerType())
    return toOffset(left - right) / layout.strideOf(leftType);
  if (rightType->isPointerType())
    return arithmetic(layout, op, right, rightType, left, leftType);
  if (leftType->isPointerType()) {
    const int64_t stride = layout.strideOf(leftType);
    return advance(left, toOffset(right) * (op == Op::Sub ? -stride : stride));
  }
  return left.isReal() ? realArithmetic(op, left, right) : binary(op, left, right);
}

/// A constant need not be stored anywhere, and a lambda may name one without capturing it.
bool namesConstant(const Expr &expression) {
  const Expr *bare = expression.IgnoreParens();
  if (const auto *name = dyn_cast<DeclRefExpr>(bare))
    return name->isNonOdrUse() == NOUR_Constant;
  const auto *member = dyn_cast<MemberExpr>(bare);
  return member != nullptr && member->isNonOdrUse() == NOUR_Constant;
}

} // namespace

Term Walker::evaluateCast(const CastExpr &conversion, Term slot) {
  const Expr &operand = *conversion.getSubExpr();
  const TypeInfo &type = layout.of(conversion.getType());
  switch (conversion.getCastKind()) {
  case CK_LValueToRValue:
  case CK_LValueToRValueBitCast: {
    if (const Term value = namesConstant(operand) ? constantOf(conversion) : Term(); value.exists())
      return value;
    const Place place = placeOf(operand, evaluate(operand));
    if (type.scalar)
      return machine.load(place, *type.scalar);
    slot = slot.exists() ? slot : newTemporary(conversion);
    machine.copy({slot}, place, type);
    return slot;
  }
  case CK_ToVoid: {
    const Term value = evaluate(operand);
    const std::optional<ScalarType> stored = layout.of(operand.getType()).scalar;
    machine.use(operand.isGLValue() && stored ? machine.peek(value, *stored) : value);
    return terms.constant(0);
  }
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return convertToBase(evaluate(operand), conversion);
  case CK_BaseToDerived:
    return convertToDerived(evaluate(operand), conversion);
  case CK_NullToMemberPointer:
  case CK_BaseToDerivedMemberPointer:
  case CK_DerivedToBaseMemberPointer:
  case CK_MemberPointerToBoolean:
    evaluate(operand);
    return unknownOf(conversion, slot);
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_AddressSpaceConversion:
    return evaluate(operand, slot);
  case CK_LValueBitCast: {
    const Term address = evaluate(operand, slot);
    noteConversion(conversion, address);
    return address;
  }
  case CK_Dynamic:
    machine.escape(evaluate(operand), siteOf(conversion));
    return unknownOf(conversion, slot);
  default:
    break;
  }
  const Term value = evaluate(operand);
  // A number has at most 64 bits here, so what is computed in 128 is not followed.
  if (!type.scalar || !layout.of(operand.getType()).scalar ||
      (conversion.getType()->isIntegerType() && type.size > offsetType.bytes()))
    return unknownOf(conversion, slot);
  noteConversion(conversion, value);
  if (type.scalar == boolType)
    machine.use(value);
  return type.scalar == pointerType ? machine.memory.asPointer(value) : cast(value, *type.scalar);
}

Term Walker::evaluateUnary(const UnaryOperator &operation) {
  const Expr &operand = *operation.getSubExpr();
  if (const auto *name = dyn_cast<DeclRefExpr>(&operand);
      name != nullptr && operation.getType()->isMemberDataPointerType()) {
    const auto *field = dyn_cast<FieldDecl>(name->getDecl());
    return field != nullptr ? terms.constant(layout.offsetOf(*field)) : unknownOf(operation, {});
  }
  const Term value = evaluate(operand);
  const UnaryOperatorKind kind = operation.getOpcode();
  if (kind == UO_AddrOf || kind == UO_Deref || kind == UO_Plus || kind == UO_Extension)
    return value;
  const std::optional<ScalarType> type = layout.of(operand.getType()).scalar;
  machine.use(value);
  if (!type)
    return unknownOf(operation, {});
  const auto number = [&](Wide constant) {
    return cast(terms.constant(constant), type == pointerType ? offsetType : *type);
  };
  if (operation.isIncrementDecrementOp()) {
    const Place place = placeOf(operand, value);
    const Term old = machine.load(place, *type);
    const ScalarType promoted = type->bits < intType.bits && !old.isReal() ? intType : *type;
    const Term changed =
        arithmetic(layout, operation.isIncrementOp() ? Op::Add : Op::Sub, cast(old, promoted),
                   operand.getType(), type == pointerType ? number(1) : cast(number(1), promoted),
                   context.IntTy);
    const Term result = assign(operand, place, cast(changed, *type));
    return operation.isPrefix() ? result : old;
  }
  if (kind == UO_Minus)
    return arithmetic(layout, Op::Sub, number(0), context.IntTy, value, context.IntTy);
  if (kind == UO_Not)
    return binary(Op::BitXor, value, number(-1));
  return kind == UO_LNot ? !toBool(value) : unknownOf(operation, {});
}

Term Walker::assign(const Expr &target, const Place &place, Term value) {
  if (!target.refersToBitField()) {
    machine.store(place, value);
    return place.address;
  }
  machine.use(value);
  if (const auto [storage, bytes] = bitFields.lookup(place.address); storage.exists())
    machine.giveUp(storage, bytes,
                   {Origin::Approximation, place.site, "shares its bytes with a bit-field"});
  machine.forget(place.address);
  return place.address;
}

Term Walker::evaluateAssignment(const BinaryOperator &operation) {
  const Expr &lhs = *operation.getLHS();
  const Expr &rhs = *operation.getRHS();
  BinaryOperatorKind kind = operation.getOpcode();
  const std::optional<ScalarType> type = layout.of(lhs.getType()).scalar;
  const llvm::SaveAndRestore assigned(assignedValue, kind == BO_Assign ? &rhs : nullptr);
  Term value = evaluate(rhs);
  const Place place = placeOf(lhs, evaluate(lhs));
  if (!type) {
    machine.forget(place.address, terms.constant(layout.of(lhs.getType()).size));
    return place.address;
  }
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(&operation)) {
    const ScalarType wide = layout.of(compound->getComputationLHSType()).scalar.value_or(*type);
    const Term old = cast(machine.load(place, *type), wide);
    notePromotion(*compound);
    kind = BinaryOperator::getOpForCompoundAssignment(kind);
    value = arithmetic(layout, arithmeticOf(kind).value_or(Op::Add), old, lhs.getType(), value,
                       rhs.getType());
  }
  value = type == pointerType ? machine.memory.asPointer(value) : cast(value, *type);
  if (const auto *name = dyn_cast<DeclRefExpr>(&lhs))
    nameValue(value, name->getDecl()->getNameAsString());
  return assign(lhs, place, value);
}

Term Walker::evaluateBinary(const BinaryOperator &operation, Term slot) {
  const Expr &lhs = *operation.getLHS();
  const Expr &rhs = *operation.getRHS();
  const BinaryOperatorKind kind = operation.getOpcode();
  if (kind == BO_Comma) {
    discard(lhs);
    return evaluate(rhs, slot);
  }
  if (operation.isLogicalOp()) {
    const Term left = condition(lhs);
    Term right = terms.boolean(kind == BO_LOr);
    branch(kind == BO_LAnd ? left : !left, [&] { right = condition(rhs); }, [] {});
    return kind == BO_LAnd ? (left && right) : (left || right);
  }
  const std::optional<ScalarType> type = layout.of(lhs.getType()).scalar;
  if (operation.isAssignmentOp())
    return evaluateAssignment(operation);
  const Term left = evaluate(lhs);
  const Term right = evaluate(rhs);
  if (operation.isPtrMemOp())
    return lhs.getType()->containsErrors() || !rhs.getType()->isMemberDataPointerType()
               ? unknownOf(operation, slot)
               : advance(left, right);
  machine.use(left);
  machine.use(right);
  if (type && operation.isComparisonOp() && kind != BO_Cmp)
    return compare(kind, left, right);
  const std::optional<Op> op = arithmeticOf(kind);
  if (!type || !op || !layout.of(operation.getType()).scalar)
    return unknownOf(operation, slot);
  noteOverflow(operation, *op, left, right);
  const Term result = arithmetic(layout, *op, left, lhs.getType(), right, rhs.getType());
  noteByteCount(*op, result, left, right);
  return result;
}

Term Walker::evaluateConditional(const AbstractConditionalOperator &choice, Term slot) {
  if (const auto *elvis = dyn_cast<BinaryConditionalOperator>(&choice)) {
    const Term common = evaluate(*elvis->getCommon());
    active->opaqueValues[elvis->getOpaqueValue()] = common;
  }
  const TypeInfo &type = layout.of(choice.getType());
  if (!slot.exists() && !choice.isGLValue() && !type.scalar && type.size > 0)
    slot = newTemporary(choice);
  const Term test = condition(*choice.getCond());
  std::array<Term, 2> values;
  const auto arm = [&](size_t index, const Expr &expression) {
    const Term value = evaluate(expression, slot);
    if (!machine.state.isDead())
      values[index] = value;
  };
  branch(test, [&] { arm(0, *choice.getTrueExpr()); }, [&] { arm(1, *choice.getFalseExpr()); });
  if (values[0].exists() && values[1].exists())
    return select(test, values[0], values[1]);
  if (values[0].exists() || values[1].exists())
    return values[values[0].exists() ? 0 : 1];
  return unknownOf(choice, slot);
}

} // namespace warplint
