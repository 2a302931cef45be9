// Sends each kind of expression to the code that evaluates it.
#include "engine/evaluate/walk/Walker.h"

#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Reals.h"

#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

namespace warplint {

using namespace clang;

namespace {

/// Constants such as 256.0 and 0.5 take part in sizes; the others are data.
Term sizeOrData(TermPool &terms, llvm::APFloat value, ScalarType type) {
  bool isInexact = false;
  value.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
  const double quarters = value.convertToDouble() * 4;
  return std::abs(quarters) < 1e12 && std::trunc(quarters) == quarters
             ? realConstant(terms, value.convertToDouble(), type)
             : terms.real(type);
}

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

Term Walker::constantOf(const Expr &expression) {
  const auto [entry, isNew] = constants.try_emplace(&expression);
  if (!isNew)
    return entry->second;
  const std::optional<ScalarType> type = layout.of(expression.getType()).scalar;
  Expr::EvalResult result;
  if (!type || expression.isValueDependent() || expression.containsErrors() ||
      !expression.EvaluateAsRValue(result, context) || result.HasSideEffects ||
      namesBrokenConstant(expression))
    return {};
  if (result.Val.isInt()) {
    const llvm::APSInt value = result.Val.getInt().extOrTrunc(64);
    if (!llvm::APSInt::isSameValue(value, result.Val.getInt()))
      return {};
    entry->second = terms.constant(value.getSExtValue(), *type);
    if (!entry->second.equals(1) && mentionsSizeof(expression, 0))
      machine.byteCounts.insert(toOffset(entry->second));
  } else if (result.Val.isFloat()) {
    entry->second = sizeOrData(terms, result.Val.getFloat(), *type);
  } else if (result.Val.isLValue() && result.Val.isNullPointer()) {
    entry->second = terms.constant(0, pointerType);
  }
  return entry->second;
}

bool Walker::isPlainNumber(const Expr &expression) {
  return constantOf(expression).exists() && !mentionsSizeof(expression, 0);
}

Term Walker::unknownOf(const Expr &expression, Term slot) {
  const TypeInfo &type = layout.of(expression.getType());
  if (expression.isGLValue())
    return machine.unknown(pointerType);
  if (type.scalar || type.size == 0)
    return machine.unknown(type.scalar.value_or(intType));
  if (!slot.exists())
    return newTemporary(expression);
  machine.forget(slot, terms.constant(type.size));
  return slot;
}

Place Walker::placeOf(const Expr &expression, Term address) {
  // Most reads are of a plain local variable, which no event will mention.
  const auto *name = dyn_cast<DeclRefExpr>(&expression);
  const auto *variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  const bool isPlain = variable != nullptr && variable->hasLocalStorage() &&
                       variable->getType()->isArithmeticType() &&
                       !name->refersToEnclosingVariableOrCapture() && address.is(Op::Pointer) &&
                       !machine.memory.region(address.object()).isWatched;
  Place place{address, isPlain ? 0 : siteOf(expression),
              expression.getType().isVolatileQualified()};
  place.isPacked = name == nullptr && isInPackedStruct(expression);
  return place;
}

Term Walker::condition(const Expr &expression) {
  const Term value = evaluate(expression);
  machine.use(value);
  return machine.withSettledStatuses(toBool(value));
}

void Walker::discard(const Expr &expression) {
  const size_t depth = cleanups.size();
  const Term value = evaluate(expression);
  if (value.has(trait::status) && !expression.isGLValue() && !expression.getType()->isVoidType())
    machine.drop(value, siteOf(expression));
  leaveFullExpression(depth);
}

void Walker::initialize(Term address, QualType type, const Expr &value) {
  const TypeInfo &info = layout.of(type);
  const Term result = evaluate(value, info.scalar ? Term() : address);
  if (!type.isNull() && type->isReferenceType())
    machine.poke(address, result);
  else if (info.scalar)
    machine.poke(address, info.scalar == pointerType ? machine.memory.asPointer(result)
                                                     : cast(result, *info.scalar));
  else if (result != address && result.isAddress())
    machine.copy({address}, {result}, info);
}

Term Walker::evaluate(const Expr &expression, Term slot) {
  step();
  if (const Expr *inner = unwrapped(expression))
    return evaluate(*inner, slot);
  if (expression.getType().isNull() || isa<RecoveryExpr>(expression) ||
      expression.isTypeDependent())
    return evaluateBroken(expression, slot);
  if (const auto *conversion = dyn_cast<CastExpr>(&expression))
    return evaluateCast(*conversion, slot);
  if (const auto *name = dyn_cast<DeclRefExpr>(&expression)) {
    const Term value = name->isPRValue() ? constantOf(expression) : Term();
    if (!value.exists() && isa<EnumConstantDecl>(name->getDecl()))
      return unknownOf(expression, slot);
    return value.exists() ? value : addressOf(*name->getDecl());
  }
  if (const auto *operation = dyn_cast<BinaryOperator>(&expression))
    return evaluateBinary(*operation, slot);
  if (const auto *operation = dyn_cast<UnaryOperator>(&expression))
    return evaluateUnary(*operation);
  if (const auto *member = dyn_cast<MemberExpr>(&expression))
    return evaluateMember(*member);
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expression))
    return evaluateSubscript(*element);
  if (const auto *launch = dyn_cast<CUDAKernelCallExpr>(&expression))
    return evaluateLaunch(*launch);
  if (const auto *call = dyn_cast<CallExpr>(&expression))
    return evaluateCall(*call, slot);
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(&expression))
    return evaluateConditional(*choice, slot);
  return evaluateOther(expression, slot);
}

Term Walker::evaluateOther(const Expr &expression, Term slot) {
  switch (expression.getStmtClass()) {
  case Stmt::ExprWithCleanupsClass: {
    const Expr &inner = *cast<ExprWithCleanups>(expression).getSubExpr();
    const size_t depth = cleanups.size();
    const Term value = evaluate(inner, slot);
    if (slot.exists() || layout.of(inner.getType()).scalar || inner.isGLValue())
      leaveFullExpression(depth);
    return value;
  }
  case Stmt::CXXBindTemporaryExprClass:
    return evaluate(*cast<CXXBindTemporaryExpr>(expression).getSubExpr(), slot);
  case Stmt::MaterializeTemporaryExprClass:
    return materialize(cast<MaterializeTemporaryExpr>(expression));
  case Stmt::CXXDefaultInitExprClass: {
    const llvm::SaveAndRestore self(active->self, listTarget.exists() ? listTarget : active->self);
    return evaluate(*cast<CXXDefaultInitExpr>(expression).getExpr(), slot);
  }
  case Stmt::CXXThisExprClass:
    if (const auto *method = dyn_cast_or_null<CXXMethodDecl>(active->function);
        method != nullptr && method->getParent()->isLambda() && !listTarget.exists())
      return capturedAddress(*method);
    return active->self.exists() ? active->self : machine.unknown(pointerType);
  case Stmt::OpaqueValueExprClass: {
    const Term bound = active->opaqueValues.lookup(&cast<OpaqueValueExpr>(expression));
    return bound.exists() ? bound : unknownOf(expression, slot);
  }
  case Stmt::StmtExprClass:
    return executeBlock(*cast<StmtExpr>(expression).getSubStmt(), true, slot);
  case Stmt::CXXNewExprClass:
    return evaluateNew(cast<CXXNewExpr>(expression));
  case Stmt::CXXDeleteExprClass:
    evaluateDelete(cast<CXXDeleteExpr>(expression));
    return terms.constant(0);
  case Stmt::CXXThrowExprClass:
    evaluateThrow(cast<CXXThrowExpr>(expression));
    return terms.constant(0);
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass: {
    Term &text = constants[&expression];
    if (!text.exists()) {
      text = machine.newVariable({}, TypeInfo(), 0, Lifetime::Static);
      machine.memory.region(text.object()).isReadOnly = true;
    }
    return text;
  }
  case Stmt::CXXTypeidExprClass: {
    const auto &query = cast<CXXTypeidExpr>(expression);
    if (query.isPotentiallyEvaluated())
      return unknownOf(expression, slot);
    Term &description = typeDescriptions[&layout.of(
        query.isTypeOperand() ? query.getTypeOperand(context) : query.getExprOperand()->getType())];
    if (!description.exists())
      description = machine.newVariable({}, TypeInfo(), 0, Lifetime::Static);
    return description;
  }
  case Stmt::CompoundLiteralExprClass:
    return evaluate(*cast<CompoundLiteralExpr>(expression).getInitializer(), slot);
  default:
    return evaluateAggregate(expression, slot);
  }
}

Term Walker::evaluateAggregate(const Expr &expression, Term slot) {
  const TypeInfo &type = layout.of(expression.getType());
  const bool isZero = isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(expression);
  if (type.scalar || type.size == 0 || expression.isGLValue()) {
    if (type.scalar && (isZero || isa<InitListExpr>(expression)) &&
        !expression.getType()->isMemberDataPointerType())
      return cast(terms.constant(0), *type.scalar);
    const Term value = expression.isGLValue() ? Term() : constantOf(expression);
    return value.exists() ? value : unknownOf(expression, slot);
  }
  if (!slot.exists())
    slot = newTemporary(expression);
  if (isZero) {
    if (const CXXRecordDecl *record = definedClass(expression.getType());
        record == nullptr || !record->isEmpty())
      machine.fill(slot, terms.constant(type.size), terms.constant(0));
    return slot;
  }
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&expression))
    return construct(*construction, slot);
  if (const auto *list = dyn_cast<InitListExpr>(&expression))
    return initializeFromList(*list, list->inits(), list->getArrayFiller(), slot);
  if (const auto *list = dyn_cast<CXXParenListInitExpr>(&expression))
    return initializeFromList(*list, list->getInitExprs(), list->getArrayFiller(), slot);
  if (const auto *lambda = dyn_cast<LambdaExpr>(&expression))
    return buildClosure(*lambda, slot);
  if (const auto *list = dyn_cast<CXXStdInitializerListExpr>(&expression)) {
    const TypeInfo &array = layout.of(list->getSubExpr()->getType());
    machine.poke(slot, evaluate(*list->getSubExpr()));
    machine.poke(advance(slot, pointerType.bytes()),
                 terms.constant(array.extents.empty() ? 0 : array.extents.front(), sizeType));
    return slot;
  }
  if (const auto *elementwise = dyn_cast<ArrayInitLoopExpr>(&expression)) {
    machine.copy({slot}, {evaluate(*elementwise->getCommonExpr()->getSourceExpr())}, type);
    return slot;
  }
  return unknownOf(expression, slot);
}

} // namespace warplint
