// What the declaration of a library's function says of it: which library and model it has, whether
// the walk enters it, and whether it may wait or synchronise.
#pragma once

#include "cuda/Callee.h"
#include "engine/lower/Syntax.h"

namespace warplint {

/// All but `mayOrder`, which may depend on what the function calls.
Callee describeCallee(const clang::FunctionDecl &function);
/// Whether it is given a stream, an event, a barrier or a group, or something that holds one.
bool isGivenMeansToWait(const clang::FunctionDecl &function);

} // namespace warplint
