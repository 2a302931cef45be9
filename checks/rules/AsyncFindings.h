// The findings about shared memory that only a schedule shows.
#pragma once

#include "engine/decide/schedule/Overlaps.h"
#include "rules/Threads.h"

namespace warplint {

/// "an asynchronous copy", for an access that no thread makes itself.
const char *describeEngine(const Access &access);

void reportOverlap(const Execution &execution, Reporter &reporter, const Overlap &overlap,
                   Provenance provenance);
void reportLapse(const Execution &execution, Reporter &reporter, const Lapse &lapse,
                 Provenance provenance);

} // namespace warplint
