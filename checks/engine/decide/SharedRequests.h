// The requests that a kernel's warps really send to shared memory: neighbouring accesses merged as
// ptxas merges them, with each lane's address worked out.
#pragma once

#include "cuda/Banks.h"
#include "engine/trace/Trace.h"

#include <memory>

namespace warplint {

struct WarpPattern {
  int64_t warp = 0;
  LaneAddresses lanes{};
};

struct SharedRequest {
  const Access *access = nullptr;
  /// Bytes a lane, after merging.
  int64_t width = 0;
  /// The distinct patterns over the block's warps and the first iterations of enclosing loops.
  std::shared_ptr<const std::vector<WarpPattern>> patterns;

  bool isLoad() const { return access->kind == Access::Read; }
};

/// Leaves out accesses whose lanes' addresses are not known.
std::vector<SharedRequest> sharedRequestsOf(const Trace &trace, const Walk &kernel);

} // namespace warplint
