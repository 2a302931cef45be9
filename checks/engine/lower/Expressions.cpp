// Sends each kind of expression to the code that lowers it.
#include "engine/lower/Lowering.h"

namespace warplint {

using namespace clang;

namespace {

bool mentionsSizeof(const Expr &constant, unsigned depth) {
  constexpr unsigned deepestDefinition = 3;
  bool mentions = false;
  forEachPart(&constant, [&](const Stmt &part) {
    const auto *name = dyn_cast<DeclRefExpr>(&part);
    const auto *variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    mentions = mentions || isa<UnaryExprOrTypeTraitExpr>(part) ||
               (variable != nullptr && variable->hasInit() && depth < deepestDefinition &&
                mentionsSizeof(*variable->getInit(), depth + 1));
  });
  return mentions;
}

bool isInPackedStruct(const Expr &expression) {
  const Expr *bare = expression.IgnoreParenImpCasts();
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(bare))
    return isInPackedStruct(*element->getBase());
  const auto *member = dyn_cast<MemberExpr>(bare);
  const auto *field = member != nullptr ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return field != nullptr &&
         (field->hasAttr<PackedAttr>() || field->getParent()->hasAttr<PackedAttr>() ||
          field->getParent()->hasAttr<MaxFieldAlignmentAttr>() ||
          isInPackedStruct(*member->getBase()));
}

/// The expression that a wrapper with no meaning of its own stands for.
const Expr *unwrapped(const Expr &expression) {
  switch (expression.getStmtClass()) {
  case Stmt::ParenExprClass:
    return cast<ParenExpr>(expression).getSubExpr();
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return cast<SubstNonTypeTemplateParmExpr>(expression).getReplacement();
  case Stmt::CXXDefaultArgExprClass:
    return cast<CXXDefaultArgExpr>(expression).getExpr();
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return cast<CXXRewrittenBinaryOperator>(expression).getSemanticForm();
  case Stmt::ConstantExprClass:
    return cast<ConstantExpr>(expression).getSubExpr();
  case Stmt::CXXBindTemporaryExprClass:
    return cast<CXXBindTemporaryExpr>(expression).getSubExpr();
  case Stmt::InitListExprClass: {
    const auto &list = cast<InitListExpr>(expression);
    const bool isOneValue =
        list.getNumInits() == 1 && list.getInit(0) != nullptr &&
        (list.isGLValue() || list.getType()->isScalarType() || list.isTransparent());
    return isOneValue ? list.getInit(0) : nullptr;
  }
  default:
    return nullptr;
  }
}

} // namespace

void Lowering::describe(ir::Expression &node, const Expr &expression) {
  node.type = typeOf(expression.getType());
  node.isPlace = expression.isGLValue();
  if (node.type->needsDestruction && !node.isPlace)
    node.end = siteOf(expression.getEndLoc());
}

APValue Lowering::fold(const Expr &expression) {
  const auto evaluate = [&](const Expr &part) {
    Expr::EvalResult result;
    return part.EvaluateAsRValue(result, context) && !result.HasSideEffects ? result.Val
                                                                            : APValue();
  };
  const CallExpr *call =
      expression.getStmtClass() == Stmt::CallExprClass ? cast<CallExpr>(&expression) : nullptr;
  const FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
  if (callee == nullptr || callee->getBuiltinID() != 0 ||
      !isa<DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts()))
    return evaluate(expression);
  std::vector<int64_t> arguments;
  for (const Expr *argument : call->arguments()) {
    const APValue value = argument->isPRValue() ? evaluate(*argument) : APValue();
    if (!value.isInt() || value.getInt().getBitWidth() > 64 || callee->isVariadic())
      return evaluate(expression);
    arguments.push_back(value.getInt().extOrTrunc(64).getSExtValue());
  }
  const auto [entry, isNew] = foldedCalls.try_emplace({callee, std::move(arguments)});
  if (isNew)
    entry->second = evaluate(expression);
  return entry->second;
}

ir::Constant *Lowering::constantOf(const Expr &expression) {
  if (!typeOf(expression.getType())->scalar || expression.isValueDependent() ||
      expression.containsErrors())
    return nullptr;
  return constantOf(expression, fold(expression));
}

ir::Constant *Lowering::constantOf(const Expr &expression, const APValue &value) {
  const std::optional<ScalarType> type = typeOf(expression.getType())->scalar;
  if (!type || !value.hasValue() || namesBrokenConstant(expression))
    return nullptr;
  const bool fits =
      value.isInt() && llvm::APSInt::isSameValue(value.getInt().extOrTrunc(64), value.getInt());
  if (!fits && !value.isFloat() && !(value.isLValue() && value.isNullPointer()))
    return nullptr;
  auto &node = make<ir::Constant>(expression);
  node.scalar = *type;
  if (value.isInt()) {
    node.integer = value.getInt().extOrTrunc(64).getSExtValue();
    node.mentionsSizeof = mentionsSizeof(expression, 0);
  } else if (value.isFloat()) {
    llvm::APFloat real = value.getFloat();
    bool isInexact = false;
    real.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
    node.real = real.convertToDouble();
  }
  return &node;
}

ir::Unknown &Lowering::unknown(const Expr &expression, ArrayRef<const Expr *> operands) {
  auto &node = make<ir::Unknown>(expression);
  node.operands = image.map<ir::Ref<ir::Expression>>(
      operands, [&](ir::Ref<ir::Expression> &operand, const Expr *one) { operand = &lower(*one); });
  return node;
}

void Lowering::lowerPlace(ir::Place &place, const Expr &expression) {
  const auto *name = dyn_cast<DeclRefExpr>(&expression);
  const auto *variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  place.address = &lower(expression);
  place.site = siteOf(expression);
  place.isVolatile = expression.getType().isVolatileQualified();
  place.isPacked = name == nullptr && isInPackedStruct(expression);
  place.isBitField = expression.refersToBitField();
  place.isPlainVariable = variable != nullptr && variable->hasLocalStorage() &&
                          variable->getType()->isArithmeticType() &&
                          !name->refersToEnclosingVariableOrCapture();
}

void Lowering::lowerDiscarded(ir::Discarded &discarded, const Expr *expression) {
  discarded.value = lowerIfAny(expression);
  // C makes a value of an assignment, but storing a status is not dropping it.
  if (expression != nullptr && !expression->isGLValue() && !expression->getType().isNull() &&
      !expression->getType()->isVoidType() && discarded.value->form != ir::Form::Assign)
    discarded.site = siteOf(*expression);
}

ir::Expression &Lowering::lowerThrough(const Expr &inner) {
  ir::Expression &node = lower(inner);
  ++node.steps;
  return node;
}

ir::Expression &Lowering::lower(const Expr &expression) {
  if (const Expr *inner = unwrapped(expression))
    return lowerThrough(*inner);
  if (expression.getType().isNull() || isa<RecoveryExpr>(expression) ||
      expression.isTypeDependent())
    return lowerBroken(expression);
  if (const auto *conversion = dyn_cast<CastExpr>(&expression))
    return lowerCast(*conversion);
  if (const auto *name = dyn_cast<DeclRefExpr>(&expression)) {
    ir::Constant *value = name->isPRValue() ? constantOf(expression) : nullptr;
    return value != nullptr ? *value : lowerName(expression, *name->getDecl());
  }
  if (const auto *operation = dyn_cast<BinaryOperator>(&expression))
    return lowerBinary(*operation);
  if (const auto *operation = dyn_cast<UnaryOperator>(&expression))
    return lowerUnary(*operation);
  if (const auto *member = dyn_cast<MemberExpr>(&expression))
    return lowerMember(*member);
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expression))
    return lowerSubscript(*element);
  if (const auto *launch = dyn_cast<CUDAKernelCallExpr>(&expression))
    return lowerLaunch(*launch);
  if (const auto *call = dyn_cast<CallExpr>(&expression))
    return lowerCall(*call);
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(&expression))
    return lowerConditional(*choice);
  return lowerOther(expression);
}

ir::Expression &Lowering::lowerOther(const Expr &expression) {
  switch (expression.getStmtClass()) {
  case Stmt::ExprWithCleanupsClass: {
    auto &node = make<ir::FullExpression>(expression);
    node.operand = &lower(*cast<ExprWithCleanups>(expression).getSubExpr());
    return node;
  }
  case Stmt::MaterializeTemporaryExprClass: {
    const auto &temporary = cast<MaterializeTemporaryExpr>(expression);
    return lowerTemporary(*temporary.getSubExpr(), temporary.getExtendingDecl() != nullptr);
  }
  case Stmt::CompoundLiteralExprClass: {
    const Expr &value = *cast<CompoundLiteralExpr>(expression).getInitializer();
    return expression.isGLValue() ? lowerTemporary(value, true) : lowerThrough(value);
  }
  case Stmt::CXXDefaultInitExprClass: {
    auto &node = make<ir::DefaultMember>(expression);
    node.operand = &lower(*cast<CXXDefaultInitExpr>(expression).getExpr());
    return node;
  }
  case Stmt::CXXThisExprClass:
    return make<ir::This>(expression);
  case Stmt::OpaqueValueExprClass: {
    auto &node = make<ir::Bound>(expression);
    node.choice = choices.lookup(&cast<OpaqueValueExpr>(expression));
    return node;
  }
  case Stmt::StmtExprClass: {
    auto &node = make<ir::BlockValue>(expression);
    node.block = &lowerBlock(*cast<StmtExpr>(expression).getSubStmt());
    return node;
  }
  case Stmt::CXXNewExprClass:
    return lowerNew(cast<CXXNewExpr>(expression));
  case Stmt::CXXDeleteExprClass:
    return lowerDelete(cast<CXXDeleteExpr>(expression));
  case Stmt::CXXThrowExprClass: {
    auto &node = make<ir::Throw>(expression);
    if (const Expr *value = cast<CXXThrowExpr>(expression).getSubExpr()) {
      lowerPart(node.exception, 0, value->getType(), value);
      node.exception.type = identifiedTypeOf(value->getType());
      node.hasErrors = value->containsErrors();
    }
    return node;
  }
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass:
    return make<ir::Literal>(expression);
  case Stmt::CXXTypeidExprClass: {
    const auto &query = cast<CXXTypeidExpr>(expression);
    if (query.isPotentiallyEvaluated())
      return unknown(expression);
    auto &node = make<ir::Literal>(expression);
    node.described = identifiedTypeOf(query.isTypeOperand() ? query.getTypeOperand(context)
                                                            : query.getExprOperand()->getType());
    return node;
  }
  default:
    break;
  }
  const ir::Type &type = *typeOf(expression.getType());
  if (!type.scalar && type.size > 0 && !expression.isGLValue())
    return lowerObjectValue(expression);
  if (type.scalar && isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, InitListExpr>(expression) &&
      !expression.getType()->isMemberDataPointerType())
    return make<ir::Zero>(expression);
  if (ir::Constant *value = expression.isGLValue() ? nullptr : constantOf(expression))
    return *value;
  return unknown(expression);
}

} // namespace warplint
