// Turns a launch's terms into a scenario's numbers, once its inputs have been chosen.
#pragma once

#include "engine/decide/simulate/Scenario.h"

namespace warplint {

/// Whether these values take the arithmetic of a size past its type.
bool wraps(const Assignment &values, Term size);

/// `sizes` has the block, the grid, the arguments with their buffers, and the shared memory, in
/// this order. Nothing if the shape has no value or is not valid.
std::optional<Scenario> evaluateLaunch(const Trace &trace, const Walk &kernel, const Habits &habits,
                                       const Launch &launch, llvm::ArrayRef<Term> sizes,
                                       ChosenInputs &inputs);

} // namespace warplint
