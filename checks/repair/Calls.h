// Fixes that check a call or add one. Each gives no edits if the code has another shape than it
// needs.
#pragma once

#include "repair/Checkers.h"

namespace warplint {

class CallRepairs {
public:
  CallRepairs(Outline &outline, Checkers &checkers) : outline(outline), checkers(checkers) {}

  Fix checkCall(const Remedy &remedy, const Spot &spot);
  Fix checkLaunch(const Remedy &remedy, const Spot &spot);
  Fix release(const Remedy &remedy, const Spot &spot);
  Fix releaseField(const Remedy &remedy, const Spot &spot);
  Fix wait(const Remedy &remedy, const Spot &spot);

private:
  /// A call as a statement, inside the project's check if it has one.
  std::string statement(const Spot &spot, llvm::StringRef function, llvm::StringRef argument);
  /// Empty if the call needs more than the resource.
  std::string releaserOf(const Remedy &remedy) const;

  Outline &outline;
  Checkers &checkers;
};

} // namespace warplint
