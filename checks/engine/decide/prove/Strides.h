// Tells from the strides of an offset where the first, second and last blocks show all that other
// blocks would, so that the search need not ask the solver. It proves nothing.
#pragma once

#include "engine/decide/prove/Anatomy.h"
#include "engine/decide/simulate/Execution.h"

namespace warplint {

/// The offset grows steadily with each block and iteration, and no guard picks one of them out.
bool movesSteadily(const Execution &execution, const Access &access);

/// Both move steadily and alike, so blocks that are far apart meet only if neighbours do.
bool keepInStep(const Execution &execution, const Access &one, const Access &other);

} // namespace warplint
