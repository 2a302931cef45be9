#include "engine/evaluate/walk/Loop.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {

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
    const Term holds = loop.walker.condition(*loop.statement.test);
    if (!holds.isTrue())
      return holds.isFalse() ? std::optional(count) : std::nullopt;
    loop.walker.discard(loop.statement.increment);
  }
  return std::nullopt;
}

bool unroll(Loop &loop) {
  Walker &walker = loop.walker;
  int64_t limit = loop.machine.isDevice() ? mostDeviceIterations : mostHostIterations;
  limit = std::min(limit, loop.statement.unrollLimit.value_or(limit));
  if (loop.machine.muted > 0 || walker.isHurried() || walker.longLoops.contains(&loop.statement))
    limit = 0;
  std::optional<int64_t> expected;
  if (loop.statement.test && loop.statement.increment.value) {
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

/// What a summary keeps at an unknown index, such as each device's buffers, then has a place.
bool runOnce(Loop &loop) {
  Machine &machine = loop.machine;
  if (!loop.walker.choosesOneTrip || machine.muted > 0 || !loop.statement.test)
    return false;
  const Loop::Checkpoint start = loop.save();
  const auto choose = [&](bool goesOn) {
    const Term holds = loop.walker.condition(*loop.statement.test);
    machine.assume(goesOn ? holds : !holds);
    return !machine.state.isDead() && holds.has(trait::input) && !holds.has(trait::opaque);
  };
  const auto usesDevice = [](const AnyEvent &event) {
    return std::holds_alternative<Allocate>(event) || std::holds_alternative<Launch>(event);
  };
  if (!loop.statement.testVariable && choose(true)) {
    loop.runBody();
    if (llvm::any_of(llvm::drop_begin(machine.walk().events, start.events), usesDevice) &&
        choose(false)) {
      loop.leave();
      return true;
    }
  }
  loop.restore(start);
  return false;
}

} // namespace

Loop::Loop(Walker &walker, const ir::Loop &statement)
    : walker(walker), machine(walker.machine), statement(statement) {
  for (const ir::Statement *setUp : statement.setUp)
    walker.execute(setUp);
  broken.cleanupDepth = walker.cleanups.size();
}

Term Loop::enter(Term also) {
  walker.execute(statement.testVariable);
  const Term holds =
      statement.test ? walker.condition(*statement.test) : walker.terms.boolean(true);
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
    walker.execute(statement.elementVariable);
    walker.execute(statement.body);
  }
  if (!machine.state.isDead())
    walker.jump(continued, Lose::Iteration, walker.siteOf(statement.end));
  walker.cleanups.resize(continued.cleanupDepth);
  machine.memory.merge(machine.state, continued.parked);
  if (statement.increment.value && !machine.state.isDead())
    walker.discard(statement.increment);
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
  machine.unusedLoads.forgetFrom(checkpoint.events);
  while (walker.entered.size() > checkpoint.entered)
    walker.entered.pop_back();
}

void Walker::perform(const ir::Loop &statement) {
  const size_t depth = cleanups.size();
  Loop loop(*this, statement);
  if (statement.runsBodyFirst)
    loop.runBody();
  if (statement.isMacroWrapper || machine.state.isDead())
    loop.leave();
  else if (!unroll(loop) && !runOnce(loop))
    summarize(loop);
  leaveScope(depth);
}

} // namespace warplint
