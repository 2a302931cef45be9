#include "engine/evaluate/walk/FailingPaths.h"

#include "engine/symbolic/Logic.h"

namespace warplint {

namespace {

/// Goes back over the calls that lead only to `fails`, in frames from `outermost` on.
void markCalls(Machine &machine, Term fails, FrameId outermost = 0) {
  if (machine.muted > 0 || machine.state.isDead() || machine.isDevice() || fails.isFalse())
    return;
  const Term failing = machine.state.path && fails;
  for (AnyEvent &event : llvm::reverse(machine.walk().events)) {
    if (baseOf(event).frame < outermost || !implies(baseOf(event).condition, failing))
      return;
    if (auto *status = std::get_if<Status>(&event))
      status->leadsToFailure = true;
  }
}

/// Where a result says that the function has failed.
Term isError(Walker &walker, const ir::Return &statement, Term result) {
  const ir::Function &function = *walker.active->function;
  const Term isZero = equal(result, 0);
  const Term isNegative = result->type == pointerType ? isZero.like(0) : less(result, 0);
  if (function.usualReturn == &statement) {
    const bool isOneOfSeveral = !walker.active->returned.parked.isDead();
    return function.isMain && isOneOfSeveral ? !isZero : isNegative;
  }
  const Term success = walker.valueOf(function.usualResult);
  const bool succeedsWithZero = success.exists() && success.equals(0);
  if (result->type == pointerType || result->type == boolType)
    return succeedsWithZero ? isNegative : isZero;
  // Some functions count, or return 1 for success.
  if (success.exists() && !succeedsWithZero && !function.isMain)
    return success.equals(1) ? isZero || isNegative : isNegative;
  return !isZero;
}

} // namespace

void noteFailure(Machine &machine, Term fails) { markCalls(machine, fails); }

const ir::Statement *soleExitOf(Program &program, const ir::Function &function) {
  if (function.body->action != ir::Action::Block || program.touchesCuda(function))
    return nullptr;
  const ir::Call *last = nullptr;
  const auto &items = function.body->as<ir::Block>().items;
  for (const ir::Block::Item &item : items) {
    if (item.gapBefore || item.statement->action != ir::Action::Evaluate)
      return nullptr;
    const ir::Expression &value = *item.statement->as<ir::Evaluate>().expression.value;
    if (value.form != ir::Form::Call)
      return nullptr;
    last = &value.as<ir::Call>();
  }
  const bool exits =
      last != nullptr && last->callee && last->callee->isNoReturn && !last->callee->mayThrow;
  return exits ? &*std::prev(items.end())->statement : nullptr;
}

void noteReturn(Walker &walker, const ir::Return &statement) {
  Machine &machine = walker.machine;
  const Activation &active = *walker.active;
  const auto &events = machine.walk().events;
  if (machine.isDevice() || machine.muted > 0 || machine.state.isDead() ||
      active.librarySite != 0 || events.empty() || baseOf(events.back()).frame < machine.frame)
    return;
  const std::optional<ScalarType> type = active.function->result->scalar;
  if (!type || type->kind == ScalarType::Real || active.function->result->isReference)
    return;
  const Term result = machine.peek(active.result, *type);
  const bool isStatus = active.function->status != StatusKind::None;
  markCalls(machine, isStatus ? toBool(result) : isError(walker, statement, result), machine.frame);
}

} // namespace warplint
