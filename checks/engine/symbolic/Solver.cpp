#include "engine/symbolic/Solver.h"

#include "engine/symbolic/Logic.h"
#include "engine/symbolic/ValueSearch.h"
#include "engine/symbolic/Z3Session.h"

#include <algorithm>

namespace warplint {
namespace {

constexpr uint64_t solverStepsPerFile = 5'000'000;
/// A question that was harder than this gets no wishes.
constexpr uint64_t stepsWithWishes = 40'000;
constexpr unsigned mostAttempts = 8;
constexpr unsigned mostFailures = 3;

constexpr std::string_view fileLimit = "the solver had used up its steps for the file";
constexpr std::string_view questionLimit = "the solver did not finish a question within its steps";
constexpr std::string_view encodingLimit =
    "the solver only approximates some of a question's arithmetic";
constexpr std::string_view attemptLimit = "each of 8 witnesses in a row ends the program earlier";
constexpr std::string_view failureLimit =
    "after 3 like questions with no answer, the rest got a guess";

/// Most conditions on the host only compare statuses and flags with constants.
std::optional<Assignment> guess(Term goal) {
  std::vector<Literal> bounds = satisfyingLiterals(goal);
  std::erase_if(bounds, [](const Literal &one) {
    return !one.atom.isVariable() && !(one.atom[0].isVariable() && one.atom[1].is(Op::Constant));
  });
  for (const Wide size : {1, 1024}) {
    ValueSearch search(ValueSearch::Nearest);
    search.choose(goal, size);
    if (!llvm::all_of(bounds, [&](const Literal &bound) { return search.require(bound); }))
      break;
    if (search.values.holds(goal))
      return search.values;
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
    return giveUp();
  for (const Term wish : wishes) {
    if (stepsUsed() > lastStep)
      break;
    const Term narrower = goal && wish;
    if (witness->holds(wish)) {
      goal = narrower;
    } else if (std::optional<Assignment> better = solve(narrower, Effort::ForWish)) {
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
    return witness ? witness : giveUp();
  }
  std::optional<Assignment> witness = goal.isFalse() ? std::nullopt : guess(goal);
  if (witness && llvm::any_of(ruledOut, [&](Term one) { return witness->holds(one); }))
    witness.reset();
  limit = goal.isFalse() ? std::string_view() : failureLimit;
  return witness ? witness : giveUp();
}

std::nullopt_t Solver::giveUp() {
  if (!limit.empty())
    limits.push_back(limit);
  return std::nullopt;
}

bool Solver::isExhausted() const { return llvm::is_contained(limits, fileLimit); }

std::optional<Assignment> Solver::solve(Term goal, Effort effort) {
  for (unsigned attempt = 0; attempt < mostAttempts; ++attempt) {
    std::optional<Assignment> witness = solveAlone(goal, effort);
    if (!witness)
      return std::nullopt;
    const auto *broken =
        std::ranges::find_if(ruledOut, [&](Term one) { return witness->holds(one); });
    if (broken == ruledOut.end())
      return witness;
    goal = goal && !*broken;
  }
  limit = attemptLimit;
  return std::nullopt;
}

std::optional<Assignment> Solver::solveAlone(Term goal, Effort effort) {
  limit = {};
  if (goal.isFalse())
    return std::nullopt;
  const auto [entry, isNew] = answers.try_emplace(goal);
  Outcome &outcome = entry->second;
  if (isNew)
    outcome.witness = guess(goal);
  if (isNew && !outcome.witness)
    outcome = askZ3(goal, effort);
  limit = outcome.limit;
  return outcome.witness;
}

Solver::Outcome Solver::askZ3(Term goal, Effort effort) {
  if (!session)
    session = std::make_unique<Z3Session>();
  if (session->stepsUsed() > solverStepsPerFile)
    return {std::nullopt, fileLimit};
  if (std::optional<Assignment> witness = session->solve(goal, effort))
    return witness->holds(goal) ? Outcome{std::move(witness), {}}
                                : Outcome{std::nullopt, encodingLimit};
  return {std::nullopt, session->hasGivenUp() ? questionLimit : std::string_view()};
}

} // namespace warplint
