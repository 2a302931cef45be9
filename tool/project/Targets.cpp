#include "project/Targets.h"

#include <set>

namespace warplint {
namespace {

std::vector<int> numbersOf(const std::vector<Architecture> &architectures) {
  std::set<int> numbers;
  for (const Architecture &architecture : architectures)
    numbers.insert(architecture.number);
  return {numbers.begin(), numbers.end()};
}

/// Host code picks its launches for the GPU that it finds, so all of the build's GPUs count.
Architecture newestOf(const std::vector<Architecture> &built) {
  std::set<int> gpus;
  for (const Architecture &architecture : built)
    gpus.insert(architecture.gpus.begin(), architecture.gpus.end());
  Architecture newest = built.empty() ? Architecture() : built.back();
  newest.gpus = built.empty() ? Architecture::allGpus() : std::vector(gpus.begin(), gpus.end());
  newest.compiledFor = numbersOf(built);
  return newest;
}

} // namespace

void chooseTargets(Unit &unit, const std::vector<Architecture> &chosen) {
  if (unit.flagsOrigin.empty() && !unit.isPlainCxx)
    unit.flags = withNvccEnvironment(unit.flags);
  const std::vector<Architecture> &built = unit.flags.architectures;
  unit.architectures = chosen;
  for (Architecture &architecture : unit.architectures)
    architecture.compiledFor = numbersOf(chosen);
  if (!chosen.empty())
    return;
  unit.architectures = {newestOf(built)};
  if (built.size() > 1)
    unit.remarks.push_back("parsed for " + built.back().name() + ", the newest of its " +
                           std::to_string(built.size()) + " architectures; --arch chooses others");
}

} // namespace warplint
