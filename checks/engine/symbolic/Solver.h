// Finds values that make a condition true: by guessing first, then with Z3 over integers. Every
// answer is checked by concrete evaluation, so an imprecise encoding can lose a witness but cannot
// invent one. Effort is counted in Z3's steps, so answers do not depend on the machine.
#pragma once

#include "engine/symbolic/Assignment.h"

#include <llvm/ADT/ArrayRef.h>

#include <memory>
#include <string_view>
#include <vector>

namespace warplint {

class Z3Session;

/// A wish only makes a witness easier to read, and is worth few steps.
enum class Effort : uint8_t { Full, ForWish };

class Solver {
public:
  /// No witness will satisfy one of `ruledOut`.
  explicit Solver(llvm::ArrayRef<Term> ruledOut = {});
  ~Solver();

  /// Each of `wishes`, in order, is added to the goal if a witness remains. They make a witness
  /// easy to read: small sizes, the first bad element.
  std::optional<Assignment> find(Term goal, llvm::ArrayRef<Term> wishes = {});
  bool isPossible(Term goal) { return find(goal).has_value(); }
  /// For one of many like questions, such as each way in which a dispatch reaches one launch. Once
  /// a few with that `topic` have had no answer, the rest get only a guess.
  std::optional<Assignment> findAmongMany(Term goal, uint32_t topic);

  /// True once the file's questions have used up their budget; later ones go unanswered.
  bool isExhausted() const;
  /// For each question that a limit left with no witness, in order, a clause that names the limit.
  llvm::ArrayRef<std::string_view> limitsReached() const { return limits; }

private:
  struct Outcome {
    std::optional<Assignment> witness;
    std::string_view limit;
  };
  std::optional<Assignment> solve(Term goal, Effort effort = Effort::Full);
  std::optional<Assignment> solveAlone(Term goal, Effort effort);
  Outcome askZ3(Term goal, Effort effort);
  std::nullopt_t giveUp();

  llvm::ArrayRef<Term> ruledOut;

  std::unique_ptr<Z3Session> session;
  llvm::DenseMap<Term, Outcome> answers;
  llvm::DenseMap<uint32_t, unsigned> failures;
  /// What ended the latest attempt, if a limit did.
  std::string_view limit;
  std::vector<std::string_view> limits;
};

/// Of the shared library, which can change while the program does not.
std::string solverVersion();

} // namespace warplint
