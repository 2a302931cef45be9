// A fingerprint is a hash of a function or a variable with all that it refers to in its module,
// wherever in the image that lies. An edit leaves those of the other functions as they were, unless
// it moves their lines.
#pragma once

#include "engine/ir/Module.h"

namespace warplint::ir {

/// For a module that is otherwise complete.
void addFingerprints(Module &module, Image &image);

} // namespace warplint::ir
