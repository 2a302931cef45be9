// A `std::unique_ptr` whose deleter is an empty class of the program's is followed exactly: it is
// one pointer, and its deleter is walked. Other smart pointers just keep what they are given.
#include "engine/evaluate/walk/Walker.h"

namespace warplint {

using namespace clang;

namespace {

const CXXMethodDecl *deleterOf(const Program &program, const CXXRecordDecl &record) {
  const auto *owner = dyn_cast<ClassTemplateSpecializationDecl>(&record);
  if (owner == nullptr || owner->getName() != "unique_ptr" || !owner->isInStdNamespace() ||
      owner->getTemplateArgs().size() != 2)
    return nullptr;
  const CXXRecordDecl *deleter = owner->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl();
  if (deleter == nullptr || !deleter->hasDefinition() || !deleter->isEmpty() ||
      program.isLibrary(*deleter))
    return nullptr;
  SmallVector<const CXXMethodDecl *, 1> calls;
  for (const CXXMethodDecl *method : deleter->methods())
    if (method->getOverloadedOperator() == OO_Call)
      calls.push_back(method);
  const bool isPlain = calls.size() == 1 && calls[0]->hasBody() && calls[0]->getNumParams() == 1 &&
                       calls[0]->getParamDecl(0)->getType()->isPointerType();
  return isPlain ? calls[0] : nullptr;
}

void replace(Walker &walker, const CXXMethodDecl &deleter, Term self, Term fresh, SiteId site) {
  Argument held;
  held.value = walker.machine.peek(self, pointerType);
  held.type = &walker.layout.of(deleter.getParamDecl(0)->getType());
  walker.machine.poke(self, fresh);
  const Argument empty =
      walker.objectArgument(self, deleter.getFunctionObjectParameterType(), site);
  walker.branch(toBool(held.value), [&] { walker.call(deleter, empty, held, {}, site); }, [] {});
}

} // namespace

bool Walker::destroyOwner(const CXXRecordDecl &record, Term self, SiteId site) {
  const CXXMethodDecl *deleter = machine.isDevice() ? nullptr : deleterOf(program, record);
  if (deleter != nullptr)
    replace(*this, *deleter, self, terms.constant(0, pointerType), site);
  return deleter != nullptr;
}

bool Walker::callOwner(const FunctionDecl &callee, Term self, ArrayRef<Argument> arguments,
                       SiteId site) {
  const auto *method = dyn_cast<CXXMethodDecl>(&callee);
  const bool isConstructor = isa<CXXConstructorDecl>(callee);
  if (method == nullptr || machine.isDevice() || machine.state.isDead())
    return false;
  const CXXMethodDecl *deleter = deleterOf(program, *method->getParent());
  if (deleter == nullptr || (!isConstructor && method->getOverloadedOperator() != OO_Equal &&
                             callee.getNameAsString() != "reset"))
    return false;
  const Term null = terms.constant(0, pointerType);
  Term fresh = null;
  if (!arguments.empty() && arguments[0].type->scalar) {
    fresh = machine.memory.asPointer(scalarOf(machine, arguments[0]));
  } else if (!arguments.empty()) {
    fresh = machine.peek(arguments[0].value, pointerType);
    machine.poke(arguments[0].value, null);
  }
  if (isConstructor)
    machine.poke(self, fresh);
  else
    replace(*this, *deleter, self, fresh, site);
  return true;
}

} // namespace warplint
