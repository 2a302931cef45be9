#include "engine/evaluate/walk/Walker.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {
namespace {

// Budgets count steps, so that a file gives the same findings on every machine.
constexpr uint64_t hostStepsAtEase = 400'000;
constexpr uint64_t deviceStepsAtEase = 150'000;
/// Template libraries such as CuTe spend thousands of small functions on one address.
constexpr size_t ordinaryFunctions = 200;
constexpr uint64_t stepsOfFurtherFunction = 1000;
constexpr uint64_t stepsInAHurry = 1'500'000;
constexpr uint64_t termsAtEase = 300'000;
constexpr uint64_t fileStepsAtEase = 6'000'000;

} // namespace

Walker::Walker(Program &program, Trace &trace)
    : program(program), terms(trace.terms), machine(trace) {}

Walk &Walker::run(Walk::Kind kind, const ir::Function &subject, llvm::function_ref<void()> body) {
  Walk &walk =
      machine.beginWalk(kind, (subject.fullName.empty() ? subject.name : subject.fullName).str(),
                        ownSiteOf(subject.site));
  noteSource(*subject.module);
  const uint64_t atEase = walk.isDevice() ? deviceStepsAtEase : hostStepsAtEase;
  hurryAt = steps + (steps - visits.spentInFile() > fileStepsAtEase ? atEase / 20 : atEase);
  stopAt = hurryAt + stepsInAHurry;
  coarseAt = terms.nextId() + termsAtEase;
  visits.beginWalk(isAside);
  met.clear();
  statics.clear();
  earlyStatics.clear();
  staticsBySymbol.clear();
  dynamicShared = {};
  Activation outermost;
  active = &outermost;
  body();
  active = nullptr;
  cleanups.clear();
  machine.endWalk();
  return walk;
}

Walk &Walker::runAside(Walk::Kind kind, const ir::Function &subject,
                       llvm::function_ref<void()> body) {
  const llvm::SaveAndRestore enteredBefore(entered, {});
  const llvm::SaveAndRestore finishedBefore(finishedAtEase, {});
  const llvm::SaveAndRestore aside(isAside, true);
  return run(kind, subject, body);
}

void Walker::creditFor(const ir::Function &function) {
  if (!machine.isDevice() || isHurried() || !met.insert(&function).second ||
      met.size() <= ordinaryFunctions)
    return;
  hurryAt += stepsOfFurtherFunction;
  stopAt += stepsOfFurtherFunction;
}

void Walker::step(unsigned count) {
  // Large conditions and states make a step slow, so the work inside it counts too.
  const uint64_t work = (terms.termsMade() + machine.memory.objectsVisited) / 2;
  steps += count + work - std::exchange(workCounted, work);
  machine.memory.isCoarse = terms.nextId() > coarseAt;
  if (steps > stopAt) {
    machine.walk().isComplete = false;
    machine.stop();
  }
}

Term Walker::visitOtherFile(llvm::function_ref<Term()> visit) {
  const uint64_t start = steps;
  const uint64_t ownLimit = std::exchange(hurryAt, std::min(hurryAt, steps + visits.allowed()));
  isVisiting = true;
  const Term result = visit();
  isVisiting = false;
  const uint64_t spent = steps - start;
  visits.spend(spent);
  hurryAt = ownLimit + spent;
  stopAt += machine.walk().isComplete ? spent : 0;
  return result;
}

SiteId Walker::siteOf(const ir::Site *site) {
  return active->librarySite != 0 ? active->librarySite : ownSiteOf(site);
}

SiteId Walker::ownSiteOf(const ir::Site *site) {
  if (site == nullptr)
    return 0;
  std::vector<Site> &all = machine.trace.sites;
  const auto [entry, isNew] = sites.try_emplace(site, static_cast<SiteId>(all.size()));
  if (!isNew)
    return entry->second;
  all.push_back({{site->file.str(), site->line, site->column, site->endLine, site->endColumn},
                 site->text.str(),
                 site->macro.str(),
                 std::nullopt,
                 site->isInLibrary,
                 site->module->path.view()});
  if (site->macroLine != 0)
    all.back().inMacro = {site->macroFile.str(), site->macroLine, 1, site->macroLine, 1};
  return entry->second;
}

void Walker::noteSource(const ir::Module &module) {
  if (const std::string_view path = module.path.view();
      !llvm::is_contained(machine.walk().sources, path))
    machine.walk().sources.push_back(path);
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
