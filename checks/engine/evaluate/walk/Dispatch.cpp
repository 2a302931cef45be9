// Calls whose function is chosen at run time: through a pointer, a member pointer or a vtable.
#include "engine/evaluate/walk/Walker.h"

namespace warplint {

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

const ir::Function *overriderOf(const ir::Function &method, const ir::Type &record) {
  for (const ir::Overrider &entry : record.overriders)
    if (entry.method == &method ||
        (!method.symbol.empty() && entry.method->symbol.view() == method.symbol.view()))
      return entry.overrider;
  return nullptr;
}

} // namespace

Term Walker::callVirtual(const ir::Call &expression, const ir::Function &method,
                         const Argument &self, ArrayRef<Argument> arguments, Term slot) {
  const SiteId site = siteOf(expression.site);
  const auto typeAt = [&](const Target &target) {
    return dynamicTypes.lookup(terms.pointer(target.object, target.offset)).current;
  };
  auto targets = targetsOf(machine.refined(self.value));
  if (llvm::any_of(targets, [&](const Target &target) { return typeAt(target).record == nullptr; }))
    targets.clear();
  return callEach(*this, targets, [&](const Target *target) {
    const Subobject actual = target != nullptr ? typeAt(*target) : Subobject();
    const ir::Function *overrider =
        actual.record != nullptr ? overriderOf(method, *actual.record) : nullptr;
    Argument object = self;
    if (overrider != nullptr)
      object.value = baseWithin(actual.address, *actual.record, *overrider->owner);
    if (overrider != nullptr && object.value.exists())
      return call(*overrider, object, arguments, slot, site);
    // The library's own classes are taken to be overridden only by the library.
    return method.isLibrary ? callUnentered(method, self, arguments, slot, site)
                            : callOutOfSight(expression, self, arguments, slot, site);
  });
}

Term Walker::callThroughPointer(const ir::Call &expression, std::optional<Argument> self,
                                Term slot) {
  const SiteId site = siteOf(expression.site);
  const Term pointer = machine.refined(evaluate(*expression.pointer));
  const auto arguments = evaluateArguments(expression.arguments);
  const Term result = callEach(*this, targetsOf(pointer), [&](const Target *target) {
    const ir::Function *function = target != nullptr ? functionAt(target->object) : nullptr;
    if (function == nullptr)
      return callOutOfSight(expression, self, arguments, slot, site);
    return self && function->isVirtual ? callVirtual(expression, *function, *self, arguments, slot)
                                       : call(*function, self, arguments, slot, site);
  });
  return result.exists() ? result : unknownOf(expression, slot);
}

} // namespace warplint
