// `throw` parks its state at the innermost `try`, with a pointer to the exception, and the handlers
// choose by that object's type.
#include "engine/evaluate/walk/Walker.h"

#include "engine/evaluate/walk/FailingPaths.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {

using namespace clang;

namespace {

/// What a handler makes of the exception.
struct Catch {
  Term applies;
  Term address;
};

Catch catchBy(Walker &walker, const CXXCatchStmt &clause, Term exception) {
  Machine &machine = walker.machine;
  const QualType wanted =
      clause.getCaughtType().isNull() ? QualType() : clause.getCaughtType().getNonReferenceType();
  Catch result{walker.terms.boolean(wanted.isNull()), exception};
  if (wanted.isNull())
    return result;
  for (const Target &target : targetsOf(exception)) {
    const QualType thrown = walker.thrownTypes.lookup(target.object);
    const Term whole = walker.terms.pointer(target.object);
    const CXXRecordDecl *derived = definedClass(thrown);
    const CXXRecordDecl *base = definedClass(wanted);
    Term address;
    Term applies = walker.terms.boolean(true);
    if (!thrown.isNull() && walker.context.hasSameUnqualifiedType(thrown, wanted)) {
      address = whole;
    } else if (derived != nullptr && base != nullptr) {
      address = walker.baseWithin(whole, *derived, *base);
    } else if (thrown.isNull() || wanted->containsErrors() ||
               (wanted->isPointerType() && walker.layout.of(thrown).scalar == pointerType)) {
      address = machine.unknown(pointerType);
      applies = machine.unknown(boolType);
    }
    if (address.exists()) {
      result.applies = result.applies || (target.guard && applies);
      result.address = select(target.guard, address, result.address);
    }
  }
  return result;
}

void runHandler(Walker &walker, const CXXCatchStmt &clause, Term address) {
  const size_t depth = walker.cleanups.size();
  if (const VarDecl *variable = clause.getExceptionDecl()) {
    address = walker.machine.refined(address);
    if (const QualType type = variable->getType(); !type->isReferenceType()) {
      const TypeInfo &info = walker.layout.of(type);
      const Term copy = walker.machine.newVariable(variable->getNameAsString(), info, 0);
      if (type.isTriviallyCopyableType(walker.context))
        walker.machine.copy({copy}, {address}, info);
      walker.cleanups.push_back({copy, {}, {}, variable->getLocation()});
      address = copy;
    }
    walker.active->variables[variable] = address;
  }
  walker.execute(clause.getHandlerBlock());
  walker.leaveScope(depth);
}

void noteUncheckedHandlers(Walker &walker, const CXXTryStmt &statement) {
  const SourceRange handlers(statement.getHandler(0)->getBeginLoc(), statement.getEndLoc());
  walker.machine.noteGap({Reason::Opaque,
                          "handlers are not checked for what code out of sight throws",
                          walker.siteOf(handlers)});
}

} // namespace

void Walker::throwException(Term exception) {
  if (handler != nullptr && !machine.state.isDead()) {
    machine.poke(handler->exception, exception.exists() ? exception : machine.unknown(pointerType));
    jump(isSuspecting ? handler->suspected : handler->thrown, Lose::Return, 0);
  }
  machine.stop();
}

void Walker::suspectThrow() {
  if (handler == nullptr || machine.state.isDead() || machine.isDevice())
    return;
  const Nesting quiet(machine.muted);
  const llvm::SaveAndRestore suspicion(isSuspecting, true);
  const llvm::SaveAndRestore unseen(machine.hasRunUnseenCode);
  const llvm::SaveAndRestore goesOn(machine.state);
  machine.memory.pathsMayOverlap = true;
  if (!handler->suspicion.exists())
    handler->suspicion = machine.unknown(boolType);
  machine.assume(handler->suspicion);
  throwException();
}

void Walker::evaluateThrow(const CXXThrowExpr &expression) {
  noteFailure(machine, terms.boolean(true));
  const Expr *value = expression.getSubExpr();
  if (value == nullptr)
    return throwException(caught);
  const TypeInfo &type = layout.of(value->getType());
  const Term exception = machine.newVariable({}, type, 0, Lifetime::Dynamic);
  initialize(exception, value->getType(), *value);
  if (!value->containsErrors())
    thrownTypes[exception.object()] = value->getType();
  throwException(exception);
}

/// Leaves the state in which the handlers end.
void Walker::runHandlers(const CXXTryStmt &statement, Term slot) {
  const Term exception = machine.peek(slot, pointerType);
  machine.state.erase(slot.object());
  const llvm::SaveAndRestore current(caught, exception);
  State after;
  for (unsigned index = 0; index < statement.getNumHandlers() && !machine.state.isDead(); ++index) {
    const CXXCatchStmt &clause = *statement.getHandler(index);
    const Catch match = catchBy(*this, clause, exception);
    State passedOver = machine.state;
    passedOver.path = passedOver.path && !match.applies;
    machine.assume(match.applies);
    runHandler(*this, clause, match.address);
    machine.memory.merge(after, machine.state);
    machine.state = passedOver;
  }
  throwException(exception);
  machine.memory.merge(machine.state, after);
}

void Walker::executeTry(const CXXTryStmt &statement) {
  TryScope scope;
  scope.thrown.cleanupDepth = scope.suspected.cleanupDepth = cleanups.size();
  scope.exception = machine.newVariable({}, layout.of(context.VoidPtrTy), 0);
  {
    const llvm::SaveAndRestore inTry(handler, &scope);
    execute(statement.getTryBlock());
  }
  for (JumpTarget *target : {&scope.thrown, &scope.suspected}) {
    if (target->parked.isDead())
      continue;
    if (target == &scope.suspected)
      noteUncheckedHandlers(*this, statement);
    const Nesting quiet(machine.muted, target == &scope.suspected);
    const llvm::SaveAndRestore suspicion(isSuspecting, isSuspecting || target == &scope.suspected);
    State after = std::exchange(machine.state, target->parked);
    runHandlers(statement, scope.exception);
    machine.memory.merge(after, machine.state);
    machine.state = after;
  }
}

} // namespace warplint
