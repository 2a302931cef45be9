// Runs checks over a trace, and sums up how much of the file they could see.
#pragma once

#include "rules/Check.h"

namespace warplint {

/// With `keepsVerdicts`, the summary gets every verdict, which takes longer.
std::vector<Finding> runChecks(const Trace &trace, llvm::ArrayRef<const Check *> checks,
                               FileSummary &summary, bool keepsVerdicts);

} // namespace warplint
