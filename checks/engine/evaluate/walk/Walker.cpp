#include "engine/evaluate/walk/Walker.h"

namespace warplint {
namespace {

// Budgets count steps, so that a file gives the same findings on every machine.
constexpr uint64_t hostStepsAtEase = 400'000;
constexpr uint64_t deviceStepsAtEase = 150'000;
constexpr uint64_t stepsInAHurry = 1'500'000;
constexpr uint64_t fileStepsAtEase = 6'000'000;
// In other files, for one walk and for all. What they do not last for is walked by its own file.
constexpr uint64_t visitStepsOfWalk = 150'000;
constexpr uint64_t visitStepsOfFile = 600'000;
/// For the small functions that are still entered after those.
constexpr uint64_t stepsOfWrapper = 2'000;

} // namespace

Walker::Walker(Program &program, Trace &trace)
    : program(program), terms(trace.terms), machine(trace) {}

Walk &Walker::run(Walk::Kind kind, const ir::Function &subject, llvm::function_ref<void()> body) {
  Walk &walk =
      machine.beginWalk(kind, (subject.fullName.empty() ? subject.name : subject.fullName).str(),
                        ownSiteOf(subject.site));
  noteSource(*subject.module);
  const uint64_t atEase = walk.isDevice() ? deviceStepsAtEase : hostStepsAtEase;
  hurryAt = steps + (steps - stepsInVisits > fileStepsAtEase ? atEase / 20 : atEase);
  stopAt = hurryAt + stepsInAHurry;
  // Another file's clean-up is studied last, and says nothing unless it is seen whole.
  const bool isCleanUp = !subject.closes.empty() && !program.isOwn(subject);
  stepsForVisits = stepsInVisits < visitStepsOfFile || isCleanUp ? visitStepsOfWalk : 0;
  statics.clear();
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

void Walker::step(unsigned count) {
  // Large conditions and states make a step slow, so the work inside it counts too.
  const uint64_t work = (terms.nextId() + machine.memory.objectsVisited) / 2;
  steps += count + work - std::exchange(workCounted, work);
  if (steps > stopAt) {
    machine.walk().isComplete = false;
    machine.stop();
  }
}

Term Walker::visitOtherFile(llvm::function_ref<Term()> visit) {
  const uint64_t start = steps;
  const uint64_t ownLimit =
      std::exchange(hurryAt, std::min(hurryAt, steps + std::max(stepsForVisits, stepsOfWrapper)));
  isVisiting = true;
  const Term result = visit();
  isVisiting = false;
  const uint64_t spent = steps - start;
  stepsInVisits += spent;
  stepsForVisits -= std::min(stepsForVisits, spent);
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
                 site->offset,
                 site->endOffset,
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
