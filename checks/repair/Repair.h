// The part of a finding that needs the syntax tree: its fix.
#pragma once

#include "engine/lower/Lower.h"
#include "finding/Finding.h"

namespace warplint {

/// Turns each finding's remedy into a fix, where the code allows one. The findings are of one
/// analysis, and `checkedCalls` are from its summary.
void makeFixes(const ParsedFile &file, llvm::ArrayRef<Note> checkedCalls,
               llvm::ArrayRef<ProjectFunction> projectFunctions, std::vector<Finding> &findings);

} // namespace warplint
