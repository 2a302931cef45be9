// `throw` parks its state at the innermost `try`, with a pointer to the exception, and the handlers
// choose by that object's type.
#include "engine/evaluate/walk/Walker.h"

#include "engine/evaluate/walk/FailingPaths.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {

namespace {

/// What a handler makes of the exception.
struct Catch {
  Term applies;
  Term address;
};

Catch catchBy(Walker &walker, const ir::Handler &clause, Term exception) {
  Machine &machine = walker.machine;
  const ir::Type *wanted = clause.caught;
  Catch result{walker.terms.boolean(wanted == nullptr), exception};
  if (wanted == nullptr)
    return result;
  for (const Target &target : targetsOf(exception)) {
    const ir::Type *thrown = walker.thrownTypes.lookup(target.object);
    const Term whole = walker.terms.pointer(target.object);
    Term address;
    Term applies = walker.terms.boolean(true);
    if (thrown != nullptr && (thrown->isSameAs(*wanted) || (thrown->isClass && wanted->isClass))) {
      address = walker.baseWithin(whole, *thrown, *wanted);
    } else if (thrown == nullptr || wanted->hasErrors ||
               (wanted->isPointer && thrown->scalar == pointerType)) {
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

void runHandler(Walker &walker, const ir::Handler &clause, Term address) {
  const size_t depth = walker.cleanups.size();
  if (const ir::Variable *variable = clause.variable) {
    address = walker.machine.refined(address);
    if (!variable->type->isReference) {
      const TypeInfo &info = walker.layout.of(*variable->type);
      const Term copy = walker.machine.newVariable(variable->name.str(), info, 0);
      if (variable->isTriviallyCopyable)
        walker.machine.copy({copy}, {address}, info);
      walker.cleanups.push_back({copy});
      address = copy;
    }
    walker.active->variables[variable] = address;
  }
  walker.execute(clause.body);
  walker.leaveScope(depth);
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

Term Walker::compute(const ir::Throw &expression) {
  noteFailure(machine, terms.boolean(true));
  Term exception = caught;
  if (const ir::Initializer &thrown = expression.exception; thrown.value) {
    exception = machine.newVariable({}, layout.of(*thrown.type), 0, Lifetime::Dynamic);
    initialize(exception, thrown);
    if (!expression.hasErrors)
      thrownTypes[exception.object()] = thrown.type;
  }
  throwException(exception);
  return terms.constant(0);
}

/// Leaves the state in which the handlers end.
void Walker::runHandlers(const ir::Try &statement, Term slot) {
  const Term exception = machine.peek(slot, pointerType);
  machine.state.erase(slot.object());
  const llvm::SaveAndRestore current(caught, exception);
  State after;
  for (const ir::Handler &clause : statement.handlers) {
    if (machine.state.isDead())
      break;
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

void Walker::perform(const ir::Try &statement) {
  TryScope scope;
  scope.thrown.cleanupDepth = scope.suspected.cleanupDepth = cleanups.size();
  scope.exception = machine.newVariable({}, layout.of(*program.module.pointerType), 0);
  {
    const llvm::SaveAndRestore inTry(handler, &scope);
    execute(statement.body);
  }
  for (JumpTarget *target : {&scope.thrown, &scope.suspected}) {
    if (target->parked.isDead())
      continue;
    const bool isSuspected = target == &scope.suspected;
    const uint64_t launchesBefore = launcher.launchesMet;
    State after = std::exchange(machine.state, target->parked);
    {
      const Nesting quiet(machine.muted, isSuspected);
      const llvm::SaveAndRestore suspicion(isSuspecting, isSuspecting || isSuspected);
      runHandlers(statement, scope.exception);
    }
    machine.memory.merge(after, machine.state);
    machine.state = after;
    if (isSuspected)
      machine.noteGap({Reason::Opaque, "handlers are not checked for what code out of sight throws",
                       siteOf(statement.handlersSite), launcher.launchesMet != launchesBefore});
  }
}

} // namespace warplint
