// Where walks start.
#pragma once

#include "engine/evaluate/walk/Walker.h"

namespace warplint {

/// `main`, the functions that no walk reaches, and the life of each owning class.
void walkHostCode(Walker &walker);

/// The kernels that the host code launched, then the device code that no launch reached.
void walkDeviceCode(Walker &walker);

/// Tells the user that these instantiations of one template, which has `total`, were not walked.
void noteSkippedInstances(Walker &walker, llvm::ArrayRef<const ir::Function *> skipped,
                          size_t total);
/// The first few by their full names, for a message.
std::string listOf(llvm::ArrayRef<const ir::Function *> functions);

} // namespace warplint
