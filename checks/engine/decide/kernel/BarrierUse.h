// Does every phase of a barrier get the arrivals and bytes that it counts on, and no others?
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/decide/schedule/Schedule.h"

namespace warplint {

/// A violation's moments are those of scheduleOf(execution).
Answers<BarrierFault> decideBarrierUse(const Execution &execution);

} // namespace warplint
