// Draws which lanes of a warp hit which banks of shared memory.
#pragma once

#include "finding/Finding.h"

namespace warplint {

/// HTML figures for the access as it is and with its padding. Empty if the finding has no lanes.
std::string drawBanks(const Finding &finding);

} // namespace warplint
