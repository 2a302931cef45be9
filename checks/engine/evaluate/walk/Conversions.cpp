// Arithmetic that is done in a narrower or a wider type than its author may think.
#include "engine/evaluate/walk/Walker.h"

#include "engine/symbolic/Polynomial.h"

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

void Walker::notePromotion(const Expr &result) {
  if (!machine.isDevice() || machine.muted > 0 || result.isValueDependent())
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
  Promotion event;
  event.literal = siteOf(*parts.literal);
  machine.record(event, siteOf(*result.IgnoreParens()));
}

void Walker::noteConversion(const CastExpr &conversion, Term value) {
  if (machine.muted > 0 || active->librarySite != 0)
    return;
  const Expr &operand = *conversion.getSubExpr();
  const CastKind kind = conversion.getCastKind();
  if (kind == CK_FloatingCast || kind == CK_FloatingToIntegral)
    return notePromotion(operand);
  if (kind == CK_IntegralCast && value->type.bits == 32 && !value.is(Op::Constant) &&
      layout.of(conversion.getType()).size == offsetType.bytes() && holdsProduct(operand)) {
    const auto *implicit = dyn_cast<ImplicitCastExpr>(&conversion);
    const bool isOnPurpose =
        implicit == nullptr || implicit->isPartOfExplicitCast() || &conversion == assignedValue;
    NarrowArithmetic event;
    event.kind = isOnPurpose ? NarrowArithmetic::WidenedOnPurpose : NarrowArithmetic::Widened;
    event.value = value;
    event.exact = Polynomial(value).toTerm();
    machine.record(event, siteOf(*operand.IgnoreParens()));
  }
  if (!machine.isDevice() ||
      (kind != CK_LValueBitCast && (kind != CK_BitCast || !conversion.getType()->isPointerType())))
    return;
  const auto alignmentOf = [&](QualType type) {
    return layout.of(kind == CK_BitCast ? type->getPointeeType() : type).alignment;
  };
  PointerCast event;
  event.alignment = alignmentOf(conversion.getType());
  if (event.alignment <= alignmentOf(operand.getType()))
    return;
  for (const Target &target : targetsOf(value)) {
    event.object = target.object;
    if (machine.trace.objects[target.object].space != Space::Local)
      machine.record(event, siteOf(conversion));
  }
}

void Walker::noteByteCount(Op op, Term result, Term left, Term right) {
  if (machine.isDevice() || result.isReal() || result.isAddress())
    return;
  // A small number is an element's size only if it has the type of a `sizeof`.
  constexpr Wide largestElement = 64;
  const auto countsBytes = [&](Term operand) {
    return !operand.isReal() && !operand.isAddress() &&
           (operand->type == sizeType || operand->range.high > largestElement) &&
           machine.byteCounts.contains(toOffset(operand));
  };
  if (countsBytes(left) || countsBytes(right))
    machine.byteCounts.insert(toOffset(result));
  for (const auto &[size, count] : {std::pair(left, right), std::pair(right, left)})
    if (op == Op::Mul && countsBytes(size) && size->range.high <= largestElement &&
        count->range.high > largestElement)
      machine.elementCounts.insert(toOffset(count));
}

void Walker::noteOverflow(const BinaryOperator &operation, Op op, Term left, Term right) {
  if (left->type != intType || !left.is(Op::Constant) || !right.is(Op::Constant) ||
      (op != Op::Mul && op != Op::Add) || active->librarySite != 0)
    return;
  NarrowArithmetic event;
  event.kind = NarrowArithmetic::Overflows;
  event.value = binary(op, left, right);
  event.exact = binary(op, toOffset(left), toOffset(right));
  if (event.value->value != event.exact->value)
    machine.record(event, siteOf(operation));
}

} // namespace warplint
