// Marks the calls after which the host can only fail: by an error return, an exit or a throw.
#pragma once

#include "engine/evaluate/walk/Walker.h"

namespace warplint {

/// At an exit or a throw, which is a failure where `fails` holds.
void noteFailure(Machine &machine, Term fails);
/// Call once the result has been stored.
void noteReturn(Walker &walker, const ir::Return &statement);

} // namespace warplint
