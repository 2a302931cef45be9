// Which GPU architectures a file is parsed for and judged by.
#pragma once

#include "project/Project.h"

namespace warplint {

/// `chosen` are the user's. With none, the unit's flags decide.
void chooseTargets(Unit &unit, const std::vector<Architecture> &chosen);

} // namespace warplint
