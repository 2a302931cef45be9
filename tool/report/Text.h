// Findings as Clang prints its own, and the summary of a run.
#pragma once

#include "finding/Finding.h"

#include <llvm/Support/raw_ostream.h>

namespace warplint {

void printFindings(llvm::raw_ostream &out, const std::vector<Finding> &findings);
/// Names each file that was not fully analysed.
void printReasons(llvm::raw_ostream &out, const Report &report);
/// Those reasons, then the totals.
void printSummary(llvm::raw_ostream &out, const Report &report);

} // namespace warplint
