// Control flow. Paths are never forked: a jump parks its state at its target, where it is merged.
#include "engine/evaluate/walk/Walker.h"

#include "engine/evaluate/models/ptx/InlinePtx.h"
#include "engine/evaluate/walk/FailingPaths.h"
#include "engine/symbolic/Pointers.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {

namespace {

/// Code that control does not reach may still hold a label that it does.
bool mayHoldLabel(const ir::Statement &statement, const Activation &active) {
  if (statement.action == ir::Action::Label || statement.action == ir::Action::Case)
    return true;
  if (statement.action == ir::Action::Block)
    return active.switchScope != nullptr || !active.gotos.empty();
  return statement.action == ir::Action::If && !active.gotos.empty();
}

} // namespace

SmallVector<State *, 4> Walker::parkedStates() {
  SmallVector<State *, 4> states{&active->returned.parked};
  if (handler != nullptr)
    states.append({&handler->thrown.parked, &handler->suspected.parked});
  for (auto &[label, state] : active->gotos)
    states.push_back(&state);
  return states;
}

SmallVector<Term, 8> Walker::parkedPaths() {
  SmallVector<Term, 8> paths;
  for (const JumpTarget *target : {active->breakTarget, active->continueTarget})
    if (target != nullptr)
      paths.push_back(target->parked.path);
  for (const State *state : parkedStates())
    if (handler == nullptr || state != &handler->suspected.parked)
      paths.push_back(state->path);
  return paths;
}

Term Walker::executeBlock(const ir::Block &block, bool yieldsValue, Term slot) {
  const size_t depth = cleanups.size();
  Term value = terms.constant(0);
  active->blocks.emplace_back(&block, depth);
  for (const ir::Block::Item &item : block.items) {
    if (item.gapBefore)
      perform(*item.gapBefore);
    active->blocks.back().second = cleanups.size();
    const Term before = machine.state.path;
    const auto parked = parkedPaths();
    if (yieldsValue && &item + 1 == block.items.end() &&
        item.statement->action == ir::Action::Evaluate)
      value = evaluate(*item.statement->as<ir::Evaluate>().expression.value, slot);
    else
      execute(item.statement);
    if (machine.state.path != before && !before.isFalse() && parked == parkedPaths())
      machine.shedFacts(before);
  }
  if (block.lastGap)
    perform(*block.lastGap);
  active->blocks.pop_back();
  leaveScope(depth);
  return value;
}

void Walker::jump(JumpTarget &target, Lose::Way way, SiteId site, const ir::Variable *returned) {
  unwindTo(target.cleanupDepth, returned);
  if (target.firstAllocation && *target.firstAllocation < machine.allocations.size())
    machine.findLost(*target.firstAllocation, way, site);
  machine.memory.merge(target.parked, machine.state);
}

void Walker::leaveFunction(SiteId site, const ir::Variable *returned) {
  if (!active->function->isMain || !active->result.exists()) {
    jump(active->returned, Lose::Return, site, returned);
    return;
  }
  // A program that fails may leave what it holds to the operating system.
  unwindTo(active->returned.cleanupDepth);
  machine.findLost(0, Lose::Return, site, equal(machine.peek(active->result, intType), 0));
  machine.memory.merge(active->returned.parked, machine.state);
}

void Walker::perform(const ir::Return &statement) {
  const ir::Variable *inPlace = statement.inPlace;
  if (inPlace != nullptr && active->variables.lookup(inPlace) != active->result)
    inPlace = nullptr;
  const size_t depth = cleanups.size();
  if (statement.result.value && inPlace == nullptr) {
    if (active->result.exists())
      initialize(active->result, *active->function->result, *statement.result.value);
    else
      discard(statement.result);
  }
  leaveFullExpression(depth);
  noteReturn(*this, statement);
  if (active->function->isKernel)
    machine.record(ThreadExit(), siteOf(statement.site));
  leaveFunction(siteOf(statement.site), inPlace);
}

void Walker::perform(const ir::If &statement) {
  if (machine.state.isDead()) {
    execute(statement.then.get());
    State afterThen = std::exchange(machine.state, State());
    machine.stop();
    execute(statement.otherwise.get());
    machine.memory.merge(machine.state, afterThen);
    return;
  }
  const size_t depth = cleanups.size();
  for (const ir::Statement *setUp : statement.setUp)
    execute(setUp);
  const Term test = statement.test ? condition(*statement.test) : terms.boolean(false);
  const Term before = machine.state.path;
  branch(test, [&] { execute(statement.then.get()); }, [&] { execute(statement.otherwise.get()); });
  // An arm that the test rules out may hold the label of a jump.
  if (!active->gotos.empty() && (implies(before, test) || excludes(before, test))) {
    State after = std::exchange(machine.state, State());
    machine.stop();
    execute(implies(before, test) ? statement.otherwise.get() : statement.then.get());
    machine.memory.merge(machine.state, after);
  }
  leaveScope(depth);
}

void Walker::perform(const ir::Switch &statement) {
  const size_t depth = cleanups.size();
  for (const ir::Statement *setUp : statement.setUp)
    execute(setUp);
  const Term value = evaluate(*statement.value);
  machine.use(value);

  SwitchScope scope;
  Term unmatched = terms.boolean(true);
  const ir::Case *fallback = nullptr;
  for (const ir::Case *label : statement.cases) {
    if (label->isDefault) {
      fallback = label;
      continue;
    }
    const Term low = valueOf(label->low);
    const Term high = valueOf(label->high);
    Term matches = machine.unknown(boolType);
    if (low.exists() && high.exists())
      matches = low == high ? equal(value, low) : (!less(value, low) && !less(high, value));
    scope.cases[label] = unmatched && matches;
    unmatched = unmatched && !matches;
  }
  scope.entry = machine.state;
  JumpTarget broken{cleanups.size(), {}, std::nullopt};
  if (fallback != nullptr) {
    scope.cases[fallback] = unmatched;
  } else if (!statement.coversItsEnum ||
             llvm::all_of(choicesOf(value), [](Term one) { return one.is(Op::Constant); })) {
    broken.parked = machine.state;
    broken.parked.path = machine.state.path && unmatched;
  }
  machine.stop();
  {
    const llvm::SaveAndRestore inSwitch(active->switchScope, &scope);
    const llvm::SaveAndRestore breaks(active->breakTarget, &broken);
    execute(statement.body);
  }
  machine.memory.merge(machine.state, broken.parked);
  leaveScope(depth);
}

void Walker::perform(const ir::Case &label) {
  if (const SwitchScope *scope = active->switchScope) {
    if (const Term path = scope->entry.path && scope->cases.lookup(&label); !path.isFalse()) {
      State arriving = scope->entry;
      arriving.path = path;
      machine.memory.merge(machine.state, arriving);
    }
  }
  execute(label.body);
}

void Walker::perform(const ir::Assembly &statement) {
  InlinePtx ptx{statement.code.view(),
                {},
                statement.isVolatile,
                statement.clobbersMemory,
                siteOf(statement.site)};
  SmallVector<Place, 4> places;
  for (const auto &[target, type, isAlsoInput] : statement.outputs) {
    places.push_back(locate(target));
    const bool isRead = isAlsoInput && type && type->kind != ScalarType::Real;
    ptx.slots.push_back(
        {isRead && machine.isDevice() ? machine.peek(places.back().address, *type) : Term(), type});
  }
  for (const ir::Expression *input : statement.inputs) {
    const Term value = evaluate(*input);
    ptx.slots.push_back({value, value->type});
    if (!machine.isDevice() && value.isAddress())
      machine.forget(value, {}, trait::data);
  }
  if (machine.isDevice())
    runPtx(machine, ptx);
  for (auto [place, slot] : llvm::zip(places, ptx.slots)) {
    if (!slot.type)
      continue;
    if (!slot.value.exists()) {
      slot.value = machine.unknown(*slot.type);
      machine.explain(slot.value, {Origin::Assembly, ptx.site});
    }
    machine.store(place,
                  slot.type == pointerType ? machine.memory.asPointer(slot.value) : slot.value);
  }
}

void Walker::execute(const ir::Statement *statement) {
  if (statement == nullptr || (machine.state.isDead() && !mayHoldLabel(*statement, *active)))
    return;
  step();
  switch (statement->action) {
  case ir::Action::Nothing:
    return;
  case ir::Action::Evaluate:
    return discard(statement->as<ir::Evaluate>().expression);
  case ir::Action::Block:
    executeBlock(statement->as<ir::Block>());
    return;
  case ir::Action::Declare:
    for (const ir::Variable *variable : statement->as<ir::Declare>().variables)
      declare(*variable);
    return;
  case ir::Action::Jump: {
    const auto &leap = statement->as<ir::Jump>();
    if (JumpTarget *target = leap.isBreak ? active->breakTarget : active->continueTarget)
      jump(*target, Lose::Iteration, siteOf(leap.site));
    return;
  }
  case ir::Action::Unparsed:
    return perform(statement->as<ir::Unparsed>());
  case ir::Action::If:
    return perform(statement->as<ir::If>());
  case ir::Action::Loop:
    return perform(statement->as<ir::Loop>());
  case ir::Action::Switch:
    return perform(statement->as<ir::Switch>());
  case ir::Action::Case:
    return perform(statement->as<ir::Case>());
  case ir::Action::Return:
    return perform(statement->as<ir::Return>());
  case ir::Action::Goto:
    return perform(statement->as<ir::Goto>());
  case ir::Action::Label:
    return perform(statement->as<ir::Label>());
  case ir::Action::Try:
    return perform(statement->as<ir::Try>());
  case ir::Action::Assembly:
    return perform(statement->as<ir::Assembly>());
  }
}

} // namespace warplint
