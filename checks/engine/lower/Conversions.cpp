// Casts, with what checks want to know of arithmetic that is done in a narrower or a wider type
// than its author may think.
#include "engine/lower/Lowering.h"

namespace warplint {

using namespace clang;

namespace {

bool holdsProduct(const Expr &expression) {
  const auto *operation = dyn_cast<BinaryOperator>(expression.IgnoreParenImpCasts());
  if (operation == nullptr)
    return false;
  // What is taken away, as in `i - row * width`, is no larger than what it is taken from.
  return operation->getOpcode() == BO_Mul ||
         (operation->isAdditiveOp() && holdsProduct(*operation->getLHS())) ||
         (operation->getOpcode() == BO_Add && holdsProduct(*operation->getRHS()));
}

/// A constant need not be stored anywhere, and a lambda may name one without capturing it.
bool namesConstant(const Expr &expression) {
  const Expr *bare = expression.IgnoreParens();
  if (const auto *name = dyn_cast<DeclRefExpr>(bare))
    return name->isNonOdrUse() == NOUR_Constant;
  const auto *member = dyn_cast<MemberExpr>(bare);
  return member != nullptr && member->isNonOdrUse() == NOUR_Constant;
}

QualType objectTypeOf(const Expr &value) {
  return value.getType()->isPointerType() ? value.getType()->getPointeeType() : value.getType();
}

bool isDouble(QualType type) { return type->isSpecificBuiltinType(BuiltinType::Double); }

/// What an expression of type `double` is made of.
class DoubleArithmetic {
public:
  explicit DoubleArithmetic(const ASTContext &context) : context(context) {}

  const Expr *literal = nullptr;
  unsigned operations = 0;
  bool hasFloat = false;
  bool hasRealDouble = false;
  bool hasInexactLiteral = false;

  void add(const Expr &expression) {
    const Expr &bare = *expression.IgnoreParens();
    if (!isDouble(bare.getType())) {
      hasFloat = hasFloat ||
                 (!bare.getType()->isIntegralOrEnumerationType() && !bare.isEvaluatable(context));
    } else if (const auto *conversion = dyn_cast<ImplicitCastExpr>(&bare);
               conversion != nullptr && conversion->getCastKind() != CK_LValueToRValue) {
      add(*conversion->getSubExpr());
    } else if (llvm::APFloat value(0.0); bare.EvaluateAsFloat(value, context)) {
      addConstant(bare, value);
    } else if (const auto *operation = dyn_cast<BinaryOperator>(&bare);
               operation != nullptr &&
               (operation->isAdditiveOp() || operation->isMultiplicativeOp())) {
      ++operations;
      add(*operation->getLHS());
      add(*operation->getRHS());
    } else if (const auto *sign = dyn_cast<UnaryOperator>(&bare);
               sign != nullptr && sign->isArithmeticOp()) {
      add(*sign->getSubExpr());
    } else if (const auto *choice = dyn_cast<ConditionalOperator>(&bare)) {
      add(*choice->getTrueExpr());
      add(*choice->getFalseExpr());
    } else if (const auto *call = dyn_cast<CallExpr>(&bare); call != nullptr && isMath(*call)) {
      operations += 2;
      for (const Expr *argument : call->arguments())
        add(*argument);
    } else {
      hasRealDouble = true;
    }
  }

private:
  bool isMath(const CallExpr &call) const {
    const FunctionDecl *callee = call.getDirectCallee();
    return callee != nullptr && call.getNumArgs() > 0 &&
           context.getSourceManager().isInSystemHeader(callee->getLocation());
  }

  void addConstant(const Expr &constant, llvm::APFloat value) {
    bool isInexact = false;
    value.convert(llvm::APFloat::IEEEsingle(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
    hasInexactLiteral = hasInexactLiteral || isInexact;
    forEachPart(&constant, [&](const Stmt &part) {
      const auto *value = dyn_cast<Expr>(&part);
      if (value == nullptr || !isDouble(value->getType()))
        return;
      if (isa<FloatingLiteral>(value) && literal == nullptr)
        literal = value;
      hasRealDouble = hasRealDouble || isa<DeclRefExpr, ExplicitCastExpr>(value);
    });
  }

  const ASTContext &context;
};

} // namespace

void Lowering::lowerPromotion(ir::Promotion &promotion, const Expr &result) {
  if (result.isValueDependent())
    return;
  DoubleArithmetic parts(context);
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(&result)) {
    if (!isDouble(compound->getComputationResultType()) || isDouble(compound->getType()))
      return;
    parts.operations = 1;
    parts.add(*compound->getLHS());
    parts.add(*compound->getRHS());
  } else if (isDouble(result.getType())) {
    parts.add(result);
  }
  // One operation on values that a float holds rounds the same in float, and nvcc knows that.
  const bool isNarrowed =
      parts.operations == 0 || (parts.operations == 1 && !parts.hasInexactLiteral);
  if (parts.literal == nullptr || !parts.hasFloat || parts.hasRealDouble || isNarrowed)
    return;
  promotion.literal = siteOf(*parts.literal);
  promotion.site = siteOf(*result.IgnoreParens());
}

ir::Expression &Lowering::lowerConversion(const CastExpr &conversion) {
  const Expr &operand = *conversion.getSubExpr();
  const CastKind kind = conversion.getCastKind();
  auto &node = make<ir::Convert>(conversion);
  if (kind == CK_FloatingCast || kind == CK_FloatingToIntegral) {
    lowerPromotion(node.promotion, operand);
  } else if (kind == CK_IntegralCast && node.type->size == offsetType.bytes() &&
             holdsProduct(operand)) {
    const auto *implicit = dyn_cast<ImplicitCastExpr>(&conversion);
    const bool isOnPurpose =
        implicit == nullptr || implicit->isPartOfExplicitCast() || &conversion == assignedValue;
    node.widening = isOnPurpose ? ir::Convert::OnPurpose : ir::Convert::Implied;
    node.site = siteOf(*operand.IgnoreParens());
  } else if (kind == CK_IntegralCast && node.type->size == intType.bytes() &&
             isa<CXXMemberCallExpr>(operand.IgnoreParens()) &&
             typeOf(operand.getType())->size == offsetType.bytes()) {
    node.narrowsResult = true;
    node.site = siteOf(*operand.IgnoreParens());
  } else if (kind == CK_LValueBitCast || (kind == CK_BitCast && node.type->isPointer)) {
    const auto alignmentOf = [&](QualType type) {
      return typeOf(kind == CK_BitCast ? type->getPointeeType() : type)->alignment;
    };
    if (const int64_t needed = alignmentOf(conversion.getType());
        needed > alignmentOf(operand.getType())) {
      node.alignment = static_cast<uint16_t>(needed);
      node.site = siteOf(conversion);
    }
  }
  node.operand = &lower(operand);
  return node;
}

SmallVector<const ir::Base *, 2> Lowering::basesAlong(const CastExpr &conversion,
                                                      QualType derived) {
  SmallVector<const ir::Base *, 2> path;
  const ir::Type *type = typeOf(derived);
  for (const CXXBaseSpecifier *step : conversion.path()) {
    const ir::Type *wanted = typeOf(step->getType());
    const auto isIt = [&](const ir::Base &base) { return base.type == wanted; };
    const ir::List<ir::Base> &bases = step->isVirtual() ? type->virtualBases : type->bases;
    if (const ir::Base *base = llvm::find_if(bases, isIt); base != bases.end())
      path.push_back(base);
    type = wanted;
  }
  return path;
}

ir::Expression &Lowering::lowerLoad(const Expr &result, const Expr &source) {
  if (typeOf(result.getType())->scalar) {
    auto &node = make<ir::Load>(result);
    lowerPlace(node.place, source);
    return node;
  }
  auto &node = make<ir::Copy>(result);
  node.copied = node.type.get();
  lowerPlace(node.source, source);
  return node;
}

ir::Expression &Lowering::lowerCast(const CastExpr &conversion) {
  const Expr &operand = *conversion.getSubExpr();
  switch (conversion.getCastKind()) {
  case CK_LValueToRValue:
  case CK_LValueToRValueBitCast:
    if (ir::Constant *value = namesConstant(operand) ? constantOf(conversion) : nullptr)
      return *value;
    return lowerLoad(conversion, operand);
  case CK_ToVoid: {
    auto &node = make<ir::Drop>(conversion);
    node.operand = &lower(operand);
    if (operand.isGLValue())
      node.stored = typeOf(operand.getType())->scalar;
    return node;
  }
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    auto &node = make<ir::ToBase>(conversion);
    node.operand = &lower(operand);
    node.path = image.refs<ir::Base>(basesAlong(conversion, objectTypeOf(operand)));
    return node;
  }
  case CK_BaseToDerived: {
    auto &node = make<ir::ToDerived>(conversion);
    node.operand = &lower(operand);
    for (const ir::Base *base : basesAlong(conversion, objectTypeOf(conversion)))
      node.offset += base->offset;
    return node;
  }
  case CK_NullToMemberPointer:
  case CK_BaseToDerivedMemberPointer:
  case CK_DerivedToBaseMemberPointer:
  case CK_MemberPointerToBoolean:
    return unknown(conversion, {&operand});
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_AddressSpaceConversion:
    return lowerThrough(operand);
  case CK_LValueBitCast:
    return lowerConversion(conversion);
  case CK_Dynamic: {
    ir::Unknown &node = unknown(conversion, {&operand});
    node.escape = siteOf(conversion);
    return node;
  }
  default:
    break;
  }
  const ir::Type &type = *typeOf(conversion.getType());
  // A number has at most 64 bits here, so what is computed in 128 is not followed.
  if (!type.scalar || !typeOf(operand.getType())->scalar ||
      (conversion.getType()->isIntegerType() && type.size > offsetType.bytes()))
    return unknown(conversion, {&operand});
  return lowerConversion(conversion);
}

} // namespace warplint
