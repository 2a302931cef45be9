#include "engine/evaluate/walk/Evaluate.h"

#include "engine/evaluate/walk/Entries.h"

namespace warplint {

Evaluation evaluate(const ir::Module &module, const Links &links,
                    llvm::ArrayRef<const ir::Function *> covered, Trace &trace) {
  Program program(module, links, covered);
  Walker walker(program, trace);
  for (const ir::Misuse &misuse : module.misuses)
    trace.misuses.push_back({static_cast<Misuse::Kind>(misuse.kind), walker.ownSiteOf(misuse.site),
                             walker.ownSiteOf(misuse.declaration)});
  walker.entered.insert_range(covered);
  walkHostCode(walker);
  walkDeviceCode(walker);
  Evaluation result{{}, program.usedModules};
  for (const ir::Function *function : walker.entered)
    if (function->isListed && !program.isOwn(*function) && walker.finishedAtEase.contains(function))
      result.covered.push_back(function);
  return result;
}

} // namespace warplint
