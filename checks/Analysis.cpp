#include "Analysis.h"

namespace warplint {
namespace {

/// Counts accesses to global and shared memory as they are written, however often they are walked.
void countAccesses(const Trace &trace, FileSummary &summary) {
  llvm::DenseMap<SiteId, bool> isDecided;
  for (const Walk &walk : trace.walks) {
    if (!walk.isDevice() || walk.isRepeat)
      continue;
    for (const Access &access : walk.all<Access>()) {
      const Object &object = trace.objects[access.object];
      if (object.space != Space::Local)
        isDecided[access.site] |= !object.isOpaque && !access.offset.has(trait::opaque) &&
                                  !access.condition.has(trait::opaque);
    }
  }
  summary.accesses = isDecided.size();
  summary.accessesDecided = static_cast<unsigned>(
      llvm::count_if(isDecided, [](const auto &entry) { return entry.second; }));
}

} // namespace

std::vector<Finding> runChecks(const Trace &trace, llvm::ArrayRef<const Check *> checks,
                               FileSummary &summary) {
  std::vector<Finding> findings;
  for (const Check *check : checks) {
    // A solver of its own keeps a check's findings the same whichever other checks run.
    Solver solver(trace.deadEnds);
    Reporter reporter(trace, solver, check->name);
    check->run(trace, reporter);
    llvm::append_range(findings, reporter.takeFindings());
    if (solver.isExhausted())
      summary.markPartial(llvm::formatv("{0} ran out of solver steps", check->name));
  }
  mergeFindings(findings);

  summary.kernels = trace.kernels;
  summary.kernelsAnalysed = trace.kernelsAnalysed;
  llvm::append_range(summary.remarks, trace.remarks);
  countAccesses(trace, summary);
  for (const Walk &walk : trace.walks)
    if (!walk.isComplete)
      summary.markPartial(llvm::formatv("the walk of '{0}' ran out of steps", walk.name));
  return findings;
}

} // namespace warplint
