// A kernel that is given the number of its items, and does not hold its index below it.
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/decide/simulate/Execution.h"

namespace warplint {

struct IgnoredCount {
  unsigned axis = 0;
  const Launch *launch = nullptr;
  /// The argument that the grid fits along that axis.
  const Binding *count = nullptr;
  /// What the index is compared with instead, if anything.
  const Binding *mistaken = nullptr;
};

/// For an access that has no guard along some axis.
std::optional<Violated<IgnoredCount>> findUncomparedCount(const Execution &execution,
                                                          const Access &access);

/// The guard along one axis has the count that the grid was made from along another.
std::optional<Violated<IgnoredCount>> findCrossedGuard(const Execution &execution,
                                                       const Access &access);

/// The kernel makes `access` with no bound on its index, and `guarded`, on the same element, with
/// one. Under a grid that is handed in, two reads with one index will do.
struct UnevenGuard {
  const Access *access = nullptr;
  const Access *guarded = nullptr;
};

/// The first in a kernel. It needs no size, so it also sees buffers that the kernel loads.
std::optional<UnevenGuard> findUnevenGuard(const Execution &execution);

/// `blockIdx * blockDim + threadIdx`, as it stands in an address.
bool usesGlobalIndex(const Walk &kernel, const Access &access, unsigned axis);

} // namespace warplint
