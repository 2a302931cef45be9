// What the workers of a run do: parse a part, analyse its module, make its fixes.
#pragma once

#include "engine/link/Links.h"
#include "finding/Report.h"
#include "run/PartCache.h"

namespace warplint {

struct ParseTask {
  Part part;
  /// It links to nothing, so it is analysed and repaired while its tree is alive.
  bool isAlone = false;
  /// Empty if the result is not to be cached.
  std::string key;
};

/// Gives what readParse() takes. `store` may be null.
std::string parsePart(const ParseTask &task, const LintOptions &options, const Store *store);
/// Nothing if the module was left in the store, and another run has removed it since.
std::optional<StoredParse> readParse(const ParseTask &task, const WorkerResult &worker,
                                     const Store *store);

struct AnalysisTask {
  Part part;
  const ir::Module &module;
  const Links &links;
  /// The fingerprints of its functions that other parts' walks have covered, in rising order.
  llvm::ArrayRef<uint64_t> covered;
  /// The name and version of another module.
  llvm::function_ref<Dependency(const ir::Module &)> identify;
  /// One of the parts that call it has `checksCalls`.
  bool areCallsChecked = false;
};

PartResult analysePart(const AnalysisTask &task, const LintOptions &options);

/// Each report holds the findings of one analysis whose remedies lie in the part, and a file with
/// that analysis's checked calls. Gives all their findings in order, with fixes.
PartResult repairPart(const Part &part, std::vector<Report> requests, const Store *store);

} // namespace warplint
