// Turns the paths of the command line into the files to lint.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace warplint {

/// Sorted, each file once. No paths means the current folder.
llvm::Expected<std::vector<std::string>> collectFiles(std::vector<std::string> paths);

} // namespace warplint
