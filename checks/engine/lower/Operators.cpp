// Built-in operators.
#include "engine/lower/Lowering.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {

using namespace clang;

namespace {

template <typename Value>
std::optional<Value> lookUp(BinaryOperatorKind kind,
                            std::initializer_list<std::pair<BinaryOperatorKind, Value>> table) {
  for (const auto &[key, value] : table)
    if (key == kind)
      return value;
  return std::nullopt;
}

std::optional<Op> arithmeticOf(BinaryOperatorKind kind) {
  return lookUp<Op>(kind, {{BO_Add, Op::Add},
                           {BO_Sub, Op::Sub},
                           {BO_Mul, Op::Mul},
                           {BO_Div, Op::Div},
                           {BO_Rem, Op::Rem},
                           {BO_Shl, Op::Shl},
                           {BO_Shr, Op::Shr},
                           {BO_And, Op::BitAnd},
                           {BO_Or, Op::BitOr},
                           {BO_Xor, Op::BitXor}});
}

std::optional<ir::Binary::Kind> comparisonOf(BinaryOperatorKind kind) {
  return lookUp<ir::Binary::Kind>(kind, {{BO_EQ, ir::Binary::Equal},
                                         {BO_NE, ir::Binary::Unequal},
                                         {BO_LT, ir::Binary::Less},
                                         {BO_GE, ir::Binary::AtLeast},
                                         {BO_GT, ir::Binary::Greater},
                                         {BO_LE, ir::Binary::AtMost}});
}

} // namespace

ir::Expression &Lowering::lowerUnary(const UnaryOperator &operation) {
  const Expr &operand = *operation.getSubExpr();
  if (const auto *name = dyn_cast<DeclRefExpr>(&operand);
      name != nullptr && operation.getType()->isMemberDataPointerType()) {
    const auto *field = dyn_cast<FieldDecl>(name->getDecl());
    if (field == nullptr)
      return unknown(operation);
    auto &node = make<ir::Constant>(operation);
    node.scalar = offsetType;
    node.integer = offsetOf(*field);
    return node;
  }
  const UnaryOperatorKind kind = operation.getOpcode();
  if (kind == UO_AddrOf || kind == UO_Deref || kind == UO_Plus || kind == UO_Extension)
    return lowerThrough(operand);
  const std::optional<ScalarType> type = typeOf(operand.getType())->scalar;
  if (type && operation.isIncrementDecrementOp()) {
    auto &node = make<ir::Step>(operation);
    lowerPlace(node.place, operand);
    node.scalar = *type;
    node.isPrefix = operation.isPrefix();
    node.arithmetic = {operation.isIncrementOp() ? Op::Add : Op::Sub, strideOf(operand.getType())};
    return node;
  }
  if (!type || (kind != UO_Minus && kind != UO_Not && kind != UO_LNot)) {
    ir::Unknown &node = unknown(operation, {&operand});
    node.usesOperands = true;
    return node;
  }
  auto &node = make<ir::Unary>(operation);
  if (kind != UO_Minus)
    node.kind = kind == UO_Not ? ir::Unary::Complement : ir::Unary::Not;
  node.scalar = *type;
  node.operand = &lower(operand);
  return node;
}

ir::Expression &Lowering::lowerAssignment(const BinaryOperator &operation) {
  const Expr &lhs = *operation.getLHS();
  const Expr &rhs = *operation.getRHS();
  if (lhs.getType()->isRecordType() && !context.getLangOpts().CPlusPlus) {
    auto &node = make<ir::Copy>(operation);
    node.copied = typeOf(lhs.getType());
    lowerPlace(node.target, lhs);
    node.source.address = &lower(rhs);
    return node;
  }
  auto &node = make<ir::Assign>(operation);
  node.target = typeOf(lhs.getType());
  const llvm::SaveAndRestore assigned(assignedValue,
                                      operation.getOpcode() == BO_Assign ? &rhs : nullptr);
  node.value = &lower(rhs);
  lowerPlace(node.place, lhs);
  if (const auto *name = dyn_cast<DeclRefExpr>(&lhs))
    node.name = image.text(name->getDecl()->getNameAsString());
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(&operation)) {
    const std::optional<ScalarType> wide = typeOf(compound->getComputationLHSType())->scalar;
    node.wide = wide ? wide : node.target->scalar;
    lowerPromotion(node.promotion, *compound);
    const BinaryOperatorKind kind =
        BinaryOperator::getOpForCompoundAssignment(operation.getOpcode());
    node.arithmetic = {arithmeticOf(kind).value_or(Op::Add), strideOf(lhs.getType()),
                       strideOf(rhs.getType())};
  }
  return node;
}

ir::Expression &Lowering::lowerBinary(const BinaryOperator &operation) {
  const Expr &lhs = *operation.getLHS();
  const Expr &rhs = *operation.getRHS();
  const BinaryOperatorKind kind = operation.getOpcode();
  if (kind == BO_Comma) {
    auto &node = make<ir::Sequence>(operation);
    node.isComma = true;
    lowerDiscarded(node.first, &lhs);
    node.second = &lower(rhs);
    return node;
  }
  if (operation.isLogicalOp()) {
    auto &node = make<ir::Logical>(operation);
    node.isAnd = kind == BO_LAnd;
    node.left = &lower(lhs);
    node.right = &lower(rhs);
    return node;
  }
  if (operation.isAssignmentOp())
    return lowerAssignment(operation);
  const std::optional<ScalarType> type = typeOf(lhs.getType())->scalar;
  const std::optional<Op> op = arithmeticOf(kind);
  std::optional<ir::Binary::Kind> meaning = type ? comparisonOf(kind) : std::nullopt;
  if (operation.isPtrMemOp() && !lhs.getType()->containsErrors() &&
      rhs.getType()->isMemberDataPointerType())
    meaning = ir::Binary::Advance;
  else if (type && op && typeOf(operation.getType())->scalar)
    meaning = ir::Binary::Compute;
  if (!meaning) {
    ir::Unknown &node = unknown(operation, {&lhs, &rhs});
    node.usesOperands = true;
    return node;
  }
  auto &node = make<ir::Binary>(operation);
  node.kind = *meaning;
  node.left = &lower(lhs);
  node.right = &lower(rhs);
  if (op)
    node.arithmetic = {*op, strideOf(lhs.getType()), strideOf(rhs.getType())};
  if ((type == intType && (op == Op::Mul || op == Op::Add)) ||
      (type == unsignedType && op == Op::Mul))
    node.site = siteOf(operation);
  return node;
}

ir::Expression &Lowering::lowerConditional(const AbstractConditionalOperator &choice) {
  auto &node = make<ir::Conditional>(choice);
  if (const auto *elvis = dyn_cast<BinaryConditionalOperator>(&choice)) {
    node.common = &lower(*elvis->getCommon());
    choices[elvis->getOpaqueValue()] = &node;
  }
  node.test = &lower(*choice.getCond());
  node.then = &lower(*choice.getTrueExpr());
  node.otherwise = &lower(*choice.getFalseExpr());
  return node;
}

} // namespace warplint
