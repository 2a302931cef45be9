#include "project/Targets.h"

namespace warplint {

void chooseTargets(Unit &unit, const std::vector<Architecture> &chosen) {
  const std::vector<Architecture> &built = unit.flags.architectures;
  unit.architectures = chosen;
  unit.isArchitectureStated = !chosen.empty() || !built.empty();
  if (!chosen.empty())
    return;
  unit.architectures = {built.empty() ? Architecture() : built.back()};
  if (built.size() > 1)
    unit.remarks.push_back("parsed for " + built.back().name() + ", the newest of its " +
                           std::to_string(built.size()) + " architectures; --arch chooses others");
}

} // namespace warplint
