// The findings about shared memory that only a schedule shows.
#pragma once

#include "engine/decide/kernel/Races.h"
#include "rules/Threads.h"

namespace warplint {

/// "an asynchronous copy", for an access that no thread makes itself.
const char *describeEngine(const Access &access);

/// It notes those of `all` that the same wait would cure.
void reportOverlap(const Execution &execution, Reporter &reporter, const Overlap &overlap,
                   const Answers<Race> &all, Provenance provenance);
void reportLapse(const Execution &execution, Reporter &reporter, const Lapse &lapse,
                 Provenance provenance);

} // namespace warplint
