// Evaluates a kernel's terms for every thread of a block at once.
#pragma once

#include "engine/decide/simulate/Scenario.h"
#include "engine/decide/simulate/Values.h"
#include "engine/symbolic/Logic.h"

#include <bitset>

namespace warplint {

using ThreadSet = std::bitset<maxThreadsPerBlock>;

/// The threads for which a condition holds.
struct Reach {
  ThreadSet sure;
  /// For some data, whatever the code that is not modelled does.
  ThreadSet likely;
  ThreadSet possible;
  /// What the bounds on the threads' indices and iterations rest on.
  Basis basis = 0;
};

class Lanes {
public:
  /// With `bindsOpaque`, bind() may be used.
  explicit Lanes(const Scenario &scenario, bool bindsOpaque = false);

  /// Without a block, the indices of threads and blocks are unknown.
  void enterBlock(const std::optional<Extent> &index);
  void setIteration(Term iteration, int64_t value);
  void assume(Term premise) { bound[premise] = Values::same(1); }
  /// Gives values to a symbol with trait::unknown.
  void bind(Term symbol, const Values &values);
  /// From now on the literal holds wherever nothing decides it, with basis::data.
  void presume(const Literal &literal);
  /// `then` for the chosen threads.
  Values choose(const ThreadSet &chosen, const Values &then, const Values &otherwise);

  Values valueOf(Term term);
  const Reach &reachOf(Term condition);
  const Reach &both(const Reach &left, const Reach &right);
  const Reach &everyone() const { return reaches[1]; }
  uint64_t work() const { return calculator.work; }

private:
  struct Cache {
    llvm::DenseMap<Term, Values> values;
    llvm::DenseMap<Term, const Reach *> reaches;
    /// For an atom: `sure` and `possible` as ever, and `likely` where data may make it hold.
    llvm::DenseMap<Term, const Reach *> atoms;
  };
  Cache &cacheOf(Term term);
  Values compute(Term term);
  Values variable(Term term);
  Values choice(Term term);
  const Reach &atomOf(Term atom);
  Reach compare(Term atom);

  const Scenario &scenario;
  Calculator calculator;
  std::array<Values, 3> threadIndices;
  llvm::DenseMap<Term, Values> bound;
  /// By what their terms change with: the thread alone, the block, an iteration.
  std::array<Cache, 3> caches;
  /// Begins with nobody and everyone.
  std::deque<Reach> reaches;
  llvm::DenseMap<Term, bool> presumed;
  /// What the terms of the last cache have.
  Traits changing;
  bool isInBlock = false;
};

} // namespace warplint
