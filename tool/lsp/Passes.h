// What the language server's workers do for an open file. Each gives a PartResult.
#pragma once

#include "run/LintOptions.h"

namespace warplint {

/// The findings. What is `printed` is the other files that they depend on, one a line.
std::string analyseDocument(const std::string &path, LintOptions options);
/// The same with linked files out of sight, and for a header through one includer. The report has
/// no file if none is linked.
std::string previewDocument(const std::string &path, LintOptions options);
/// The whole report on its kernels.
std::string describeDocument(const std::string &path, LintOptions options);

/// Has this worker give way to those whose results are awaited.
void lowerPriority();

} // namespace warplint
