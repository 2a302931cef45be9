#include "engine/decide/simulate/LaunchNumbers.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"
#include "engine/symbolic/Polynomial.h"

namespace warplint {
namespace {

struct LaunchNumbers {
  const Trace &trace;
  const Walk &kernel;
  const Habits &habits;
  const Launch &launch;
  llvm::ArrayRef<Term> sizes;
  ChosenInputs &inputs;

  std::optional<Scenario> evaluate() {
    Scenario scenario;
    scenario.kernel = &kernel;
    scenario.launch = launch.site != 0 ? &launch : nullptr;
    if (!setShape(scenario))
      return std::nullopt;
    for (const Binding &binding : launch.bindings)
      bind(scenario, binding);
    scenario.sharedBytes = numberOf(launch.sharedBytes);
    scenario.inputs = inputs.values;
    for (const Term axis : variablesOf(sizes, trait::axis))
      scenario.tensorAxes.push_back(numberOf(axis).value_or(Number()));
    scenario.chosenInputs = describeInputs(inputs.values, sizes);
    return scenario;
  }

  /// Nothing if chosen values make the arithmetic wrap.
  std::optional<Number> numberOf(Term term) {
    const std::optional<Wide> value = term.exists() ? inputs.values.evaluate(term) : std::nullopt;
    if (!value)
      return std::nullopt;
    const Basis rests = inputs.basisOf(term);
    if ((rests & basis::chosen) != 0 && wraps(inputs.values, term))
      return std::nullopt;
    return Number{static_cast<int64_t>(*value), rests};
  }

  /// The variables that count the launch's data: they reach the kernel, size one of its buffers, or
  /// are what the grid divides up. What it divides them by only tunes the launch.
  llvm::DenseSet<Term> dataSizes() const {
    std::vector<Term> counts = sizes.drop_front(launch.block.size() + launch.grid.size());
    if (!counts.empty() && counts.back() == launch.sharedBytes)
      counts.pop_back();
    std::vector<Term> units;
    for (const Term extent : launch.grid) {
      if (const std::optional<Rounding> rounding = roundingOf(extent)) {
        counts.push_back(rounding->items);
        units.push_back(rounding->unit);
      }
    }
    llvm::DenseSet<Term> variables;
    variables.insert_range(variablesOf(counts, ValueSearch::open));
    for (const Term unit : variablesOf(units, ValueSearch::open))
      variables.erase(unit);
    return variables;
  }

  /// A grid that the code computes is the code's own. One that is handed in whole is not, nor is a
  /// block that needs anything but the sizes of the data.
  void markAssumed(Scenario &scenario) {
    if (((scenario.blockBasis | scenario.gridBasis) & basis::chosen) == 0)
      return;
    const llvm::DenseSet<Term> counts = launch.site != 0 ? dataSizes() : llvm::DenseSet<Term>();
    const auto isMadeUp = [&](Term extent, Term value) {
      return !counts.contains(value) && value.isVariable() &&
             (inputs.basisOf(value) & inputs.basisOf(extent) & basis::chosen) != 0;
    };
    for (unsigned axis = 0; axis < 3; ++axis) {
      const Term block = launch.block[axis];
      const Term grid = launch.grid[axis];
      const bool isBlock = llvm::any_of(variablesOf(block, ValueSearch::open),
                                        [&](Term one) { return isMadeUp(block, one); });
      const bool isGrid = llvm::any_of(choicesOf(withoutCasts(grid)),
                                       [&](Term one) { return isMadeUp(grid, withoutCasts(one)); });
      scenario.isShapeAssumed = scenario.isShapeAssumed || isBlock || isGrid;
      scenario.isGridAssumed[axis] = isGrid;
      if (isGrid)
        scenario.parameters[kernel.threads.gridDim[axis]].basis |= basis::assumed;
      if (isBlock && (habits.used & trait::thread(axis)) != 0) {
        scenario.parameters[kernel.threads.blockDim[axis]].basis |= basis::assumed;
        scenario.blockBasis |= basis::assumed;
      }
    }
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
    markAssumed(scenario);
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
      buffer = {target.object, start, numberOf(trace.sizeOf(target.object, launch))};
      buffer.start->basis |=
          guard.isTrue() ? 0 : basis::defaulted | (guard.has(trait::opaque) ? basis::opaque : 0);
    }
    scenario.parameters[trace.terms.isPresent(object)] = {isPresent ? 1 : 0,
                                                          launch.site == 0 ? basis::defaulted : 0};
  }
};

} // namespace

bool wraps(const Assignment &values, Term size) {
  const std::optional<Wide> value = values.evaluate(size);
  // A polynomial does not look into a quotient.
  const auto overflows = [&](Term part) {
    if (!part.is(Op::Mul) || part->type != intType)
      return false;
    const Wide product = Wide{values[part[0]]} * values[part[1]];
    return !intType.range().contains({product, product});
  };
  return !value || values.evaluate(Polynomial(size).toTerm()) != value ||
         !partsOf(size, ValueSearch::open, overflows).empty();
}

std::optional<Scenario> evaluateLaunch(const Trace &trace, const Walk &kernel, const Habits &habits,
                                       const Launch &launch, llvm::ArrayRef<Term> sizes,
                                       ChosenInputs &inputs) {
  return LaunchNumbers{trace, kernel, habits, launch, sizes, inputs}.evaluate();
}

} // namespace warplint
