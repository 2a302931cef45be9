#include "engine/evaluate/walk/Walker.h"

namespace warplint {
namespace {

// Budgets count steps, so that a file gives the same findings on every machine.
constexpr uint64_t hostStepsAtEase = 400'000;
constexpr uint64_t deviceStepsAtEase = 150'000;
constexpr uint64_t stepsInAHurry = 1'500'000;
constexpr uint64_t fileStepsAtEase = 6'000'000;

} // namespace

Walker::Walker(clang::ASTContext &context, Program &program, Trace &trace)
    : context(context), program(program), terms(trace.terms), machine(trace),
      sites(context, trace) {}

Walk &Walker::run(Walk::Kind kind, const clang::NamedDecl &subject,
                  llvm::function_ref<void()> body) {
  Walk &walk = machine.beginWalk(kind, fullNameOf(subject), sites.of(subject.getLocation()));
  const uint64_t atEase = walk.isDevice() ? deviceStepsAtEase : hostStepsAtEase;
  hurryAt = steps + (steps > fileStepsAtEase ? atEase / 20 : atEase);
  stopAt = hurryAt + stepsInAHurry;
  statics.clear();
  dynamicShared = {};
  Activation outermost;
  active = &outermost;
  body();
  active = nullptr;
  cleanups.clear();
  machine.endWalk();
  return walk;
}

void Walker::step() {
  // Large conditions and states make a step slow, so the work inside it counts too.
  const uint64_t work = (terms.nextId() + machine.memory.objectsVisited) / 2;
  steps += 1 + work - std::exchange(workCounted, work);
  if (steps > stopAt) {
    machine.walk().isComplete = false;
    machine.stop();
  }
}

SiteId Walker::siteOf(clang::SourceRange range) {
  return active->librarySite != 0 ? active->librarySite : sites.of(range);
}

void Walker::branch(Term condition, llvm::function_ref<void()> then,
                    llvm::function_ref<void()> otherwise) {
  const Term before = machine.state.path;
  if (const bool isSure = implies(before, condition); isSure || excludes(before, condition)) {
    if (!before.isFalse())
      (isSure ? then : otherwise)();
    return;
  }
  State other = machine.state;
  other.path = before && !condition;
  machine.assume(condition);
  then();
  std::swap(machine.state, other);
  otherwise();
  machine.memory.merge(machine.state, other);
}

} // namespace warplint
