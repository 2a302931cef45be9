// The main command: lints files in parallel and prints what was found.
#pragma once

#include "cli/Options.h"

namespace warplint {

ExitStatus lint(const Options &options);

} // namespace warplint
