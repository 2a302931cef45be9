// Whether the host looks at the status of a call, and at the last error after a launch.
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/symbolic/Rewrite.h"
#include "engine/symbolic/Solver.h"
#include "engine/trace/Trace.h"

#include <set>

namespace warplint {

struct UncheckedCall {
  /// A later look at the last error, which still finds the failure.
  const Status *caughtBy = nullptr;
};

struct UncheckedLaunch {
  const Status *clearedBy = nullptr;
  /// The first code out of sight that runs after the launch.
  const Unseen *unseenCode = nullptr;
  /// The error is still there when the walk returns to its callers.
  bool reachesCallers = false;
};

class Statuses {
public:
  Statuses(const Trace &trace, const Walk &walk, Solver &solver);

  Verdict<UncheckedCall> decide(const Status &status);
  Verdict<UncheckedLaunch> decide(const Launch &launch);

private:
  bool isUsedInSomeIteration(const Status &status);
  bool isOnFailingPath(const Status &status);
  const Status *laterCatch(const Status &status) const;

  const Trace &trace;
  const Walk &walk;
  Solver &solver;
  std::set<SiteId> reached;
  /// The calls that read the last error, and the program's own code that is out of sight.
  std::vector<const Status *> looks;
  std::vector<const Unseen *> unseenCode;
  /// These two are made when first needed.
  std::optional<std::set<std::vector<SiteId>>> usedContexts;
  std::optional<Substitution> allSucceed;
};

/// Whether a walk looks at the last error after code of the program that it could not follow.
bool checksUnfollowedCalls(const Trace &trace);

} // namespace warplint
