// What inline PTX does to memory and to the order of accesses.
#pragma once

#include "engine/evaluate/machine/Machine.h"

namespace warplint {

struct InlinePtx {
  llvm::StringRef code;
  /// The values of the inputs, in order.
  llvm::SmallVector<Term, 4> inputs;
  bool clobbersMemory = false;
  SiteId site = 0;
  /// Operands are numbered from the outputs on.
  unsigned outputCount = 0;
};

void runPtx(Machine &machine, const InlinePtx &ptx);
/// `cp.async`. A copy that pads with zeros does not read all of its source.
void copyAsync(Machine &machine, Place destination, const Place &source, bool readsAll, Term size);

} // namespace warplint
