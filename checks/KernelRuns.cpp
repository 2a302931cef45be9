#include "KernelRuns.h"

#include "Causes.h"
#include "KernelReports.h"
#include "engine/decide/Launches.h"
#include "engine/decide/kernel/Bounds.h"
#include "engine/decide/prove/Search.h"
#include "finding/Stopwatch.h"

namespace warplint {
namespace {

using llvm::formatv;

/// For each walk of a kernel, so many launches that differ, and scenarios of them, are simulated.
/// Bounds are asked of the other launches too.
constexpr size_t mostLaunches = 16;
constexpr size_t mostScenarios = 6;
/// In threads times steps. Past it, each walk of a kernel is run in one scenario only.
constexpr uint64_t workAtEase = 200'000'000;
/// Once so many values have been tried in a file, only a kernel's first walks get scenarios.
constexpr uint64_t trialsAtEase = 50'000;
constexpr unsigned firstWalks = 8;

class KernelRuns {
public:
  KernelRuns(const Trace &trace, std::deque<RunningCheck> &running, VerdictList &verdicts,
             FileSummary &summary, KernelReports *reports)
      : trace(trace), running(running), verdicts(verdicts), summary(summary), reports(reports),
        session(trace, verdicts.proofs.get()),
        asksBounds(llvm::any_of(
            running, [](const RunningCheck &one) { return one.check.judgeBounds != nullptr; })) {}

  /// True if some execution went to its end.
  bool run(const Walk &kernel, llvm::ArrayRef<const Launch *> all) {
    const std::vector<const Launch *> launches = distinctLaunches(trace, all);
    Scenarios scenarios(trace, kernel);
    bounds.emplace(session, kernel, launches, scenarios);
    isLateWalk = ++walksOfKernel[trace.sites[kernel.site].location] > firstWalks;
    walk = &kernel;
    search.begin(kernel);
    causes.begin(kernel, all);
    played = 0;
    hasEnded = false;
    std::optional<Reason> cap;
    std::optional<Reason> valueless;
    for (const auto &[index, launch] : llvm::enumerate(launches)) {
      if (!cap)
        cap = capBefore(kernel, *launch, index);
      if (cap || !kernel.isComplete) {
        askBounds(launch, nullptr);
        continue;
      }
      const std::optional<std::vector<Scenario>> made = scenarios.of(*launch);
      if (!made)
        valueless = {Reason::Sample,
                     formatv("a launch of '{0}' could not be given values", kernel.name),
                     launch->site};
      if (!made || made->empty())
        askBounds(launch, nullptr);
      else if (!play(*made))
        cap = capBefore(kernel, *launch, index);
    }
    if (played == 0 && kernel.isComplete && (launches.empty() || !isOutOfTrials()))
      play(scenarios.imagined());
    if (played == 0 && launches.empty())
      askBounds(nullptr, nullptr);
    playFound([&] { return search.vary(); });
    trials += scenarios.trials;
    if (cap)
      verdicts.addSkipped(*cap);
    for (const std::optional<Reason> &reason : {cap, valueless})
      if (reason)
        leaveOpen(kernel, *reason);
    for (RunningCheck &one : running) {
      if (one.check.prove == nullptr || !verdicts.keepsAll)
        continue;
      const Stopwatch own(summary, "proofs");
      one.check.prove(*verdicts.proofs, kernel, one.reporter);
    }
    return hasEnded;
  }

  /// What was not simulated keeps the answers of the executions from being proofs.
  void leaveOpen(const Walk &kernel, const Reason &reason) {
    for (const RunningCheck &one : running)
      if (one.check.inspect != nullptr && one.check.prove == nullptr)
        verdicts.addDoubt(one.check.name, kernel, reason);
  }

  bool isSolverExhausted() const { return session.solver.isExhausted(); }

private:
  bool isOutOfTrials() const { return isLateWalk && trials > trialsAtEase; }

  std::optional<Reason> capBefore(const Walk &kernel, const Launch &launch, size_t index) const {
    std::string what;
    if (isOutOfTrials())
      what = formatv("{0} instances, as the file's steps for choosing inputs were used up",
                     firstWalks);
    else if (played > 0 && work > workAtEase)
      what = "one scenario, as the file's steps were used up";
    else if (played >= mostScenarios)
      what = formatv("{0} scenarios", played);
    else if (index >= mostLaunches)
      what = formatv("{0} launches", mostLaunches);
    if (what.empty())
      return std::nullopt;
    return Reason{
        Reason::Cap,
        formatv("the simulation of '{0}' that all checks share ends after {1}", kernel.name, what),
        launch.site};
  }

  /// False if some were left out.
  bool play(llvm::ArrayRef<Scenario> scenarios) {
    for (const Scenario &scenario : scenarios) {
      if (played > 0 && work > workAtEase)
        return false;
      const Execution execution(trace, scenario, {.explains = verdicts.keepsAll});
      const Walk &kernel = execution.kernel;
      if (!execution.isComplete)
        summary.markPartial(formatv("the simulation of '{0}' ran out of steps", kernel.name));
      if (execution.blocks.empty())
        leaveOpen(kernel, {Reason::Sample, "the values that were tried fail an assertion"});
      for (RunningCheck &one : running) {
        if (one.check.inspect == nullptr || execution.blocks.empty())
          continue;
        const Stopwatch own(summary, one.check.name);
        inspect(one, execution);
      }
      if (reports != nullptr) {
        const Stopwatch own(summary, "kernel reports");
        reports->observe(execution);
      }
      askBounds(scenario.launch, &execution);
      hasEnded = hasEnded || (execution.isComplete && !execution.blocks.empty());
      work += execution.work;
      ++played;
      playFound([&] { return search.follow(execution); });
    }
    return true;
  }

  void playFound(llvm::function_ref<std::vector<Scenario>()> find) {
    const Stopwatch stopwatch(summary, "search");
    for (const Scenario &scenario : work > workAtEase ? std::vector<Scenario>() : find()) {
      const Execution execution(trace, scenario);
      for (RunningCheck &one : running)
        if (one.check.followsSearch && !execution.blocks.empty())
          inspect(one, execution);
      askBounds(scenario.launch, &execution);
      work += execution.work;
    }
    if (search.cap)
      verdicts.addSkipped(*std::exchange(search.cap, std::nullopt));
  }

  void inspect(RunningCheck &one, const Execution &execution) {
    const auto ask = [&](Reporter &reporter) { one.check.inspect(execution, reporter); };
    causes.attribute(one.reporter, execution.scenario.launch, ask, ask);
    const bool isShared = one.check.name == "cuda-shared-race";
    if (reports != nullptr && (isShared || one.check.name == "cuda-global-race"))
      reports->noteRaces(execution, isShared, one.reporter.weighed());
  }

  void askBounds(const Launch *launch, const Execution *execution) {
    if (!asksBounds)
      return;
    const Stopwatch own(summary, "bounds");
    const Answers<Overrun> answers = bounds->decide(launch, execution);
    if (reports != nullptr)
      reports->noteBounds(answers);
    for (RunningCheck &one : running) {
      const auto askAgain = [&](Reporter &reporter) {
        BoundsSession clean(trace, nullptr);
        clean.work = session.work + workForCauses;
        clean.misses = std::move(missesForCauses);
        Scenarios scenarios(trace, *walk);
        Bounds again(clean, *walk, launch, scenarios);
        one.check.judgeBounds(trace, again.decide(launch, execution), reporter);
        workForCauses = clean.work - session.work;
        missesForCauses = std::move(clean.misses);
      };
      if (one.check.judgeBounds != nullptr)
        causes.attribute(
            one.reporter, launch,
            [&](Reporter &reporter) { one.check.judgeBounds(trace, answers, reporter); }, askAgain);
    }
  }

  const Trace &trace;
  std::deque<RunningCheck> &running;
  VerdictList &verdicts;
  FileSummary &summary;
  KernelReports *reports;
  BoundsSession session;
  Search search{trace};
  LaunchCauses causes{trace};
  bool asksBounds;
  uint64_t work = 0;
  uint64_t workForCauses = 0;
  decltype(BoundsSession::misses) missesForCauses;
  uint64_t trials = 0;
  std::map<Location, unsigned> walksOfKernel;

  // Of the walk that is being run.
  const Walk *walk = nullptr;
  std::optional<Bounds> bounds;
  bool isLateWalk = false;
  size_t played = 0;
  bool hasEnded = false;
};

} // namespace

std::vector<const Walk *> runKernels(const Trace &trace, std::deque<RunningCheck> &running,
                                     VerdictList &verdicts, FileSummary &summary,
                                     KernelReports *reports) {
  if (llvm::all_of(running, [](const RunningCheck &one) {
        return one.check.inspect == nullptr && one.check.judgeBounds == nullptr;
      }))
    return {};
  const Stopwatch stopwatch(summary, "simulation");
  auto launches = launchesByKernel(trace);
  KernelRuns runs(trace, running, verdicts, summary, reports);
  // For each kernel as written, a walk that was not simulated; null if another one was.
  std::map<Location, const Walk *> unsimulated;
  for (const Walk &kernel : trace.walks) {
    if (kernel.kind != Walk::Kernel || kernel.isRepeat)
      continue;
    const Location &place = trace.sites[kernel.site].location;
    if (runs.run(kernel, launches[&kernel]))
      unsimulated[place] = nullptr;
    else if (kernel.isComplete)
      unsimulated.try_emplace(place, &kernel);
  }
  if (runs.isSolverExhausted())
    summary.markPartial("the search for surplus threads ran out of solver steps");
  std::vector<const Walk *> left;
  for (const Walk *kernel : llvm::make_second_range(unsimulated)) {
    if (kernel == nullptr)
      continue;
    verdicts.addSkipped(
        {Reason::Sample,
         formatv("no values were found with which '{0}' can be simulated to its end", kernel->name),
         kernel->site});
    left.push_back(kernel);
  }
  return left;
}

} // namespace warplint
