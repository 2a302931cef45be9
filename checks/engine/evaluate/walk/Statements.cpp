// Control flow. Paths are never forked: a jump parks its state at its target, where it is merged.
#include "engine/evaluate/walk/Walker.h"

#include "engine/evaluate/models/Ptx.h"
#include "engine/symbolic/Pointers.h"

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
  if (isa<LabelStmt, SwitchCase>(statement))
    return true;
  if (isa<CompoundStmt>(statement))
    return active.switchScope != nullptr || !active.gotos.empty();
  return isa<IfStmt>(statement) && !active.gotos.empty();
}

} // namespace

void Walker::runBrokenCode(SiteId site) {
  if (machine.isDevice()) {
    machine.assume(machine.unknown(boolType));
    machine.record(Unseen(), site);
    return;
  }
  machine.runUnseenCode(site);
}

SmallVector<Term, 8> Walker::parkedPaths() const {
  SmallVector<Term, 8> paths;
  for (const JumpTarget *target :
       {&active->returned, active->breakTarget, active->continueTarget, handler})
    if (target != nullptr)
      paths.push_back(target->parked.path);
  for (const auto &[label, state] : active->gotos)
    paths.push_back(state.path);
  return paths;
}

Term Walker::executeBlock(const CompoundStmt &block, bool yieldsValue, Term slot) {
  const size_t depth = cleanups.size();
  Term value = terms.constant(0);
  SourceLocation previous = block.getLBracLoc();
  // Clang leaves no trace of a statement that it could not parse, which may have done anything.
  const auto passOverGap = [&](SourceLocation next) {
    if (!active->hasErrors || !program.hasErrorIn({previous, next}))
      return;
    for (size_t index = active->returned.cleanupDepth; index < cleanups.size(); ++index)
      machine.escape(cleanups[index].address, siteOf(next));
    if (active->self.exists())
      machine.escape(active->self, siteOf(next));
    runBrokenCode(siteOf(next));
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

void Walker::throwException() {
  if (handler != nullptr)
    jump(*handler, Lose::Return, 0);
  machine.stop();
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
  branch(test, [&] { execute(statement.getThen()); }, [&] { execute(statement.getElse()); });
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
  } else if (!statement.isAllEnumCasesCovered()) {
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

void Walker::executeGoto(const GotoStmt &statement) {
  const LabelDecl *label = statement.getLabel();
  const SourceManager &sources = context.getSourceManager();
  if (label->getStmt() == nullptr ||
      sources.isBeforeInTranslationUnit(label->getStmt()->getBeginLoc(), statement.getBeginLoc())) {
    // The label has made room for whatever comes back to it.
    if (machine.isDevice())
      machine.record(Unseen(), siteOf(statement));
    machine.stop();
    return;
  }
  // The variables that outlive the jump are those of the innermost block that holds both ends.
  SourceLocation sharedUntil = active->function->getBody()->getBeginLoc();
  forEachPart(active->function->getBody(), [&](const Stmt &part) {
    const auto holds = [&](const Stmt &inner) {
      return sources.isPointWithin(inner.getBeginLoc(), part.getBeginLoc(), part.getEndLoc());
    };
    if (isa<CompoundStmt>(part) && holds(statement) && holds(*label->getStmt()))
      for (const Stmt *child : part.children())
        if (!sources.isBeforeInTranslationUnit(statement.getBeginLoc(), child->getBeginLoc()))
          sharedUntil = child->getBeginLoc();
  });
  size_t depth = cleanups.size();
  while (depth > active->returned.cleanupDepth && cleanups[depth - 1].declaredAt.isValid() &&
         sources.isBeforeInTranslationUnit(sharedUntil, cleanups[depth - 1].declaredAt))
    --depth;
  unwindTo(depth);
  machine.memory.merge(active->gotos[label], machine.state);
}

void Walker::executeLabel(const LabelStmt &statement) {
  if (auto *const parked = active->gotos.find(statement.getDecl()); parked != active->gotos.end()) {
    machine.memory.merge(machine.state, parked->second);
    active->gotos.erase(parked);
  }
  bool isPassed = false;
  bool isLoopHead = false;
  const Stmt &body = *active->function->getBody();
  forEachPart(&body, [&](const Stmt &part) {
    isPassed = isPassed || &part == &statement;
    const auto *jump = dyn_cast<GotoStmt>(&part);
    isLoopHead =
        isLoopHead || (isPassed && jump != nullptr && jump->getLabel() == statement.getDecl());
  });
  if (isLoopHead) {
    for (const VarDecl *variable : program.assignedIn(body)) {
      if (const Term address = active->variables.lookup(variable); address.exists()) {
        machine.escape(address, siteOf(statement));
        machine.forget(address, terms.constant(layout.of(variable->getType()).size));
      }
    }
  }
  execute(statement.getSubStmt());
}

void Walker::executeTry(const CXXTryStmt &statement) {
  JumpTarget thrown{cleanups.size(), {}, std::nullopt};
  {
    const llvm::SaveAndRestore inTry(handler, &thrown);
    execute(statement.getTryBlock());
  }
  State after = std::exchange(machine.state, thrown.parked);
  for (unsigned index = 0; index < statement.getNumHandlers() && !thrown.parked.isDead(); ++index) {
    const Term catches =
        index + 1 == statement.getNumHandlers() ? terms.boolean(true) : machine.unknown(boolType);
    machine.state = thrown.parked;
    machine.assume(catches);
    thrown.parked.path = thrown.parked.path && !catches;
    execute(statement.getHandler(index)->getHandlerBlock());
    machine.memory.merge(after, machine.state);
  }
  machine.state = after;
}

void Walker::executeAsm(const GCCAsmStmt &statement) {
  const std::string text = statement.getAsmString();
  const StringRef code = text;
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
    if (machine.isDevice() && code.contains("laneid") && code.ltrim().starts_with("mov"))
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
  if (const auto *expression = dyn_cast<Expr>(statement))
    return discard(*expression);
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
    if (isLoop(*hinted.getSubStmt()))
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
    return runBrokenCode(siteOf(*statement));
  }
}

} // namespace warplint
