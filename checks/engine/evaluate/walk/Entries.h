// Where walks start.
#pragma once

#include "engine/evaluate/walk/Walker.h"

namespace warplint {

/// `main`, the functions that nothing in the file calls, and the life of each owning class.
void walkHostCode(Walker &walker);

/// The kernels that the host code launched, then the device code that no launch reached.
void walkDeviceCode(Walker &walker);

} // namespace warplint
