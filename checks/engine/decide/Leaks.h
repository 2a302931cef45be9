// Finds what is allocated and then, on some path, neither released nor handed on.
#pragma once

#include "rules/Check.h"

namespace warplint {

void reportLeaks(const Trace &trace, Reporter &reporter, const Walk &walk, bool (*isWanted)(Space));

} // namespace warplint
