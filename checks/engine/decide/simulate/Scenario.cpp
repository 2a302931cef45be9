#include "engine/decide/simulate/Scenario.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"
#include "engine/symbolic/Polynomial.h"

#include <llvm/ADT/DenseSet.h>

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <set>

namespace warplint {
namespace {

constexpr size_t mostLaunches = 16;
constexpr size_t mostScenarios = 6;
constexpr Traits anyTrait = ~Traits{0};
constexpr Traits indexing = trait::anyThread | trait::anyBlock;
/// Keeps a size fit for the widest vector access.
constexpr Wide raggedTail = 8;

/// What a kernel shows of the launches that it expects.
struct Habits {
  Traits used = 0;
  bool numbersWarps = false;
  bool usesWarps = false;
  /// Parameters that it compares a thread's index with.
  llvm::DenseSet<Term> limits;
  /// Conditions on its parameters that it asserts.
  std::vector<Term> asserted;

  explicit Habits(const Walk &kernel) {
    llvm::SetVector<Term> parts;
    for (const AnyEvent &event : kernel.events) {
      const Term condition = baseOf(event).condition;
      const auto *exit = std::get_if<ThreadExit>(&event);
      if (exit != nullptr && exit->isFailure && !condition.has(anyTrait & ~trait::parameter))
        asserted.push_back(!condition);
      usesWarps = usesWarps || std::holds_alternative<WarpOp>(event);
      parts.insert(condition);
      if (const auto *access = std::get_if<Access>(&event)) {
        parts.insert(access->offset);
        used |=
            access->value.exists() ? access->value->traits & (trait::threadX | trait::blockX) : 0;
      }
    }
    // A rank takes in every axis, whatever the kernel is launched with.
    const ThreadSpace &threads = kernel.threads;
    Substitution withoutRanks;
    withoutRanks.replace(rankOf(threads.threadIdx, threads.blockDim), threads.threadIdx[0]);
    withoutRanks.replace(rankOf(threads.blockIdx, threads.gridDim), threads.blockIdx[0]);
    for (const Term part : parts)
      if (part.has(indexing & ~used))
        used |= withoutRanks(part)->traits;
    for (const Term part : partsOf(parts.getArrayRef(), indexing, [](Term) { return true; })) {
      numbersWarps = numbersWarps || (part.is(Op::Div) && part[1].equals(warpSize)) ||
                     (part.is(Op::Shr) && part[1].equals(5));
      if (part.is(Op::Less))
        limits.insert(part[part[0].has(indexing) ? 1 : 0]);
    }
  }
};

/// A launch that passes each parameter as itself, and uses only the axes that the kernel reads.
Launch imaginedLaunch(const Walk &kernel, const Habits &habits) {
  const ThreadSpace &threads = kernel.threads;
  Launch launch;
  launch.condition = threads.blockDim[0].pool().boolean(true);
  launch.maxThreads = kernel.maxThreads;
  launch.bindings = kernel.parameters;
  const auto extent = [&](Term size, Traits axis) {
    return size.is(Op::Constant) || (habits.used & axis) != 0 ? size : size.like(1);
  };
  for (unsigned axis = 0; axis < 3; ++axis) {
    launch.block[axis] = extent(threads.blockDim[axis], trait::thread(axis));
    launch.grid[axis] = extent(threads.gridDim[axis], trait::block(axis));
  }
  return launch;
}

class Builder {
public:
  Builder(const Trace &trace, const Walk &kernel, const Habits &habits, const Launch &launch)
      : trace(trace), kernel(kernel), habits(habits), launch(launch) {
    llvm::append_range(sizes, launch.block);
    llvm::append_range(sizes, launch.grid);
    for (const Binding &binding : launch.bindings) {
      if (binding.parameter.is(Op::Symbol))
        sizes.push_back(binding.argument);
      for (const Target &target : targetsOf(binding.argument))
        sizes.insert(sizes.end(), {target.offset, trace.objects[target.object].size});
    }
    sizes.push_back(launch.sharedBytes);
    llvm::erase_if(sizes, [](Term size) { return !size.exists() || size.isReal(); });
  }

  std::optional<Scenario> build(bool isRagged) {
    chooseValues();
    if (!meetConditions())
      return std::nullopt;
    for (const Term size : sizes)
      inputs.steer(size, isRagged);
    if (isRagged && !makeRagged())
      return std::nullopt;
    return finish(isRagged);
  }

  std::optional<Scenario> complete(const Assignment &witness) {
    inputs.values = witness;
    chooseValues();
    return finish(false);
  }

private:
  std::optional<Scenario> finish(bool isRagged) {
    Scenario scenario;
    scenario.kernel = &kernel;
    scenario.launch = launch.site != 0 ? &launch : nullptr;
    scenario.isRagged = isRagged;
    if (!setShape(scenario))
      return std::nullopt;
    for (const Binding &binding : launch.bindings)
      bind(scenario, binding);
    scenario.sharedBytes = numberOf(launch.sharedBytes);
    scenario.inputs = inputs.values;
    scenario.chosenInputs = describeInputs(inputs.values, sizes);
    return scenario;
  }

  /// The smallest block that a kernel can be meant for shows the fewest faults that a larger
  /// one would not have.
  void chooseValues() {
    for (unsigned axis = 0; axis < 3; ++axis) {
      if ((habits.used & trait::thread(axis)) == 0)
        inputs.choose(launch.block[axis], 1);
      if ((habits.used & trait::block(axis)) == 0 && !roundingOf(launch.grid[axis]))
        inputs.choose(launch.grid[axis], 1);
    }
    const auto isOne = [&](Term extent) { return inputs.values.evaluate(extent) == 1; };
    const bool isFlat = isOne(launch.block[1]) && isOne(launch.block[2]);
    const Wide row = launch.maxThreads.value_or(habits.numbersWarps ? 2 * warpSize : warpSize);
    inputs.choose(launch.block[0], isFlat ? row : (habits.usesWarps ? warpSize : 8));
    inputs.choose(launch.block, isOne(launch.block[2]) ? 4 : 2);
    if (launch.site == 0)
      inputs.choose(launch.grid, 2);
    // A product of several sizes must still fit an int.
    inputs.choose(sizes,
                  variablesOf(sizes, trait::input | trait::opaque | trait::parameter).size() <= 2
                      ? 1024
                      : 256);
  }

  bool meetConditions() {
    llvm::DenseSet<Term> relevant;
    relevant.insert_range(variablesOf(sizes, anyTrait));
    const auto isBeside = [&](Term atom) {
      return llvm::none_of(variablesOf(atom, anyTrait),
                           [&](Term one) { return relevant.contains(one); });
    };
    std::vector<Term> conditions{relevant.empty() ? launch.condition.like(1)
                                                  : forSome(happens(launch), isBeside)};
    Substitution passed;
    for (size_t axis = 0; axis < 3; ++axis) {
      conditions.push_back(!less(launch.block[axis], 1) && !less(launch.grid[axis], 1) &&
                           less(launch.grid[axis], maxGridExtent[axis] + 1));
      passed.replace(kernel.threads.blockDim[axis], launch.block[axis]);
      passed.replace(kernel.threads.gridDim[axis], launch.grid[axis]);
    }
    conditions.push_back(
        less(volumeOf(launch.block), launch.maxThreads.value_or(maxThreadsPerBlock) + 1));
    conditions.push_back(divisionsAreExact(launch.grid));
    for (const Binding &binding : launch.bindings)
      if (binding.parameter.is(Op::Symbol))
        passed.replace(binding.parameter, binding.argument);
    for (const Term fact : habits.asserted)
      conditions.push_back(passed(fact));
    inputs.choose(conditions, 256);
    if (!llvm::all_of(conditions, [&](Term condition) { return inputs.require(condition); }))
      return false;
    return llvm::all_of(trace.deadEnds, [&](Term deadEnd) {
      return !inputs.values.evaluate(deadEnd) || inputs.require(!deadEnd);
    });
  }

  bool makeRagged() {
    llvm::MapVector<Term, Basis> candidates;
    const auto add = [&](Term size, Basis extra) {
      for (const Term input : variablesOf(size, trait::input | trait::parameter))
        if ((inputs.basisOf(input) & inputs.basisOf(size) & basis::chosen) != 0 &&
            !llvm::is_contained(variablesOf(launch.block, anyTrait), input))
          candidates.try_emplace(input, extra);
    };
    for (const Term extent : launch.grid)
      if (const std::optional<Rounding> rounding = roundingOf(extent))
        add(rounding->items, 0);
    for (const Binding &binding : launch.bindings)
      if (habits.limits.contains(binding.parameter))
        add(binding.argument, basis::speculative);
    bool isChanged = false;
    for (const auto &[input, extra] : candidates)
      isChanged = inputs.nudge(input, raggedTail, extra) || isChanged;
    return isChanged;
  }

  /// Nothing if chosen values make the arithmetic wrap.
  std::optional<Number> numberOf(Term term) {
    const std::optional<Wide> value = term.exists() ? inputs.values.evaluate(term) : std::nullopt;
    if (!value)
      return std::nullopt;
    const Basis rests = inputs.basisOf(term);
    if ((rests & basis::chosen) != 0 && inputs.values.evaluate(Polynomial(term).toTerm()) != value)
      return std::nullopt;
    return Number{static_cast<int64_t>(*value), rests};
  }

  bool setShape(Scenario &scenario) {
    for (size_t axis = 0; axis < 3; ++axis) {
      const std::optional<Number> threads = numberOf(launch.block[axis]);
      const std::optional<Number> blocks = numberOf(launch.grid[axis]);
      if (!threads || !blocks || threads->value > maxThreadsPerBlock)
        return false;
      scenario.block[axis] = threads->value;
      scenario.grid[axis] = blocks->value;
      // A size that is loaded at an opaque index is no more known than that index.
      scenario.blockBasis |=
          threads->basis | (launch.block[axis].has(trait::opaque) ? basis::opaque : 0);
      scenario.gridBasis |= blocks->basis;
      scenario.parameters[kernel.threads.blockDim[axis]] = *threads;
      scenario.parameters[kernel.threads.gridDim[axis]] = *blocks;
    }
    scenario.blockBasis |= isDispatchedOn(launch, scenario.threads()) ? basis::defaulted : 0;
    return scenario.threads() >= 1 && scenario.threads() <= maxThreadsPerBlock;
  }

  void bind(Scenario &scenario, const Binding &binding) {
    if (binding.parameter.is(Op::Symbol))
      if (const std::optional<Number> number = numberOf(binding.argument))
        scenario.parameters[binding.parameter] = *number;
    if (!binding.parameter.is(Op::Pointer))
      return;
    const auto object = binding.parameter.object();
    Buffer &buffer = scenario.arguments[object];
    buffer.object = object;
    bool isPresent = false;
    for (const Target &target : targetsOf(binding.argument)) {
      const Term guard = withoutStatuses(target.guard);
      inputs.choose(guard, 1);
      if (isPresent || !inputs.values.holds(guard))
        continue;
      isPresent = true;
      const Object &passed = trace.objects[target.object];
      const std::optional<Number> start = numberOf(target.offset);
      if (passed.isOpaque || !start || launch.site == 0)
        continue;
      buffer = {target.object, start, numberOf(passed.size)};
      buffer.start->basis |=
          guard.isTrue() ? 0 : basis::defaulted | (guard.has(trait::opaque) ? basis::opaque : 0);
    }
    scenario.parameters[trace.terms.isPresent(object)] = {isPresent ? 1 : 0,
                                                          launch.site == 0 ? basis::defaulted : 0};
  }

  const Trace &trace;
  const Walk &kernel;
  const Habits &habits;
  const Launch &launch;
  std::vector<Term> sizes;
  Inputs inputs;
};

std::vector<int64_t> fingerprintOf(const Scenario &scenario, const Launch &launch) {
  std::vector<int64_t> numbers(scenario.grid.begin(), scenario.grid.end());
  llvm::append_range(numbers, scenario.block);
  numbers.push_back(scenario.sharedBytes.value_or(Number()).value);
  for (const Binding &binding : launch.bindings)
    numbers.push_back(scenario.parameters.lookup(binding.parameter).value);
  std::vector<ObjectId> objects;
  for (const auto &[parameter, buffer] : scenario.arguments) {
    numbers.insert(numbers.end(),
                   {buffer.start.value_or(Number()).value, buffer.size.value_or(Number()).value,
                    std::ranges::count(objects, buffer.object)});
    objects.push_back(buffer.object);
  }
  return numbers;
}

} // namespace

Buffer Scenario::bufferOf(const Trace &trace, ObjectId object) const {
  if (const auto argument = arguments.find(object); argument != arguments.end())
    return argument->second;
  const Object &own = trace.objects[object];
  if (own.isDynamicShared)
    return {object, Number(), sharedBytes};
  if (own.size.exists() && own.size.is(Op::Constant))
    return {object, Number(), Number{static_cast<int64_t>(own.size->value)}};
  return {object, std::nullopt, std::nullopt};
}

std::optional<Scenario> scenarioOf(const Trace &trace, const Launch &launch,
                                   const Assignment &witness) {
  const Walk &kernel = *trace.kernelOf(launch);
  return Builder(trace, kernel, Habits(kernel), launch).complete(witness);
}

std::vector<Scenario> scenariosOf(const Trace &trace, const Walk &kernel,
                                  llvm::ArrayRef<const Launch *> launches) {
  const Habits habits(kernel);
  std::vector<Scenario> scenarios;
  std::set<std::vector<int64_t>> seen;
  const auto add = [&](const Launch &launch) {
    for (const bool isRagged : {false, true}) {
      std::optional<Scenario> scenario = Builder(trace, kernel, habits, launch).build(isRagged);
      if (!scenario || !seen.insert(fingerprintOf(*scenario, launch)).second)
        continue;
      scenarios.push_back(std::move(*scenario));
    }
  };
  for (const Launch *launch : launches.take_front(mostLaunches))
    if (scenarios.size() < mostScenarios)
      add(*launch);
  if (scenarios.empty() && (launches.empty() || volumeOf(kernel.threads.blockDim).is(Op::Constant)))
    add(imaginedLaunch(kernel, habits));
  return scenarios;
}

} // namespace warplint
