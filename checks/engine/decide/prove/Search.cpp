#include "engine/decide/prove/Search.h"

#include "engine/decide/prove/OtherInputs.h"
#include "engine/decide/prove/Strides.h"
#include "engine/symbolic/Polynomial.h"

namespace warplint {
namespace {

constexpr unsigned stepsPerQuestion = 20'000;
constexpr unsigned mostQuestions = 200;
/// Of each kernel as written; and the questions about each of those walks.
constexpr unsigned mostWalks = 2;
constexpr unsigned mostQuestionsOfWalk = 10;
constexpr size_t mostBlocksAdded = 6;
constexpr size_t mostVariations = 6;

/// The simulation places only accesses whose address it can compute.
bool isPlaced(const Bundle &bundle) { return !bundle.first().offset.has(trait::opaque); }

/// Chosen pitches may make threads meet or stray anywhere, which would show nothing.
bool restsOnChoice(const Execution &execution, const Access &access) {
  const ThreadSpace &threads = execution.kernel.threads;
  return llvm::any_of(variablesOf(access.offset, trait::parameter), [&](Term parameter) {
    return (execution.scenario.parameters.lookup(parameter).basis & basis::chosen) != 0 &&
           !llvm::is_contained(threads.blockDim, parameter) &&
           !llvm::is_contained(threads.gridDim, parameter);
  });
}

bool isInside(const Execution &execution, const Access &access) {
  const Buffer buffer = execution.bufferOf(access);
  const Wide start = buffer.start.value_or(Number()).value;
  return Range{-start, buffer.size.value_or(Number()).value - start - access.width()}.contains(
      access.offset->range);
}

bool areOfOneBuffer(const Execution &execution, const Access &one, const Access &other) {
  return (isShared(execution.trace, one) || isGlobal(execution.trace, one)) &&
         execution.bufferOf(one).object == execution.bufferOf(other).object;
}

/// An argument that moves one access against the other, and that no guard of theirs mentions.
Term shiftBetween(const Execution &execution, const Access &one, const Access &other) {
  const Polynomial distance = Polynomial(one.offset) - Polynomial(other.offset);
  const Polynomial open =
      distance.filter([](const auto &part) { return part.has(trait::parameter); });
  if (one.object != other.object || open.coefficients().size() != 1)
    return {};
  const auto &factors = open.coefficients().begin()->first.factors;
  const Term shift = factors.front();
  const auto isGuard = [&](Term atom) {
    return atom.has(trait::anyThread | trait::anyBlock | trait::iteration) &&
           llvm::is_contained(variablesOf(atom, trait::parameter), shift);
  };
  const auto isOfOneThread = [](const Access &access) {
    return llvm::any_of(
        impliedLiterals(access.condition,
                        [](Term atom) { return atom.is(Op::Equal) && atom.has(trait::anyThread); }),
        std::mem_fn(&Literal::holds));
  };
  // Between two stores of all threads, it is the pitch of their rows.
  const bool isPitch =
      one.writes() && other.writes() && !(isOfOneThread(one) && isOfOneThread(other));
  const bool isFree =
      factors.size() == 1 && shift.is(Op::Symbol) && !isPitch &&
      llvm::none_of(atomsOf(one.condition), isGuard) &&
      llvm::none_of(atomsOf(other.condition), isGuard) &&
      llvm::is_contained(
          llvm::map_range(execution.kernel.parameters, std::mem_fn(&Binding::parameter)), shift);
  return isFree ? shift : Term();
}

} // namespace

void Search::begin(const Walk &walk) {
  const bool isDue = walk.isComplete && !walk.isGuessed &&
                     ++walksOfKernel[trace.sites[walk.site].location] <= mostWalks;
  kernel = isDue ? &walk : nullptr;
  phases.reset();
  anatomy.reset();
  followed.reset();
  questionsOfWalk = 0;
  met.clear();
  repeated.clear();
}

bool Search::mayAsk() {
  if (++questionsOfWalk > mostQuestionsOfWalk)
    return false;
  if (++questions == mostQuestions + 1)
    cap = {Reason::Cap, "the search for other blocks and inputs ends after 200 questions",
           kernel->site};
  return questions <= mostQuestions;
}

std::vector<Scenario> Search::follow(const Execution &execution) {
  if (kernel == nullptr || execution.blocks.empty() || !execution.isComplete)
    return {};
  for (const Block &block : execution.blocks) {
    for (const Step &step : block.steps) {
      if (const auto *access = step.as<Access>())
        met.insert(access);
      for (const Iteration *one = step.iteration; one != nullptr; one = one->outer)
        if (one->number > 0)
          repeated.insert(one->loop);
    }
  }
  // A ragged scenario has the inputs where another has their defaults.
  const bool isFirst = !followed;
  if (isFirst || (execution.scenario.isRagged && !followed->isRagged))
    followed = execution.scenario;
  if (!isFirst)
    return {};
  anatomy.emplace(trace, *kernel);
  phases.emplace(*anatomy);
  if (!prover)
    prover.emplace(stepsPerQuestion);
  std::vector<Scenario> found;
  for (auto &one : {elsewhere(execution), shifted(execution)})
    if (one)
      found.push_back(*one);
  return found;
}

std::optional<Scenario> Search::elsewhere(const Execution &execution) {
  Scenario scenario = execution.scenario;
  llvm::DenseSet<const Repeat *> skipped;
  for (const Block &block : execution.blocks)
    for (const Step &step : block.steps)
      skipped.insert(step.as<Repeat>());
  const Extent &grid = scenario.grid;
  const bool hasOtherBlocks = Wide{grid[0]} * grid[1] * grid[2] > std::ssize(execution.blocks);
  const auto isUnplayed = [&](const Access &access) {
    return (hasOtherBlocks &&
            (access.offset.has(trait::anyBlock) || access.condition.has(trait::anyBlock))) ||
           (access.offset.has(trait::iteration) &&
            llvm::any_of(anatomy->loopsAround(access),
                         [&](const Repeat *loop) { return skipped.contains(loop); }));
  };
  std::optional<SymbolicLaunch> launch;
  const auto threads = [&]() -> SymbolicLaunch & {
    return launch ? *launch : launch.emplace(*anatomy, *prover, execution.scenario);
  };
  const auto focus = [&](const Proof &proof, SymbolicThread &thread, const Access &access) {
    if (proof.outcome != Proof::Open || scenario.focusBlocks.size() >= mostBlocksAdded)
      return;
    const Dim3 &index = thread.blockIdx;
    scenario.focusBlocks.push_back(
        {proof.example[index[0]], proof.example[index[1]], proof.example[index[2]]});
    for (const Repeat *loop : anatomy->loopsAround(access))
      scenario.focusIterations[loop].insert(proof.example[thread(loop->iteration)]);
  };
  // Of the instances of an unrolled access, and of a read and a write of one place, one will do.
  std::vector<const Bundle *> bundles;
  for (const bool writes : {true, false}) {
    for (const Bundle &bundle : anatomy->bundles) {
      const Access &access = bundle.first();
      const auto isLike = [&](const Bundle *other) {
        const Access &known = other->first();
        return known.object == access.object && known.kind != Access::Atomic &&
               (known.offset == access.offset ||
                (known.site == access.site && known.kind == access.kind));
      };
      if (access.writes() == writes && isPlaced(bundle) && !restsOnChoice(execution, access) &&
          llvm::none_of(bundles, isLike))
        bundles.push_back(&bundle);
    }
  }
  std::ranges::sort(bundles);
  for (const auto &[index, one] : llvm::enumerate(bundles)) {
    const Access &first = one->first();
    if (isUnplayed(first) && execution.bufferOf(first).size && !isInside(execution, first) &&
        !movesSteadily(execution, first) && mayAsk())
      focus(refuteOverrun(threads(), *one), threads().first, first);
    for (const Bundle *other : llvm::drop_begin(bundles, index)) {
      const Access &second = other->first();
      if (!isGlobal(trace, first) || !mayConflict(trace, *one, *other) ||
          !areOfOneBuffer(execution, first, second) ||
          (!isUnplayed(first) && !isUnplayed(second)) || keepInStep(execution, first, second) ||
          !mayAsk())
        continue;
      const Proof proof = refuteMeeting(threads(), *phases, *one, *other);
      focus(proof, threads().first, first);
      focus(proof, threads().stranger, second);
    }
  }
  return scenario.focusBlocks.empty() ? std::nullopt : std::optional(scenario);
}

/// With a launch in sight, the host's values say how far apart the two are.
std::optional<Scenario> Search::shifted(const Execution &execution) {
  if (kernel->isLaunched)
    return std::nullopt;
  for (const auto &[index, one] : llvm::enumerate(anatomy->bundles)) {
    for (const Bundle &other : llvm::drop_begin(anatomy->bundles, index + 1)) {
      const Term shift = isPlaced(one) && isPlaced(other) && mayConflict(trace, one, other) &&
                                 areOfOneBuffer(execution, one.first(), other.first())
                             ? shiftBetween(execution, one.first(), other.first())
                             : Term();
      if (!shift.exists() || !mayAsk())
        continue;
      Scenario scenario = execution.scenario;
      scenario.parameters.erase(shift);
      SymbolicLaunch threads(*anatomy, *prover, scenario);
      const Proof proof = refuteMeeting(threads, *phases, one, other, !less(shift, 1));
      if (proof.outcome != Proof::Open)
        continue;
      scenario.parameters[shift] = {proof.example[shift], basis::assumed};
      scenario.assumedArgument = toString(shift) + " = " + std::to_string(proof.example[shift]);
      scenario.aims.emplace();
      return scenario;
    }
  }
  return std::nullopt;
}

std::vector<Scenario> Search::vary() {
  std::vector<Scenario> found;
  if (!followed || followed->launch == nullptr)
    return found;
  questionsOfWalk = 0;
  OtherInputs inputs(*anatomy, solver, *followed);
  const auto add = [&](std::optional<Scenario> scenario) {
    if (scenario)
      found.push_back(std::move(*scenario));
  };
  const auto mayTry = [&](Term condition) {
    return found.size() < mostVariations && inputs.dependsOnOne(condition) && mayAsk();
  };
  if (followed->grid == Extent{1, 1, 1} && mayTry(kernel->threads.gridDim[0]))
    add(inputs.spreading());
  llvm::DenseSet<Term> tried;
  for (const Bundle &bundle : anatomy->bundles) {
    const Access &access = bundle.first();
    const bool isWatched = isShared(trace, access) || followed->bufferOf(trace, access.object).size;
    if (isWatched && isPlaced(bundle) && !met.contains(&access) && !inputs.staysWithin(access) &&
        tried.insert(access.condition).second && mayTry(access.condition))
      add(inputs.reaching(access));
    if (isPlaced(bundle) && inputs.isAlignmentTested(access) && mayTry(access.offset))
      add(inputs.misaligning(access));
  }
  for (const Repeat &loop : kernel->all<Repeat>())
    if (!repeated.contains(&loop) && loop.enters.exists() && inputs.needsSecondTrip(loop) &&
        mayTry(loop.enters))
      add(inputs.repeating(loop));
  return found;
}

} // namespace warplint
