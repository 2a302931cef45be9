// Lints a project's files in worker processes, and gathers what they found.
#pragma once

#include "cli/Options.h"

namespace warplint {

/// Also prints each file's trace for `--dump-trace`, and the answer to `why`.
Report lintProject(const Project &project, const Options &options);

} // namespace warplint
