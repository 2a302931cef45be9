#include "engine/decide/simulate/Scenario.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"
#include "engine/decide/simulate/LaunchNumbers.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace warplint {
namespace {

constexpr Traits anyTrait = ~Traits{0};
/// A host loop whose counter may pass this has no constant bound.
constexpr Wide longestCountedLoop = Wide{1} << 24;
/// Keeps a size fit for the widest vector access.
constexpr Wide raggedTail = 8;
/// Of the host's branches between sizes, so many are taken both ways.
constexpr size_t mostChoices = 3;

class Builder {
public:
  Builder(const Trace &trace, const Walk &kernel, const Habits &habits, const Launch &launch)
      : trace(trace), kernel(kernel), habits(habits), launch(launch) {
    llvm::append_range(sizes, launch.block);
    llvm::append_range(sizes, launch.grid);
    for (const Binding &binding : launch.bindings) {
      if (binding.parameter.is(Op::Symbol))
        sizes.push_back(binding.argument);
      for (const Target &target : targetsOf(binding.argument)) {
        sizes.insert(sizes.end(), {target.offset, trace.sizeOf(target.object, launch)});
        bufferSizes.push_back(sizes.back());
      }
    }
    sizes.push_back(launch.sharedBytes);
    llvm::erase_if(sizes, [](Term size) { return !size.exists() || size.isReal(); });
  }

  /// Gives each variable a value with which the launch happens. False if none was found.
  bool start() {
    chooseValues();
    return meetConditions();
  }

  /// Before start(). False if no size depends on a host loop with a constant count.
  bool endCountedLoops() {
    bool hasAny = false;
    for (const Term counter : variablesOf(sizes, trait::iteration)) {
      if (counter.has(ValueSearch::open) || counter->range.high > longestCountedLoop)
        continue;
      inputs.values.set(counter, counter->range.high);
      hasAny = true;
    }
    return hasAny;
  }

  uint64_t trials() const { return inputs.trials; }

  /// After start(): with inputs that fit every block, or that do not.
  std::optional<Scenario> build(bool isRagged) {
    for (const Term size : sizes)
      inputs.steer(size, isRagged);
    if (isRagged && !makeRagged())
      return std::nullopt;
    return finish(isRagged);
  }

  /// After start(). False unless an input multiplies a buffer's size and does nothing else, so that
  /// the launch must fit the buffer also where that is one.
  bool dropSpareFactors() {
    std::vector<Term> others = sizes;
    llvm::erase_if(others, [&](Term size) { return llvm::is_contained(bufferSizes, size); });
    const std::vector<Term> used = variablesOf(others, trait::input);
    const auto isProduct = [](Term part) {
      return part.is(Op::Mul) && !part[0].is(Op::Constant) && !part[1].is(Op::Constant);
    };
    bool hasAny = false;
    for (const Term product : partsOf(bufferSizes, trait::input, isProduct))
      for (const Term factor : {withoutCasts(product[0]), withoutCasts(product[1])})
        if (factor.isVariable() && factor.hasDirectly(trait::input) &&
            !llvm::is_contained(used, factor))
          hasAny = inputs.nudge(factor, 1 - inputs.values[factor], basis::speculative) || hasAny;
    return hasAny;
  }

  /// After start(): the conditions that choose between sizes, or between tensors.
  std::vector<Term> choices() const {
    llvm::SetVector<Term> conditions;
    const auto isChoice = [](Term part) { return part.is(Op::Select) && part->type != boolType; };
    for (const Term choice : partsOf(sizes, trait::input, isChoice))
      if (conditions.size() < mostChoices && !choice[0].has(trait::opaque | trait::status))
        conditions.insert(choice[0]);
    for (const Binding &binding : launch.bindings)
      if (const Term pointer = binding.argument;
          conditions.size() < mostChoices && !launch.tensors.empty() && pointer.is(Op::Select) &&
          targetsOf(pointer).size() > 1 && !pointer[0].has(trait::opaque | trait::status))
        conditions.insert(pointer[0]);
    return {conditions.begin(), conditions.end()};
  }

  bool take(Term condition) { return inputs.require(condition); }

  std::optional<Scenario> complete(const Assignment &witness) {
    inputs.values = witness;
    chooseValues();
    return finish(false);
  }

private:
  std::optional<Scenario> finish(bool isRagged) {
    std::optional<Scenario> scenario = evaluateLaunch(trace, kernel, habits, launch, sizes, inputs);
    if (scenario)
      scenario->isRagged = isRagged;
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
    inputs.choose(sizes, ordinarySize());
  }

  /// A product of several sizes must still fit an int, and had better fit an ordinary grid.
  Wide ordinarySize() const {
    const Wide usual = variablesOf(sizes, ValueSearch::open).size() <= 2 ? 1024 : 256;
    std::optional<Wide> fitting;
    for (const Wide magnitude : {usual, Wide{32}, Wide{8}}) {
      ChosenInputs trial = inputs;
      trial.choose(sizes, magnitude);
      // A tensor's sizes have 64 bits, but the kernel's indices may not.
      const auto isTooLarge = [&](Term size) {
        return wraps(trial.values, size) ||
               (size.has(trait::tensor) && trial.values[size] > intType.range().high);
      };
      if (llvm::any_of(sizes, isTooLarge))
        continue;
      if (!launch.grid[0].has(trait::opaque) ||
          (trial.basisOf(launch.grid[0]) & basis::opaque) == 0)
        return magnitude;
      fitting = fitting.value_or(magnitude);
    }
    return fitting.value_or(usual);
  }

  bool meetConditions() {
    llvm::DenseSet<Term> relevant;
    relevant.insert_range(variablesOf(sizes, anyTrait));
    const auto isBeside = [&](Term atom) {
      return llvm::none_of(variablesOf(atom, anyTrait),
                           [&](Term one) { return relevant.contains(one); });
    };
    std::vector<Term> conditions;
    Substitution passed;
    for (size_t axis = 0; axis < 3; ++axis) {
      conditions.push_back(!less(launch.block[axis], 1) && !less(launch.grid[axis], 1) &&
                           less(launch.grid[axis], maxGridExtent[axis] + 1));
      passed.replace(kernel.threads.blockDim[axis], launch.block[axis]);
      passed.replace(kernel.threads.gridDim[axis], launch.grid[axis]);
    }
    conditions.push_back(
        less(volumeOf(launch.block), launch.maxThreads.value_or(maxThreadsPerBlock) + 1));
    // After the shape, or else the way here may be one on which there is nothing to launch.
    if (!relevant.empty())
      conditions.push_back(forSome(happens(launch), isBeside));
    conditions.push_back(divisionsAreExact(launch.grid));
    for (const Binding &binding : launch.bindings)
      if (binding.parameter.is(Op::Symbol))
        passed.replace(binding.parameter, binding.argument);
    for (const Term fact : habits.asserted)
      conditions.push_back(passed(fact));
    inputs.choose(conditions, 256);
    if (!llvm::all_of(conditions, [&](Term condition) { return inputs.require(condition); }))
      return false;
    // A test that has no value cannot be required, but both its ways may avoid the dead end.
    return llvm::all_of(trace.deadEnds, [&](Term deadEnd) {
      return !inputs.values.evaluate(deadEnd) || inputs.require(!deadEnd) ||
             inputs.values.holds(!deadEnd);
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

  const Trace &trace;
  const Walk &kernel;
  const Habits &habits;
  const Launch &launch;
  std::vector<Term> sizes;
  std::vector<Term> bufferSizes;
  ChosenInputs inputs;
};

/// A number that was chosen and the same one fixed are different cases.
std::vector<int64_t> fingerprintOf(const Scenario &scenario, const Launch &launch) {
  std::vector<int64_t> numbers(scenario.grid.begin(), scenario.grid.end());
  llvm::append_range(numbers, scenario.block);
  Basis rests = scenario.gridBasis | scenario.blockBasis;
  const auto add = [&](std::optional<Number> number) {
    numbers.push_back(number ? number->value : INT64_MIN);
    rests |= number ? number->basis : 0;
  };
  add(scenario.sharedBytes);
  for (const Binding &binding : launch.bindings)
    add(scenario.parameters.lookup(binding.parameter));
  std::vector<ObjectId> objects;
  for (const auto &[parameter, buffer] : scenario.arguments) {
    add(buffer.start);
    add(buffer.size);
    numbers.push_back(std::ranges::find(objects, buffer.object) - objects.begin());
    objects.push_back(buffer.object);
  }
  numbers.push_back((rests & basis::chosen) != 0 ? 1 : 0);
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

std::optional<std::vector<Scenario>> Scenarios::of(const Launch &launch) {
  std::optional<std::vector<Scenario>> scenarios;
  std::vector<Assignment> tried;
  const auto add = [&](Builder builder, bool isRagged) {
    const uint64_t before = builder.trials();
    std::optional<Scenario> scenario = builder.build(isRagged);
    trials += builder.trials() - before;
    if (scenario && !scenarios)
      scenarios.emplace();
    if (scenario)
      tried.push_back(scenario->inputs);
    if (scenario && seen.insert(fingerprintOf(*scenario, launch)).second)
      scenarios->push_back(std::move(*scenario));
  };
  Builder first(trace, kernel, habits, launch);
  Builder last = first;
  if (first.start()) {
    add(first, false);
    add(first, true);
    if (Builder least = first; least.dropSpareFactors())
      add(least, false);
    for (const Term choice : first.choices()) {
      for (const Term side : {choice, !choice}) {
        if (llvm::any_of(tried, [&](const Assignment &values) { return values.holds(side); }))
          continue;
        if (Builder other = first; other.take(side))
          add(other, false);
      }
    }
  }
  if (last.endCountedLoops() && last.start())
    add(last, false);
  trials += first.trials() + last.trials();
  return scenarios;
}

std::vector<Scenario> Scenarios::imagined() {
  if (kernel.isLaunched && !volumeOf(kernel.threads.blockDim).is(Op::Constant))
    return {};
  return of(imaginedLaunch(kernel, habits)).value_or(std::vector<Scenario>());
}

std::vector<Scenario> scenariosOf(const Trace &trace, const Walk &kernel,
                                  llvm::ArrayRef<const Launch *> launches, size_t wanted) {
  Scenarios maker(trace, kernel);
  std::vector<Scenario> scenarios;
  for (const Launch *launch : launches)
    if (scenarios.size() < wanted)
      llvm::append_range(scenarios, maker.of(*launch).value_or(std::vector<Scenario>()));
  return scenarios.empty() ? maker.imagined() : scenarios;
}

} // namespace warplint
