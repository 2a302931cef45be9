#include "engine/evaluate/walk/Entries.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {

std::string listOf(ArrayRef<const ir::Function *> functions) {
  constexpr size_t namesShown = 2;
  SmallVector<std::string> names;
  for (const ir::Function *function : functions.take_front(namesShown))
    names.push_back("'" + function->fullName.str() + "'");
  std::string list = llvm::join(names, ", ");
  if (functions.size() > namesShown)
    list += llvm::formatv(" and {0} more", functions.size() - namesShown);
  return list;
}

void noteSkippedInstances(Walker &walker, ArrayRef<const ir::Function *> skipped, size_t total) {
  if (skipped.empty())
    return;
  const ir::Function &written = *skipped.front()->written;
  walker.machine.trace.skipped.push_back(
      {Reason::Cap,
       llvm::formatv("the steps lasted for {0} of the {1} instances of {2} '{3}', and not for {4}",
                     total - skipped.size(), total, written.isKernel ? "kernel" : "function",
                     written.name.view(), listOf(skipped)),
       walker.ownSiteOf(written.site), !written.isKernel && !written.isDeviceOnly});
}

} // namespace warplint
