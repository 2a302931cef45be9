// Says what is known about the accesses on one line, for `warplint why`.
#pragma once

#include "engine/trace/Trace.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace warplint {

/// Empty if no walk met an access there.
std::string explainAccesses(const Trace &trace, llvm::function_ref<bool(const Location &)> isAsked);

} // namespace warplint
