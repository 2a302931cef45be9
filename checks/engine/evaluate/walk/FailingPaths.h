// Marks the calls after which the host can only fail: by an error return, an exit or a throw.
#pragma once

#include "engine/evaluate/walk/Walker.h"

namespace warplint {

/// At an exit or a throw, which is a failure where `fails` holds.
void noteFailure(Machine &machine, Term fails);
/// The exit that ends a function which only reports and exits; null for any other function.
const ir::Statement *soleExitOf(Program &program, const ir::Function &function);
/// Call once the result has been stored.
void noteReturn(Walker &walker, const ir::Return &statement);

} // namespace warplint
