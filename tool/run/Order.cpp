#include "run/Order.h"

namespace warplint {
namespace {

using ModulePointer = const ir::Module *;

} // namespace

std::vector<std::vector<Turn>> orderAnalyses(const Links &links,
                                             llvm::ArrayRef<ModulePointer> modules,
                                             const Links::Modules &wanted) {
  llvm::DenseMap<ModulePointer, Links::Modules> callees;
  llvm::DenseMap<ModulePointer, Links::Modules> reach;
  for (const ModulePointer module : modules)
    callees[module] = links.calleesOf(*module);
  for (const ModulePointer module : modules) {
    Links::Modules &reached = reach[module];
    reached.insert(module);
    for (size_t next = 0; next < reached.size(); ++next)
      reached.insert_range(callees[reached[next]]);
  }
  // Among modules that call each other, those that call more than they are called go first.
  llvm::DenseMap<ModulePointer, int64_t> surplus;
  for (const ModulePointer module : modules) {
    for (const ModulePointer callee : callees[module]) {
      const int64_t isMutual = reach[callee].contains(module) ? 1 : 0;
      surplus[module] += isMutual;
      surplus[callee] -= isMutual;
    }
  }
  // A caller reaches more than a callee that does not call it back.
  std::vector<std::pair<std::tuple<int64_t, bool, int64_t, llvm::StringRef>, ModulePointer>> ranked;
  for (const ModulePointer module : modules)
    ranked.push_back(
        {{-std::ssize(reach[module]), !module->hasMain, -surplus[module], module->path.view()},
         module});
  llvm::stable_sort(ranked, llvm::less_first());

  std::vector<std::vector<Turn>> rounds;
  llvm::DenseMap<ModulePointer, std::pair<size_t, std::vector<ModulePointer>>> waits;
  for (const ModulePointer module : llvm::make_second_range(ranked)) {
    if (llvm::none_of(reach[module], [&](ModulePointer one) { return wanted.contains(one); }))
      continue;
    const auto [round, callers] = waits.lookup(module);
    rounds.resize(std::max(rounds.size(), round + 1));
    rounds[round].push_back({module, callers});
    for (const ModulePointer callee : reach[module]) {
      waits[callee].first = std::max(waits[callee].first, round + 1);
      waits[callee].second.push_back(module);
    }
  }
  return rounds;
}

} // namespace warplint
