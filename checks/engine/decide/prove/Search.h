// Asks the solver for what the chosen scenarios left out: blocks and iterations in which something
// goes wrong, and inputs that take the kernel to code that no thread has met. Each answer becomes a
// scenario, so the simulation checks it, and judges it like any other.
#pragma once

#include "engine/decide/prove/Questions.h"
#include "engine/decide/simulate/Execution.h"
#include "engine/symbolic/Solver.h"

namespace warplint {

class Search {
public:
  explicit Search(const Trace &trace) : trace(trace), solver(trace.deadEnds) {}

  /// Comes first for each walk.
  void begin(const Walk &kernel);
  /// Notes what the execution has met, and gives scenarios with its values that may show more.
  std::vector<Scenario> follow(const Execution &execution);
  /// After all that were followed: scenarios with other inputs.
  std::vector<Scenario> vary();

  /// Set when the file's questions are used up. Short of that it is a sample, which proves nothing.
  std::optional<Reason> cap;

private:
  bool mayAsk();
  std::optional<Scenario> elsewhere(const Execution &execution);
  std::optional<Scenario> shifted(const Execution &execution);

  const Trace &trace;
  Solver solver;
  std::optional<Prover> prover;
  unsigned questions = 0;
  std::map<Location, unsigned> walksOfKernel;

  // Of the walk that is being run.
  const Walk *kernel = nullptr;
  std::optional<Anatomy> anatomy;
  std::optional<Phases> phases;
  unsigned questionsOfWalk = 0;
  std::optional<Scenario> followed;
  llvm::DenseSet<const Access *> met;
  llvm::DenseSet<const Repeat *> repeated;
};

} // namespace warplint
