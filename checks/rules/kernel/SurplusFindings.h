// The wording, replay and remedy for a thread that a rounded-up grid has to spare.
#pragma once

#include "engine/decide/Surplus.h"
#include "rules/Check.h"

namespace warplint {

Diagnostic reportSurplus(const Trace &trace, Reporter &reporter, const Access &access,
                         const Surplus &surplus, Provenance provenance);

} // namespace warplint
