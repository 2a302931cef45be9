// What a kernel's own guards and masks let an index be, whether or not a launch gets that far.
#pragma once

#include "engine/decide/simulate/Execution.h"

namespace warplint {

struct Extreme {
  /// The access's offset with each index at the largest value that it is allowed.
  Values offset;
  /// The offsets with one of those indices lower by one.
  llvm::SmallVector<int64_t, 3> lowered;
  bool isLoaded = false;
  Basis basis = 0;
};

/// Nothing unless guards or masks bound every index in the address.
std::optional<Extreme> extremeOf(const Execution &execution, const Access &access);

} // namespace warplint
