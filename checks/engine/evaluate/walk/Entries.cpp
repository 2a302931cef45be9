#include "engine/evaluate/walk/Entries.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {

using namespace clang;

std::string listOf(ArrayRef<const FunctionDecl *> functions) {
  constexpr size_t namesShown = 2;
  SmallVector<std::string> names;
  for (const FunctionDecl *function : functions.take_front(namesShown))
    names.push_back("'" + fullNameOf(*function) + "'");
  std::string list = llvm::join(names, ", ");
  if (functions.size() > namesShown)
    list += llvm::formatv(" and {0} more", functions.size() - namesShown);
  return list;
}

void noteSkippedInstances(Walker &walker, ArrayRef<const FunctionDecl *> skipped, size_t total) {
  if (skipped.empty())
    return;
  const FunctionDecl &written = asWritten(*skipped.front());
  walker.machine.trace.skipped.push_back(
      {Reason::Cap,
       llvm::formatv("the steps lasted for {0} of the {1} instances of {2} '{3}', and not for {4}",
                     total - skipped.size(), total, isKernel(written) ? "kernel" : "function",
                     written.getNameAsString(), listOf(skipped)),
       walker.sites.of(written.getLocation())});
}

} // namespace warplint
