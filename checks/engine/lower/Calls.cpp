// Calls, launches and their arguments.
#include "engine/lower/Lowering.h"

namespace warplint {

using namespace clang;

namespace {

/// `p`, for `n * sizeof(p)` with a pointer `p`.
const Expr *measuredPointerIn(const Expr &size) {
  const Expr *bare = size.IgnoreParenImpCasts();
  if (const auto *product = dyn_cast<BinaryOperator>(bare);
      product != nullptr && product->getOpcode() == BO_Mul) {
    const Expr *left = measuredPointerIn(*product->getLHS());
    return left != nullptr ? left : measuredPointerIn(*product->getRHS());
  }
  const auto *measure = dyn_cast<UnaryExprOrTypeTraitExpr>(bare);
  const bool isOfPointer = measure != nullptr && measure->getKind() == UETT_SizeOf &&
                           !measure->isArgumentType() &&
                           measure->getArgumentExpr()->getType()->isPointerType();
  return isOfPointer ? measure->getArgumentExpr() : nullptr;
}

ArrayRef<const Expr *> argumentsOf(const CallExpr &call) {
  return {call.getArgs(), call.getNumArgs()};
}

} // namespace

void Lowering::lowerArgument(ir::Argument &argument, const Expr &value, QualType parameter) {
  const QualType type = value.getType().isNull() ? context.VoidTy : value.getType();
  argument.type = typeOf(type);
  argument.isAddress = value.isGLValue() || !argument.type->scalar;
  argument.value = &lower(value);
  argument.site = siteOf(value);
  argument.isStatus = statusKindOf(type) != StatusKind::None;
  if (parameter.isNull())
    parameter = type;
  if (parameter->isReferenceType() || parameter->isPointerType())
    argument.isWritable = !parameter->getPointeeType().isConstQualified();
  if (type->isPointerType()) {
    const QualType original = value.IgnoreParenCasts()->getType();
    QualType pointee = type->getPointeeType();
    if (pointee->isVoidType() && (original->isPointerType() || original->isArrayType()))
      pointee = QualType(original->getPointeeOrArrayElementType(), 0);
    argument.pointee = typeOf(pointee);
  }
  const bool isOnDevice = current != nullptr && (isKernel(*current) || isDeviceOnly(*current));
  if (isOnDevice || !type->isIntegerType())
    return;
  argument.folded = constantOf(value);
  if (const Expr *pointer = measuredPointerIn(value)) {
    argument.measuredPointer = typeOf(pointer->getType());
    argument.measuredPointee = typeOf(pointer->getType()->getPointeeType());
  }
}

ArrayRef<ir::Argument> Lowering::lowerArguments(ArrayRef<const Expr *> values, QualType callee) {
  const auto *prototype = callee.isNull() ? nullptr : callee->getAs<FunctionProtoType>();
  unsigned next = 0;
  return image.map<ir::Argument>(values, [&](ir::Argument &argument, const Expr *value) {
    const bool isDeclared = prototype != nullptr && next < prototype->getNumParams();
    lowerArgument(argument, *value, isDeclared ? prototype->getParamType(next++) : QualType());
  });
}

void Lowering::lowerObject(ir::Argument &argument, const Expr &object, QualType type,
                           const ir::Site *site) {
  argument.value = &lower(object);
  argument.type = typeOf(type);
  argument.site = site;
  argument.isAddress = true;
  argument.isWritable = !type.isConstQualified();
}

ir::Expression &Lowering::lowerLaunch(const CUDAKernelCallExpr &launch) {
  auto &node = make<ir::Launch>(launch);
  node.kernel = &lower(*launch.getCallee());
  ArrayRef<const Expr *> settings;
  if (const CallExpr *configuration = launch.getConfig())
    settings = argumentsOf(*configuration);
  // A lambda might run on the device, so Clang configures a launch in one through
  // `cudaLaunchDevice`, which takes a function and a parameter buffer before the usual four.
  node.settings = lowerArguments(settings.drop_front(settings.size() == 6 ? 2 : 0), {});
  node.arguments = lowerArguments(argumentsOf(launch), {});
  node.site = siteOf(launch);
  return node;
}

ir::Expression &Lowering::lowerIndirectCall(const CallExpr &call) {
  auto &node = make<ir::Call>(call);
  node.site = siteOf(call);
  const Expr *callee = call.getCallee()->IgnoreParens();
  if (const auto *member = dyn_cast<BinaryOperator>(callee);
      member != nullptr && member->isPtrMemOp()) {
    const QualType object = member->getLHS()->getType();
    lowerObject(node.object, *member->getLHS(),
                object->isPointerType() ? object->getPointeeType() : object, node.site);
    callee = member->getRHS();
  }
  node.pointer = &lower(*callee);
  const QualType pointee = callee->getType()->getPointeeType();
  node.arguments =
      lowerArguments(argumentsOf(call), pointee.isNull() ? callee->getType() : pointee);
  return node;
}

ir::Expression &Lowering::lowerCall(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  if (callee == nullptr)
    return lowerIndirectCall(call);
  if (call.isPRValue() && (callee->isConstexpr() || callee->getBuiltinID() != 0))
    if (ir::Constant *value = constantOf(call))
      return *value;

  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  ArrayRef<const Expr *> values = argumentsOf(call);
  const Expr *object = nullptr;
  if (const auto *memberCall = dyn_cast<CXXMemberCallExpr>(&call)) {
    object = memberCall->getImplicitObjectArgument();
  } else if (method != nullptr && isa<CXXOperatorCallExpr>(call) && !values.empty()) {
    object = values.front();
    values = values.drop_front();
  }
  const bool hasObject =
      object != nullptr && method != nullptr && method->isImplicitObjectMemberFunction();
  if (hasObject && method->isTrivial() && values.size() == 1) {
    auto &node = make<ir::Copy>(call);
    node.copied = typeOf(method->getFunctionObjectParameterType());
    node.target.address = &lower(*object);
    node.target.site = siteOf(*object);
    lowerPlace(node.source, *values.front());
    return node;
  }
  auto &node = make<ir::Call>(call);
  node.callee = functionOf(*callee);
  node.site = siteOf(call);
  if (hasObject) {
    lowerObject(node.object, *object, method->getFunctionObjectParameterType(), siteOf(*object));
    const auto *member = dyn_cast<MemberExpr>(call.getCallee()->IgnoreParens());
    node.isVirtual = method->isVirtual() && (member == nullptr || !member->hasQualifier()) &&
                     !method->hasAttr<FinalAttr>();
  }
  node.arguments = lowerArguments(values, callee->getType());
  return node;
}

} // namespace warplint
