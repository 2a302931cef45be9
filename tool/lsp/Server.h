// The language server. It parses nothing itself: each analysis is the command line's, in a worker.
#pragma once

#include "run/LintOptions.h"

namespace warplint {

/// Serves standard input and output until the client leaves. False if it did so with no shutdown.
bool serve(const LintOptions &options);

} // namespace warplint
