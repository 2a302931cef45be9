#include "engine/decide/LimitSearch.h"

#include "engine/decide/Launches.h"
#include "engine/decide/prove/Questions.h"
#include "engine/decide/simulate/Scenario.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

/// Of each kernel as written, those with open sizes.
constexpr unsigned mostLaunches = 4;
constexpr unsigned mostLaunchesIfAsked = 16;

std::optional<Assignment> ordinaryInputs(const Trace &trace, const Walk &kernel,
                                         const Launch &launch) {
  const auto scenarios = Scenarios(trace, kernel).of(launch).value_or(std::vector<Scenario>());
  if (scenarios.empty())
    return std::nullopt;
  // A ragged one takes a size from the input where there is a default.
  const auto ragged = llvm::find_if(scenarios, std::mem_fn(&Scenario::isRagged));
  return (ragged != scenarios.end() ? *ragged : scenarios.front()).inputs;
}

} // namespace

bool hasWideInput(llvm::ArrayRef<Term> terms) {
  return llvm::any_of(sourcesOf(terms), [](Term source) {
    const bool isParameter = source.is(Op::Symbol) && !source.has(trait::opaque);
    return isWideInput(source) && (source->type.kind == ScalarType::Signed || isParameter);
  });
}

std::optional<Violated<SizeLimit>> judgeLimit(const Trace &trace, SizeLimit limit,
                                              bool isExpected) {
  if (trace.largestInput && limit.elements <= *trace.largestInput)
    return {{std::move(limit), {Harm::Fault, Ground::Input}}};
  // The user's word on how large inputs get outweighs what the types suggest.
  if (!isExpected || trace.largestInput)
    return std::nullopt;
  return {{std::move(limit), {Harm::Fault, Ground::OutOfSight}}};
}

Answers<SizeLimit> searchLimits(const Trace &trace,
                                llvm::function_ref<bool(const Walk &, const Launch &)> isOpen,
                                FindLimits find) {
  Answers<SizeLimit> answers;
  const unsigned most = trace.largestInput ? mostLaunchesIfAsked : mostLaunches;
  auto launches = launchesByKernel(trace);
  std::map<Location, unsigned> asked;
  std::set<Location> answered;
  for (const Walk &kernel : trace.walks) {
    const Location &place = trace.sites[kernel.site].location;
    if (kernel.kind != Walk::Kernel || kernel.isRepeat)
      continue;
    std::optional<Launch> imagined;
    std::vector<const Launch *> own = distinctLaunches(trace, launches[&kernel]);
    if (!kernel.isLaunched && asked[place] == 0)
      own = {&imagined.emplace(imaginedLaunch(kernel, Habits(kernel)))};
    for (const Launch *launch : own) {
      if (answered.contains(place) || asked[place] > most || !isOpen(kernel, *launch))
        continue;
      if (++asked[place] > most) {
        addQuiet(answers, launch->site,
                 Reason{trace.largestInput ? Reason::Cap : Reason::Sample,
                        llvm::formatv("only {0} launches of '{1}' are asked for their size limits",
                                      most, kernel.name)});
        continue;
      }
      const std::optional<Assignment> start = ordinaryInputs(trace, kernel, *launch);
      if (!start) {
        addQuiet(answers, launch->site,
                 Reason{Reason::Sample, "no values were found with which this launch happens"});
        continue;
      }
      for (auto &answer : find(kernel, *launch, *start)) {
        answers.push_back(std::move(answer));
        if (!trace.largestInput) {
          answered.insert(place);
          break;
        }
      }
    }
  }
  return answers;
}

} // namespace warplint
