// The steps that walks may spend in other files. What those do not last for is left to its own
// file's walks.
#pragma once

#include "engine/ir/Module.h"

#include <llvm/ADT/DenseMap.h>

namespace warplint {

class Visits {
public:
  /// A made-up caller's walk is there for the calls that it makes, and has steps of its own.
  void beginWalk(bool isOfMadeUpCaller);
  /// What the next visit may take before it has to hurry.
  uint64_t allowed() const;
  void spend(uint64_t steps);
  bool areUsedUp() const { return spentInWalk >= forWalk; }
  uint64_t spentInFile() const { return spent[0] + spent[1]; }

  void noteCost(const ir::Function &function, uint64_t steps) { costs[&function] = steps; }
  /// Once the steps are used up. A wrapper's caller decides its sizes, and whether it is checked.
  bool admitsAsWrapper(const ir::Function &function, bool isNew) const;

private:
  bool isMadeUp = false;
  uint64_t forWalk = 0;
  uint64_t spentInWalk = 0;
  /// By `isMadeUp`.
  std::array<uint64_t, 2> spent{};
  llvm::DenseMap<const ir::Function *, uint64_t> costs;
};

} // namespace warplint
