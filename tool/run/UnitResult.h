// The analysis of one file: what its worker does, and how the result is cached.
#pragma once

#include "cache/Inputs.h"
#include "cache/Store.h"
#include "run/LintOptions.h"

namespace warplint {

struct UnitResult {
  /// For `--dump-trace` and `why`.
  std::string printed;
  /// Of one file, with real paths.
  Report report;

  static UnitResult from(const WorkerResult &worker);
};

/// Runs in a worker. `store` may be null.
std::string analyseUnit(const Unit &unit, const LintOptions &options, const Store *store);

/// Nothing unless every input is as it was then.
std::optional<UnitResult> cachedResult(const Unit &unit, const LintOptions &options,
                                       const Store &store, Inputs::Validator &validator);

} // namespace warplint
