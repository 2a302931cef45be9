// Buffers that outlive their function, in a global variable or in a field of the caller's
// structure.
#pragma once

#include "rules/Check.h"

namespace warplint {

/// Advises on those that nothing in the file gives back. It is no more than advice: a buffer may
/// be meant to last for the whole run, and another file may free a field.
void adviseOnKeptBuffers(const Trace &trace, Reporter &reporter);

} // namespace warplint
