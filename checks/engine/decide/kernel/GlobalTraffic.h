// What do the requests of a block to global memory cost?
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/decide/simulate/Execution.h"

namespace warplint {

struct Request {
  /// The first of the warp's lanes that take part.
  Touch touch;
  std::vector<int64_t> addresses = std::vector<int64_t>(warpSize, -1);
  int64_t sectors = 0;
  int64_t ideal = 0;
  int64_t stride = 0;
};

/// Does a warp spread one access over many more sectors than its bytes need?
Answers<Request> decideCoalescing(const Execution &execution);

struct Reuse {
  Touch first;
  int64_t loadsOfEachElement = 0;
};

/// Does a block load the elements of a buffer again and again?
Answers<Reuse> decideReuse(const Execution &execution);

} // namespace warplint
