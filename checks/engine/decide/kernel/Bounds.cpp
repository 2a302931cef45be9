#include "engine/decide/kernel/Bounds.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Exemptions.h"
#include "engine/decide/prove/Proofs.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

/// Of the launches whose shape the code does not fix, so many go to the solver.
constexpr unsigned mostOpenLaunches = 12;
/// With no buffer in sight, the instances of one launch are about equally hard.
constexpr unsigned mostMisses = 2;
/// In threads times steps, for the launches that only bounds are asked of.
constexpr uint64_t mostWork = 1'000'000'000;
/// In values tried, for those launches of one walk whose shape is open.
constexpr uint64_t mostTrials = 5'000;
constexpr Provenance firm{Harm::Fault, Ground::Input};
constexpr Provenance likely{Harm::Fault, Ground::OutOfSight};

bool hasFixedShape(const Launch &launch) {
  return llvm::none_of(llvm::concat<const Term>(launch.grid, launch.block),
                       [](Term extent) { return extent.has(ValueSearch::open); });
}

bool isBufferInSight(const Trace &trace, const Launch &launch, const Access &access) {
  if (const std::optional<Term> argument = argumentFor(launch, access.object))
    return llvm::any_of(targetsOf(*argument), [&](const Target &target) {
      return trace.sizeOf(target.object, launch).exists();
    });
  return trace.objects[access.object].size.exists();
}

} // namespace

Bounds::Bounds(BoundsSession &session, const Walk &kernel, llvm::ArrayRef<const Launch *> launches,
               Scenarios &scenarios)
    : session(session), trace(session.trace), kernel(kernel), launches(launches),
      scenarios(scenarios), suspects(unguardedAccesses(trace, kernel)) {}

Answers<Overrun> Bounds::decide(const Launch *launch, const Execution *execution) {
  const bool isNew = !ranges || launch != current;
  if (isNew) {
    current = launch;
    ranges.emplace(trace, kernel, launch);
    bound.reset();
    hasSurplus.clear();
    isSolverAsked = false;
  }
  ownExecutions.clear();
  if (execution != nullptr)
    askSimulation(*execution);
  else if (launch != nullptr)
    simulate(*launch);
  if (launch != nullptr)
    askSolver(*launch);
  if (isNew && launch != nullptr)
    for (const ShortBuffer &buffer : findShortBuffers(trace, kernel, *launch))
      add({&kernel, buffer.own.access, nullptr, buffer}, likely);
  if (isNew && launch != nullptr && launch == launches.back())
    addUnguardedAxes(*launches.front());
  if (execution != nullptr && !std::exchange(areCountsAsked, true))
    askCounts(*execution);
  if (isNew && !kernel.isLaunched && !trace.assumed.grid)
    addUnlaunched();
  if (isNew && session.proofs != nullptr)
    for (auto &[site, doubt] : session.proofs->proveBounds(kernel, launch, *ranges))
      addQuiet(answers, site, std::move(doubt));
  return std::exchange(answers, {});
}

void Bounds::add(Overrun overrun, Provenance provenance) {
  const SiteId site = overrun.access->site;
  (overrun.lacksGuard() ? session.unguarded : session.guarded).add(site, provenance);
  addViolation(answers, site, std::move(overrun), provenance);
}

void Bounds::simulate(const Launch &launch) {
  const auto isOfHost = [&](const Access &access) {
    return !trace.objects[access.object].size.exists() && isBufferInSight(trace, launch, access);
  };
  if (!kernel.isComplete ||
      (!hasFixedShape(launch) &&
       (scenarios.trials > mostTrials || llvm::none_of(kernel.all<Access>(), isOfHost))) ||
      llvm::none_of(kernel.all<Access>(), [&](const Access &access) { return isOpen(access); }))
    return;
  if (session.work > mostWork)
    return answers.push_back(
        {launch.site, Reason{Reason::Cap, "the file's steps for simulating bounds were used up"}});
  ownScenarios = scenarios.of(launch).value_or(std::vector<Scenario>());
  for (const Scenario &scenario : ownScenarios) {
    const Execution &own =
        ownExecutions.emplace_back(trace, scenario, ExecutionOptions{.runsNeighbours = false});
    session.work += own.work;
    if (!own.isComplete)
      answers.push_back({launch.site, Reason{Reason::Cap, "the simulation ran out of steps"}});
    askSimulation(own);
  }
}

void Bounds::askSimulation(const Execution &execution) {
  if (kernel.isGuessed)
    return;
  using Key = std::pair<SiteId, ObjectId>;
  llvm::DenseSet<Key> overrun;
  llvm::MapVector<Key, const Access *> met;
  for (const Block &block : execution.blocks) {
    for (const Step &step : block.steps) {
      const auto *access = step.as<Access>();
      if (access == nullptr || access->width() == 0 || !execution.scenario.isAimedAt(*access) ||
          overrun.contains({access->site, access->object}))
        continue;
      met[{access->site, access->object}] = access;
      const std::optional<Verdict<Stray>> verdict = findStray(execution, block, step);
      if (!verdict || verdict->violation() == nullptr)
        continue;
      const auto &[stray, provenance] = *verdict->violation();
      overrun.insert({access->site, access->object});
      // The cure for a thread that the launch has to spare is a guard, so that is how it is told.
      const bool mayBeSurplus = !stray.isBefore && current != nullptr &&
                                execution.isGlobal(*access) &&
                                !session.guarded.hasLine(access->site, provenance);
      if (mayBeSurplus)
        askSolver(*current);
      if (!mayBeSurplus || !addSurplus(*access))
        add({&kernel, access, &execution, stray}, provenance);
    }
  }
  for (const auto &[key, access] : met) {
    if (overrun.contains(key) || session.guarded.hasLine(access->site))
      continue;
    const std::optional<Violated<LooseGuard>> guard = findLooseGuard(execution, *access);
    if (guard && guard->witness.limit.exists() && !looseLimits.insert(guard->witness.limit).second)
      answers.push_back({access->site, exempt(Exemption::SameCause)});
    else if (guard)
      add({&kernel, access, &execution, guard->witness}, guard->provenance);
    else if (const std::optional<Violated<BadIndex>> index = findBadIndex(execution, *access))
      add({&kernel, access, &execution, index->witness}, index->provenance);
  }
}

bool Bounds::addSurplus(const Access &access) {
  const auto [entry, isNew] = hasSurplus.try_emplace(&access, false);
  if (!isNew || unguardedAxes(access).empty())
    return entry->second;
  if (!bound)
    bound.emplace(trace, *current, kernel);
  const Verdict<Surplus> verdict = findSurplus(trace, session.solver, *bound, access);
  if (const auto *surplus = verdict.violation()) {
    add({&kernel, &access, nullptr, surplus->witness}, surplus->provenance);
    isTilingFound =
        isTilingFound || surplus->provenance.exemption == exempt(Exemption::WholeTiles).text;
  } else if (verdict.unknown()->kind == Reason::Cap) {
    answers.push_back({access.site, *verdict.unknown()});
    ++session.misses[{access.site, current->site}];
  }
  return entry->second = verdict.violation() != nullptr;
}

void Bounds::askSolver(const Launch &launch) {
  if (std::exchange(isSolverAsked, true) || suspects.empty())
    return;
  if (!hasFixedShape(launch) && ++openLaunches > mostOpenLaunches) {
    if (openLaunches == mostOpenLaunches + 1)
      answers.push_back(
          {launch.site,
           Reason{
               Reason::Cap,
               llvm::formatv("only {0} launches of '{1}' whose shape is an input go to the solver",
                             mostOpenLaunches, kernel.name)}});
    return;
  }
  for (const Access *access : suspects) {
    // After advice, only a buffer in sight can make a stronger case.
    const bool mayBeStronger = isBufferInSight(trace, launch, *access);
    if (session.unguarded.hasLine(access->site, firm) ||
        (!mayBeStronger && session.unguarded.has(access->site)) || ranges->provesInBounds(*access))
      continue;
    if (isTilingFound && !mayBeStronger)
      answers.push_back({access->site, exempt(Exemption::WholeTiles)});
    else if (session.misses.lookup({access->site, launch.site}) >= mostMisses && !mayBeStronger)
      answers.push_back(
          {access->site,
           Reason{Reason::Cap, "the solver did not finish for other instances of this launch"}});
    else
      addSurplus(*access);
  }
}

/// One guard cures the kernel, so it is told once, and only if nothing firmer was.
void Bounds::askCounts(const Execution &execution) {
  const auto isReported = [&](const Access &access) {
    return session.unguarded.hasLine(access.site) || session.guarded.hasLine(access.site);
  };
  if (kernel.isGuessed || llvm::any_of(kernel.all<Access>(), isReported))
    return;
  for (const Access *access : suspects)
    if (const auto count = findUncomparedCount(execution, *access))
      return add({&kernel, access, nullptr, count->witness}, count->provenance);
  llvm::DenseSet<Term> asked;
  for (const Access &access : kernel.all<Access>())
    if (asked.insert(access.condition).second)
      if (const auto count = findCrossedGuard(execution, access))
        return add({&kernel, &access, nullptr, count->witness}, count->provenance);
  // Where its size and the grid are in sight, those have decided.
  if (const std::optional<UnevenGuard> uneven = findUnevenGuard(execution);
      uneven && (execution.scenario.isGridAssumed[0] || !ranges->knowsSizeOf(*uneven->access)))
    add({&kernel, uneven->access, nullptr, *uneven}, likely);
}

void Bounds::addUnlaunched() {
  std::vector<const Access *> found;
  Settled lines(trace);
  for (const Access *access : suspects) {
    const bool isGlobal = llvm::any_of(unguardedAxes(*access), [&](unsigned axis) {
      return usesGlobalIndex(kernel, *access, axis);
    });
    if (!isGlobal || surelyReachable(access->condition).isFalse() || lines.hasLine(access->site))
      continue;
    lines.add(access->site, likely);
    found.push_back(access);
  }
  if (!found.empty())
    add({&kernel, found.front(), nullptr, Unguarded{.others = {found.begin() + 1, found.end()}}},
        likely);
}

void Bounds::addUnguardedAxes(const Launch &launch) {
  for (const Access *access : suspects) {
    if (isBufferInSight(trace, launch, *access))
      continue;
    const std::array axes{0U, 1U, 2U};
    const auto *sibling = llvm::find_if(axes, [&](unsigned axis) {
      return usesGlobalIndex(kernel, *access, axis) &&
             !guardsOn(access->condition, trait::block(axis)).empty();
    });
    for (const unsigned axis :
         sibling == axes.end() ? std::vector<unsigned>() : unguardedAxes(*access)) {
      const Term extent = launch.grid[axis];
      const bool isExact = isFixed(extent).isTrue() || (quotientOf(extent) && !roundingOf(extent));
      if (!isExact && usesGlobalIndex(kernel, *access, axis) &&
          !session.unguarded.hasLine(access->site))
        add({&kernel, access, nullptr, Unguarded{&launch, axis, *sibling}}, likely);
    }
  }
}

} // namespace warplint
