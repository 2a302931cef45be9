// Calls whose function is chosen at run time: through a pointer, a member pointer or a vtable.
#include "engine/evaluate/walk/Walker.h"

namespace warplint {

using namespace clang;

namespace {

/// Makes the call for each target, and joins the results. `callAt` is given none if there are none.
Term callEach(Walker &walker, ArrayRef<Target> targets,
              llvm::function_ref<Term(const Target *)> callAt) {
  if (targets.size() <= 1)
    return callAt(targets.empty() ? nullptr : &targets.front());
  Term first;
  Term rest;
  walker.branch(
      targets.front().guard, [&] { first = callAt(&targets.front()); },
      [&] { rest = callEach(walker, targets.drop_front(), callAt); });
  if (first.exists() && rest.exists())
    return select(targets.front().guard, first, rest);
  return first.exists() ? first : rest;
}

} // namespace

Term Walker::callVirtual(const CXXMethodDecl &method, const Argument &self,
                         ArrayRef<Argument> arguments, Term slot, SiteId site) {
  const auto typeAt = [&](const Target &target) {
    return dynamicTypes.lookup(terms.pointer(target.object, target.offset)).current;
  };
  auto targets = targetsOf(machine.refined(self.value));
  if (llvm::any_of(targets, [&](const Target &target) { return typeAt(target).record == nullptr; }))
    targets.clear();
  return callEach(*this, targets, [&](const Target *target) {
    const Subobject actual = target != nullptr ? typeAt(*target) : Subobject();
    const CXXMethodDecl *overrider = actual.record != nullptr
                                         ? method.getCorrespondingMethodInClass(actual.record, true)
                                         : nullptr;
    Argument object = self;
    if (overrider != nullptr)
      object.value = baseWithin(actual.address, *actual.record, *overrider->getParent());
    if (overrider != nullptr && object.value.exists())
      return call(*overrider, object, arguments, slot, site);
    // The library's own classes are taken to be overridden only by the library.
    return program.isLibrary(method)
               ? callUnentered(method, self, arguments, slot, site)
               : callOutOfSight(method.getReturnType(), self, arguments, slot, site);
  });
}

Term Walker::callThroughPointer(const CallExpr &expression, Term slot) {
  const Expr *callee = expression.getCallee()->IgnoreParens();
  const SiteId site = siteOf(expression);
  std::optional<Argument> self;
  if (const auto *member = dyn_cast<BinaryOperator>(callee);
      member != nullptr && member->isPtrMemOp()) {
    const QualType object = member->getLHS()->getType();
    self = objectArgument(evaluate(*member->getLHS()),
                          object->isPointerType() ? object->getPointeeType() : object, site);
    callee = member->getRHS();
  }
  const Term pointer = machine.refined(evaluate(*callee));
  const QualType pointee = callee->getType()->getPointeeType();
  const auto *prototype =
      (pointee.isNull() ? callee->getType() : pointee)->getAs<FunctionProtoType>();
  SmallVector<Argument, 4> arguments;
  for (const auto &[index, value] : llvm::enumerate(expression.arguments()))
    arguments.push_back(
        evaluateArgument(*value, prototype != nullptr && index < prototype->getNumParams()
                                     ? prototype->getParamType(index)
                                     : QualType()));
  const Term result = callEach(*this, targetsOf(pointer), [&](const Target *target) {
    const FunctionDecl *function = target != nullptr ? functionAt(target->object) : nullptr;
    if (function == nullptr) {
      const QualType type = expression.getType();
      return callOutOfSight(expression.isGLValue() ? context.getLValueReferenceType(type) : type,
                            self, arguments, slot, site);
    }
    const auto *method = dyn_cast<CXXMethodDecl>(function);
    return self && method != nullptr && method->isVirtual()
               ? callVirtual(*method, *self, arguments, slot, site)
               : call(*function, self, arguments, slot, site);
  });
  return result.exists() ? result : unknownOf(expression, slot);
}

} // namespace warplint
