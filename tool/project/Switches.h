// Finds the macros with which a build switches its CUDA code on.
#pragma once

#include "project/Project.h"

namespace warplint {

/// Whether a header comes with the system or the CUDA toolkit.
bool isStandardHeader(llvm::StringRef name);

/// The switches that a folder's build files define under any condition, for all files below it.
/// For a root that has none, those that a header shows.
std::vector<FlagChoice> findSwitches(const std::filesystem::path &folder, HeaderIndex &index,
                                     ScanCache &scans);

} // namespace warplint
