// Lints a project's files in worker processes, and gathers what they found.
#pragma once

#include "cli/Options.h"

namespace warplint {

/// With `--dump-trace`, also prints each file's trace.
Report lintProject(const Project &project, const Options &options);

} // namespace warplint
