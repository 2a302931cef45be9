// What a kernel shows of the launches that it expects.
#pragma once

#include "engine/trace/Trace.h"

#include <llvm/ADT/DenseSet.h>

namespace warplint {

struct Habits {
  Traits used = 0;
  bool numbersWarps = false;
  bool usesWarps = false;
  /// Parameters that it compares a thread's index with.
  llvm::DenseSet<Term> limits;
  /// Conditions on its parameters that it asserts.
  std::vector<Term> asserted;

  explicit Habits(const Walk &kernel);
};

/// A launch that passes each parameter as itself, and uses only the axes that the kernel reads.
Launch imaginedLaunch(const Walk &kernel, const Habits &habits);

} // namespace warplint
