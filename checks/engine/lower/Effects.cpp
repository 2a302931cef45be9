// What code may change and what it calls, for where a walk does not go.
#include "engine/lower/Lowering.h"

namespace warplint {

using namespace clang;

namespace {

bool isOwnMember(const Expr &place) {
  const auto *member = dyn_cast<MemberExpr>(place.IgnoreParens());
  return member != nullptr && isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts()) &&
         !member->getMemberDecl()->getType()->isReferenceType();
}

class EffectFinder {
public:
  using Variables = llvm::SmallSetVector<const ValueDecl *, 8>;
  Variables changed;
  Variables followed;
  bool writesThroughPointers = false;
  bool callsIndirectly = false;
  bool deletesObjects = false;
  bool makesObjects = false;

  void add(const Stmt &part) {
    if (const auto *read = dyn_cast<ImplicitCastExpr>(&part);
        read != nullptr && read->getCastKind() == CK_LValueToRValue)
      readsPointer[baseVariable(read->getSubExpr())] = !read->getType()->isArithmeticType();
    if (const auto *name = dyn_cast<DeclRefExpr>(&part);
        name != nullptr && isa<VarDecl, BindingDecl>(name->getDecl())) {
      const auto read = readsPointer.find(name);
      const QualType type = name->getDecl()->getType();
      if (read == readsPointer.end() && (type.isNull() || !type.isConstQualified()))
        changed.insert(name->getDecl());
      else if (read == readsPointer.end() || read->second)
        followed.insert(name->getDecl());
    }
    if (const Expr *target = assignedPlace(part); target != nullptr && !isOwnMember(*target)) {
      const DeclRefExpr *base = baseVariable(target);
      writesThroughPointers |= base == nullptr || base->getDecl()->getType()->isReferenceType();
    }
    if (const auto *call = dyn_cast<CallExpr>(&part); call != nullptr && !call->isTypeDependent())
      callsIndirectly |= call->getDirectCallee() == nullptr;
    if (const auto *deletion = dyn_cast<CXXDeleteExpr>(&part);
        deletion != nullptr && !deletion->getArgument()->isTypeDependent())
      deletesObjects |= destructorOf(deletion->getDestroyedType()) != nullptr;
    makesObjects |= isa<CXXNewExpr>(part);
  }

private:
  llvm::SmallDenseMap<const DeclRefExpr *, bool, 16> readsPointer;
};

const FunctionDecl *functionCalledBy(const Stmt &part) {
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&part))
    return construction->getConstructor();
  const auto *call = dyn_cast<CallExpr>(&part);
  return call != nullptr ? call->getDirectCallee() : nullptr;
}

} // namespace

void Lowering::describeEffects(ir::Effects &effects, ArrayRef<const Stmt *> code,
                               llvm::function_ref<bool(const ValueDecl &)> matters) {
  EffectFinder found;
  for (const Stmt *one : code)
    forEachPart(one, [&](const Stmt &part) { found.add(part); });
  const auto listOf = [&](const EffectFinder::Variables &variables) {
    SmallVector<const ir::Variable *> kept;
    for (const ValueDecl *variable : variables)
      if (!index.isLibrary(*variable) && !variable->isTemplated() && matters(*variable))
        kept.push_back(&variableOf(*variable));
    return image.refs<ir::Variable>(kept);
  };
  effects.changed = listOf(found.changed);
  effects.followed = listOf(found.followed);
  effects.writesThroughPointers = found.writesThroughPointers;
  effects.callsIndirectly = found.callsIndirectly;
  effects.deletesObjects = found.deletesObjects;
  effects.makesObjects = found.makesObjects;
}

void Lowering::summarize(ir::Function &function, const FunctionDecl &definition) {
  SmallVector<const Stmt *, 4> code{definition.getBody()};
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&definition))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      code.push_back(initializer->getInit());
  // Its own locals are nothing to its callers.
  describeEffects(function.effects, code, [&](const ValueDecl &variable) {
    const auto *declared = dyn_cast<VarDecl>(&variable);
    return (declared != nullptr && declared->hasGlobalStorage()) ||
           !definition.Encloses(variable.getDeclContext());
  });
  if (function.isLibrary)
    return;
  llvm::SmallSetVector<const FunctionDecl *, 16> called;
  llvm::SmallSetVector<const FunctionDecl *, 16> named;
  forEachPartOf(definition, [&](const Stmt &part) {
    ++function.size;
    if (const FunctionDecl *callee = functionCalledBy(part))
      called.insert(callee);
    const FunctionDecl *destructor =
        isa<CXXConstructExpr>(part) ? destructorOf(cast<Expr>(part).getType()) : nullptr;
    for (const FunctionDecl *one : {functionNamedBy(part), destructor})
      if (one != nullptr && !index.isLibrary(*one))
        named.insert(one);
  });
  function.called = functionsOf(called.getArrayRef());
  function.named = functionsOf(named.getArrayRef());
}

} // namespace warplint
