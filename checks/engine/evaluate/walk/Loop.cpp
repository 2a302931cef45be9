#include "engine/evaluate/walk/Loop.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {

using namespace clang;

namespace {

constexpr int64_t mostHostIterations = 16;
constexpr int64_t mostDeviceIterations = 64;
/// For a loop and all that is nested in it.
constexpr uint64_t stepsPerNest = 20'000;

/// Counts a `for` loop's iterations by running only its head. Nothing if that does not settle it.
std::optional<int64_t> countAhead(Loop &loop, int64_t limit) {
  const Nesting quiet(loop.machine.muted);
  const llvm::SaveAndRestore state(loop.machine.state);
  for (int64_t count = 0; count <= limit; ++count) {
    const Term holds = loop.walker.condition(*loop.test);
    if (!holds.isTrue())
      return holds.isFalse() ? std::optional(count) : std::nullopt;
    loop.walker.discard(*loop.increment);
  }
  return std::nullopt;
}

bool unroll(Loop &loop) {
  Walker &walker = loop.walker;
  int64_t limit = loop.machine.isDevice() ? mostDeviceIterations : mostHostIterations;
  limit = std::min(limit, loop.unrollLimit.value_or(limit));
  if (loop.machine.muted > 0 || walker.isHurried() || walker.longLoops.contains(&loop.statement))
    limit = 0;
  std::optional<int64_t> expected;
  if (loop.test != nullptr && loop.increment != nullptr) {
    expected = countAhead(loop, limit);
    if (!expected)
      return false;
  }
  const Loop::Checkpoint start = loop.save();
  const uint64_t firstStep = walker.steps;
  for (int64_t count = 0; !loop.machine.state.isDead(); ++count) {
    const Term holds = loop.enter();
    if (holds.isFalse())
      break;
    const uint64_t spent = walker.steps - firstStep;
    const uint64_t foreseen = expected && count > 0 ? spent / count * *expected : spent;
    const bool isOpenEnded = !expected && !loop.broken.parked.isDead();
    if (!holds.isTrue() || count >= limit || foreseen > stepsPerNest || isOpenEnded) {
      if (holds.isTrue() && count > 0)
        walker.longLoops.insert(&loop.statement);
      loop.restore(start);
      return false;
    }
    loop.runBody();
  }
  loop.leave();
  return true;
}

} // namespace

Loop::Loop(Walker &walker, const Stmt &statement, std::optional<int64_t> unrollLimit)
    : walker(walker), machine(walker.machine), statement(statement), unrollLimit(unrollLimit) {
  if (const auto *counted = dyn_cast<ForStmt>(&statement)) {
    walker.execute(counted->getInit());
    testVariable = counted->getConditionVariableDeclStmt();
    test = counted->getCond();
    increment = counted->getInc();
    body = counted->getBody();
  } else if (const auto *range = dyn_cast<CXXForRangeStmt>(&statement)) {
    for (const Stmt *setUp : std::initializer_list<const Stmt *>{
             range->getInit(), range->getRangeStmt(), range->getBeginStmt(), range->getEndStmt()})
      walker.execute(setUp);
    test = range->getCond();
    increment = range->getInc();
    elementVariable = range->getLoopVarStmt();
    body = range->getBody();
  } else if (const auto *plain = dyn_cast<WhileStmt>(&statement)) {
    testVariable = plain->getConditionVariableDeclStmt();
    test = plain->getCond();
    body = plain->getBody();
  } else {
    test = cast<DoStmt>(statement).getCond();
    body = cast<DoStmt>(statement).getBody();
  }
  broken.cleanupDepth = walker.cleanups.size();
}

Term Loop::enter(Term also) {
  walker.execute(testVariable);
  const Term holds = test != nullptr ? walker.condition(*test) : walker.terms.boolean(true);
  const Term goesOn = also.exists() ? (holds && also) : holds;
  if (!goesOn.isTrue()) {
    State leaving = machine.state;
    leaving.path = leaving.path && !goesOn;
    machine.memory.merge(finished, leaving);
    machine.assume(goesOn);
  }
  return holds;
}

void Loop::runBody() {
  JumpTarget continued{walker.cleanups.size(), {}, machine.allocations.size()};
  broken.firstAllocation = continued.firstAllocation;
  {
    const llvm::SaveAndRestore breaks(walker.active->breakTarget, &broken);
    const llvm::SaveAndRestore continues(walker.active->continueTarget, &continued);
    walker.execute(elementVariable);
    walker.execute(body);
  }
  if (!machine.state.isDead())
    walker.jump(continued, Lose::Iteration, walker.siteOf(body->getEndLoc()));
  walker.cleanups.resize(continued.cleanupDepth);
  machine.memory.merge(machine.state, continued.parked);
  if (increment != nullptr && !machine.state.isDead())
    walker.discard(*increment);
}

void Loop::leave() {
  machine.memory.merge(machine.state, finished);
  machine.memory.merge(machine.state, broken.parked);
}

Loop::Checkpoint Loop::save() const {
  return {machine.state,
          broken.parked,
          finished,
          walker.active->returned.parked,
          walker.handler != nullptr ? walker.handler->thrown.parked : State(),
          walker.handler != nullptr ? walker.handler->suspected.parked : State(),
          walker.active->gotos,
          machine.allocations,
          machine.walk().events.size(),
          walker.entered.size()};
}

void Loop::restore(const Checkpoint &checkpoint) {
  machine.state = checkpoint.state;
  broken.parked = checkpoint.broken;
  finished = checkpoint.finished;
  walker.active->returned.parked = checkpoint.returned;
  if (walker.handler != nullptr) {
    walker.handler->thrown.parked = checkpoint.thrown;
    walker.handler->suspected.parked = checkpoint.suspected;
  }
  walker.active->gotos = checkpoint.gotos;
  machine.allocations = checkpoint.allocations;
  machine.walk().events.resize(checkpoint.events);
  while (walker.entered.size() > checkpoint.entered)
    walker.entered.pop_back();
}

void Walker::executeLoop(const Stmt &statement, std::optional<int64_t> unrollLimit) {
  const size_t depth = cleanups.size();
  Loop loop(*this, statement, unrollLimit);
  const Term fixedTest = isa<DoStmt>(statement) ? constantOf(*loop.test) : Term();
  const bool isMacroWrapper = fixedTest.exists() && fixedTest.isFalse();

  if (isa<DoStmt>(statement))
    loop.runBody();
  if (isMacroWrapper || machine.state.isDead())
    loop.leave();
  else if (!unroll(loop))
    summarize(loop);
  leaveScope(depth);
}

} // namespace warplint
