// Findings as Clang prints its own, and the summary of a run.
#pragma once

#include "finding/Finding.h"

#include <llvm/Support/raw_ostream.h>

namespace warplint {

/// How many findings were left out, by cause.
struct Hidden {
  size_t byComments = 0;
  size_t byBaseline = 0;
  size_t asUnchanged = 0;
  /// Entries of the baseline that hid nothing, though their files were analysed.
  size_t staleEntries = 0;
};

std::string describe(const ProbeResult &probe);
/// The message, then a line for each note, all safe to show.
std::string describeWithNotes(const Finding &finding);
std::string describeTotals(const Report &report);
/// For `why`: a line for each verdict.
void printVerdicts(llvm::raw_ostream &out, const Report &report);
/// What else to know about how the files were analysed, or where to find it if that is much.
void printRemarks(llvm::raw_ostream &out, const Report &report);
/// Why a file is not complete.
std::string describeStatus(const FileSummary &file);

void printFindings(llvm::raw_ostream &out, const std::vector<Finding> &findings);
/// Names each file that was not fully analysed.
void printReasons(llvm::raw_ostream &out, const Report &report);
/// Those reasons, then the totals.
void printSummary(llvm::raw_ostream &out, const Report &report, const Hidden &hidden);

} // namespace warplint
