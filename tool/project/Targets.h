// Which GPU architectures a file is parsed for and judged by.
#pragma once

#include "project/Project.h"

namespace warplint {

/// `chosen` are the user's. With none, the unit's flags decide. If no compile command gave those,
/// they get the flags of nvcc's environment here.
void chooseTargets(Unit &unit, const std::vector<Architecture> &chosen);

} // namespace warplint
