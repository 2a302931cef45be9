// What a fault that an execution shows rests on.
#pragma once

#include "engine/decide/Provenance.h"
#include "engine/decide/simulate/Execution.h"

namespace warplint {

/// For a fault with values of this basis, which its threads surely reach or only for some data.
Provenance provenanceOf(const Execution &execution, Basis rests, bool isSure);

/// The thread's and the block's indices, and the iteration of each loop around the step.
void forEachIndex(const Execution &execution, const Touch &touch,
                  llvm::function_ref<void(Term, int64_t)> visit);

/// The numbers that a thread has at a step: the scenario's, its indices and its iterations.
Assignment valuesAt(const Execution &execution, const Touch &touch);

/// The basis of the way to an access, without the inputs that decide only whether it is made, and
/// not where.
Basis basisOfReach(const Execution &execution, const Step &step);

/// What it rests on that a block has this thread. A made-up row of threads is taken to have two,
/// since the kernel tells them apart.
Basis basisOfThread(const Execution &execution, size_t thread);
/// What it rests on that the grid has this block.
Basis basisOfBlock(const Execution &execution, const Block &block);

} // namespace warplint
