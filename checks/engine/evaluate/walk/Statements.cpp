// Control flow. Paths are never forked: a jump parks its state at its target, where it is merged.
#include "engine/evaluate/walk/Walker.h"

#include "engine/evaluate/models/Ptx.h"
#include "engine/evaluate/walk/FailingPaths.h"
#include "engine/symbolic/Pointers.h"

#include <llvm/Support/Regex.h>
#include <llvm/Support/SaveAndRestore.h>

namespace warplint {

using namespace clang;

namespace {

/// The most iterations that a loop's `#pragma unroll` lets a compiler unroll whole.
std::optional<int64_t> unrollLimitOf(Walker &walker, const AttributedStmt &statement) {
  for (const Attr *attribute : statement.getAttrs()) {
    const auto *hint = dyn_cast<LoopHintAttr>(attribute);
    if (hint == nullptr)
      continue;
    if (hint->getState() == LoopHintAttr::Disable)
      return 1;
    if (const Term count =
            hint->getValue() != nullptr ? walker.constantOf(*hint->getValue()) : Term();
        count.exists())
      return static_cast<int64_t>(count->value);
  }
  return std::nullopt;
}

bool isLoop(const Stmt &statement) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement);
}

/// Code that control does not reach may still hold a label that it does.
bool mayHoldLabel(const Stmt &statement, const Activation &active) {
  if (isa<LabelStmt, SwitchCase, AttributedStmt>(statement))
    return true;
  if (isa<CompoundStmt>(statement))
    return active.switchScope != nullptr || !active.gotos.empty();
  return isa<IfStmt>(statement) && !active.gotos.empty();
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

Term Walker::executeBlock(const CompoundStmt &block, bool yieldsValue, Term slot) {
  const size_t depth = cleanups.size();
  Term value = terms.constant(0);
  SourceLocation previous = block.getLBracLoc();
  // Clang leaves no trace of a statement that it could not parse, which may have done anything.
  const auto passOverGap = [&](SourceLocation next) {
    if (active->hasErrors && program.hasErrorIn({previous, next}))
      passOverText({previous, next});
  };
  for (const Stmt *statement : block.body()) {
    passOverGap(statement->getBeginLoc());
    const Term before = machine.state.path;
    const auto parked = parkedPaths();
    const auto *result = dyn_cast<Expr>(statement);
    if (yieldsValue && statement == block.body_back() && result != nullptr)
      value = evaluate(*result, slot);
    else
      execute(statement);
    if (machine.state.path != before && !before.isFalse() && parked == parkedPaths())
      machine.shedFacts(before);
    const bool mayHideGap = isa<DeclStmt, NullStmt>(statement);
    previous = mayHideGap ? statement->getBeginLoc() : statement->getEndLoc();
  }
  passOverGap(block.getRBracLoc());
  leaveScope(depth);
  return value;
}

void Walker::jump(JumpTarget &target, Lose::Way way, SiteId site, const VarDecl *returned) {
  unwindTo(target.cleanupDepth, returned);
  if (target.firstAllocation && *target.firstAllocation < machine.allocations.size())
    machine.findLost(*target.firstAllocation, way, site);
  machine.memory.merge(target.parked, machine.state);
}

void Walker::leaveFunction(SiteId site, const VarDecl *returned) {
  if (!active->function->isMain()) {
    jump(active->returned, Lose::Return, site, returned);
    return;
  }
  // A program that fails may leave what it holds to the operating system.
  unwindTo(active->returned.cleanupDepth);
  machine.findLost(0, Lose::Return, site, equal(machine.peek(active->result, intType), 0));
  machine.memory.merge(active->returned.parked, machine.state);
}

void Walker::executeReturn(const ReturnStmt &statement) {
  const VarDecl *inPlace = statement.getNRVOCandidate();
  if (inPlace != nullptr && active->variables.lookup(inPlace) != active->result)
    inPlace = nullptr;
  const size_t depth = cleanups.size();
  if (const Expr *value = statement.getRetValue(); value != nullptr && inPlace == nullptr) {
    if (active->result.exists())
      initialize(active->result, active->function->getReturnType(), *value);
    else
      discard(*value);
  }
  leaveFullExpression(depth);
  noteReturn(*this, statement);
  if (isKernel(*active->function))
    machine.record(ThreadExit(), siteOf(statement));
  leaveFunction(siteOf(statement), inPlace);
}

void Walker::executeIf(const IfStmt &statement) {
  if (machine.state.isDead()) {
    execute(statement.getThen());
    State afterThen = std::exchange(machine.state, State());
    machine.stop();
    execute(statement.getElse());
    machine.memory.merge(machine.state, afterThen);
    return;
  }
  const size_t depth = cleanups.size();
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  Term test = terms.boolean(statement.isNegatedConsteval());
  if (const Expr *written = statement.getCond()) {
    const Term folded = statement.isConstexpr() ? constantOf(*written) : Term();
    test = folded.exists() ? toBool(folded) : condition(*written);
  }
  const Term before = machine.state.path;
  branch(test, [&] { execute(statement.getThen()); }, [&] { execute(statement.getElse()); });
  // An arm that the test rules out may hold the label of a jump.
  if (!active->gotos.empty() && (implies(before, test) || excludes(before, test))) {
    State after = std::exchange(machine.state, State());
    machine.stop();
    execute(implies(before, test) ? statement.getElse() : statement.getThen());
    machine.memory.merge(machine.state, after);
  }
  leaveScope(depth);
}

void Walker::executeSwitch(const SwitchStmt &statement) {
  const size_t depth = cleanups.size();
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  const Term value = evaluate(*statement.getCond());
  machine.use(value);

  SwitchScope scope;
  Term unmatched = terms.boolean(true);
  const SwitchCase *fallback = nullptr;
  for (const SwitchCase *label = statement.getSwitchCaseList(); label != nullptr;
       label = label->getNextSwitchCase()) {
    const auto *arm = dyn_cast<CaseStmt>(label);
    if (arm == nullptr) {
      fallback = label;
      continue;
    }
    const Term low = constantOf(*arm->getLHS());
    const Term high = arm->caseStmtIsGNURange() ? constantOf(*arm->getRHS()) : low;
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
  } else if (!statement.isAllEnumCasesCovered() ||
             llvm::all_of(choicesOf(value), [](Term one) { return one.is(Op::Constant); })) {
    broken.parked = machine.state;
    broken.parked.path = machine.state.path && unmatched;
  }
  machine.stop();
  {
    const llvm::SaveAndRestore inSwitch(active->switchScope, &scope);
    const llvm::SaveAndRestore breaks(active->breakTarget, &broken);
    execute(statement.getBody());
  }
  machine.memory.merge(machine.state, broken.parked);
  leaveScope(depth);
}

void Walker::executeAsm(const GCCAsmStmt &statement) {
  const std::string text = statement.getAsmString();
  const StringRef code = text;
  static const llvm::Regex readsLaneId(
      "^[[:space:]]*mov\\.[usb]32[[:space:]]+%0,[[:space:]]*%%?laneid[;[:space:]]*$");
  InlinePtx ptx{code, {}, false, siteOf(statement), statement.getNumOutputs()};
  for (unsigned index = 0; index < statement.getNumClobbers(); ++index)
    ptx.clobbersMemory = ptx.clobbersMemory || statement.getClobber(index) == "memory";
  for (const Stmt *input : statement.inputs())
    ptx.inputs.push_back(evaluate(*cast<Expr>(input)));
  for (const Stmt *output : statement.outputs()) {
    const auto &target = *cast<Expr>(output);
    const Place place = placeOf(target, evaluate(target));
    const std::optional<ScalarType> type = layout.of(target.getType()).scalar;
    if (!type)
      continue;
    Term value = machine.unknown(*type);
    machine.explain(value, {Origin::Assembly, ptx.site});
    if (machine.isDevice() && readsLaneId.match(code))
      value = cast(machine.walk().threads.lane(), *type);
    machine.store(place, value);
  }
  if (machine.isDevice())
    return runPtx(machine, ptx);
  for (const Term input : ptx.inputs)
    if (input.isAddress())
      machine.forget(input, {}, trait::data);
}

void Walker::execute(const Stmt *statement) {
  if (statement == nullptr || (machine.state.isDead() && !mayHoldLabel(*statement, *active)))
    return;
  step();
  if (const auto *expression = dyn_cast<Expr>(statement)) {
    wholeStatement = expression;
    return discard(*expression);
  }
  if (isLoop(*statement))
    return executeLoop(*statement);
  switch (statement->getStmtClass()) {
  case Stmt::CompoundStmtClass:
    executeBlock(*cast<CompoundStmt>(statement));
    return;
  case Stmt::DeclStmtClass:
    for (const Decl *declaration : cast<DeclStmt>(statement)->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration))
        declare(*variable);
    return;
  case Stmt::AttributedStmtClass: {
    const auto &hinted = *cast<AttributedStmt>(statement);
    if (isLoop(*hinted.getSubStmt()) && !machine.state.isDead())
      return executeLoop(*hinted.getSubStmt(), unrollLimitOf(*this, hinted));
    return execute(hinted.getSubStmt());
  }
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    if (const SwitchScope *scope = active->switchScope) {
      const Term path = scope->entry.path && scope->cases.lookup(cast<SwitchCase>(statement));
      if (!path.isFalse()) {
        State arriving = scope->entry;
        arriving.path = path;
        machine.memory.merge(machine.state, arriving);
      }
    }
    return execute(cast<SwitchCase>(statement)->getSubStmt());
  case Stmt::BreakStmtClass:
  case Stmt::ContinueStmtClass:
    if (JumpTarget *target =
            isa<BreakStmt>(statement) ? active->breakTarget : active->continueTarget)
      jump(*target, Lose::Iteration, siteOf(*statement));
    return;
  case Stmt::IfStmtClass:
    return executeIf(*cast<IfStmt>(statement));
  case Stmt::SwitchStmtClass:
    return executeSwitch(*cast<SwitchStmt>(statement));
  case Stmt::ReturnStmtClass:
    return executeReturn(*cast<ReturnStmt>(statement));
  case Stmt::GotoStmtClass:
    return executeGoto(*cast<GotoStmt>(statement));
  case Stmt::LabelStmtClass:
    return executeLabel(*cast<LabelStmt>(statement));
  case Stmt::CXXTryStmtClass:
    return executeTry(*cast<CXXTryStmt>(statement));
  case Stmt::GCCAsmStmtClass:
    return executeAsm(*cast<GCCAsmStmt>(statement));
  case Stmt::NullStmtClass:
    return;
  default:
    return passOverText(statement->getSourceRange());
  }
}

} // namespace warplint
