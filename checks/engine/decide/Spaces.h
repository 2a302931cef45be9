// Whether a pointer is followed only by the side that can reach its memory.
#pragma once

#include "engine/decide/Uses.h"
#include "engine/decide/Verdict.h"
#include "engine/symbolic/Solver.h"

namespace warplint {

struct DeviceMemoryOnHost {
  ObjectId object = 0;
};

struct HostMemoryOnDevice {
  ObjectId object = 0;
  const Binding *binding = nullptr;
  /// The pointer lies in the buffer that the binding names.
  bool isStored = false;
  const Access *access = nullptr;
};

class Spaces {
public:
  Spaces(const Trace &trace, const Walk &walk, Solver &solver)
      : trace(trace), walk(walk), solver(solver), uses(trace) {}

  Verdict<DeviceMemoryOnHost> decide(const Access &access);
  Verdict<HostMemoryOnDevice> decide(const Launch &launch);

private:
  const Trace &trace;
  const Walk &walk;
  Solver &solver;
  Uses uses;
};

} // namespace warplint
