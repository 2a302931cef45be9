// Whether the index of a kernel with one item a thread steps from block to block as it should.
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/symbolic/Solver.h"
#include "engine/trace/Trace.h"

namespace warplint {

struct WrongStride {
  unsigned axis = 0;
  const Access *write = nullptr;
  /// By how many items the index moves with each block, and how many it should; in the host's
  /// terms.
  Term stride;
  Term threads;
  Term items;
  Assignment values;
};

std::optional<Violated<WrongStride>> findWrongStride(const Trace &trace, Solver &solver,
                                                     const Launch &launch);

} // namespace warplint
