#include "engine/symbolic/Solver.h"

#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Rewrite.h"
#include "engine/symbolic/Z3Session.h"

#include <algorithm>

namespace warplint {
namespace {

constexpr uint64_t solverStepsPerFile = 5'000'000;
/// Wishes only make a witness easier to read, so a hard question gets none.
constexpr uint64_t stepsWithWishes = 40'000;
constexpr unsigned mostAttempts = 8;
constexpr unsigned mostFailures = 3;
constexpr Traits anyTrait = ~Traits{0};

void narrow(Range &range, const Literal &literal) {
  const Term atom = literal.atom;
  if (atom.isVariable()) {
    range.low = range.high = literal.holds ? 1 : 0;
    return;
  }
  const Wide bound = atom[1]->value;
  if (atom.is(Op::Less) && literal.holds)
    range.high = std::min(range.high, bound - 1);
  else if (atom.is(Op::Less))
    range.low = std::max(range.low, bound);
  else if (literal.holds)
    range = {bound, bound};
  else if (bound >= range.low && bound < range.high && bound <= std::max<Wide>(range.low, 1))
    range.low = bound + 1;
}

/// Most conditions on the host only compare statuses and flags with constants.
std::optional<Assignment> guess(Term goal) {
  llvm::DenseMap<Term, Range> ranges;
  for (const Literal &literal : satisfyingLiterals(goal)) {
    const Term atom = literal.atom;
    const Term variable = atom.isVariable() ? atom : atom[0];
    if (atom.isVariable() || (variable.isVariable() && atom[1].is(Op::Constant)))
      narrow(ranges.try_emplace(variable, variable->range).first->second, literal);
  }
  const std::vector<Term> variables = variablesOf(goal, anyTrait);
  for (const Wide size : {1, 1024}) {
    Assignment values;
    for (const Term variable : variables) {
      const Range range = ranges.lookup_or(variable, variable->range);
      if (range.low > range.high || !variable->range.contains(range))
        return std::nullopt;
      const bool isSize = variable.has(trait::input | trait::parameter | trait::unknown);
      values.set(variable, std::clamp<Wide>(isSize ? size : 0, range.low, range.high));
    }
    if (values.holds(goal))
      return values;
  }
  return std::nullopt;
}

} // namespace

Solver::Solver(llvm::ArrayRef<Term> ruledOut) : ruledOut(ruledOut) {}
Solver::~Solver() = default;

std::optional<Assignment> Solver::find(Term goal, llvm::ArrayRef<Term> wishes) {
  const auto stepsUsed = [&] { return session ? session->stepsUsed() : 0; };
  const uint64_t lastStep = stepsUsed() + stepsWithWishes;
  std::optional<Assignment> witness = solve(goal);
  if (!witness)
    return std::nullopt;
  for (const Term wish : wishes) {
    if (stepsUsed() > lastStep)
      break;
    const Term narrower = goal && wish;
    if (witness->holds(wish)) {
      goal = narrower;
    } else if (std::optional<Assignment> better = solve(narrower)) {
      goal = narrower;
      witness = std::move(better);
    }
  }
  return witness;
}

std::optional<Assignment> Solver::findAmongMany(Term goal, uint32_t topic) {
  if (failures[topic] < mostFailures) {
    std::optional<Assignment> witness = solve(goal);
    failures[topic] += witness ? 0 : 1;
    return witness;
  }
  std::optional<Assignment> witness = goal.isFalse() ? std::nullopt : guess(goal);
  if (witness && llvm::any_of(ruledOut, [&](Term one) { return witness->holds(one); }))
    witness.reset();
  return witness;
}

std::optional<Assignment> Solver::solve(Term goal) {
  for (unsigned attempt = 0; attempt < mostAttempts; ++attempt) {
    std::optional<Assignment> witness = solveAlone(goal);
    if (!witness)
      break;
    const auto *broken =
        std::ranges::find_if(ruledOut, [&](Term one) { return witness->holds(one); });
    if (broken == ruledOut.end())
      return witness;
    goal = goal && !*broken;
  }
  return std::nullopt;
}

std::optional<Assignment> Solver::solveAlone(Term goal) {
  if (goal.isFalse())
    return std::nullopt;
  if (const auto found = answers.find(goal); found != answers.end())
    return found->second;
  std::optional<Assignment> witness = guess(goal);
  if (!witness) {
    if (!session)
      session = std::make_unique<Z3Session>();
    exhausted = session->stepsUsed() > solverStepsPerFile;
    if (!exhausted)
      witness = session->solve(goal);

    if (witness && !witness->holds(goal))
      witness.reset();
  }
  return answers[goal] = witness;
}

} // namespace warplint
