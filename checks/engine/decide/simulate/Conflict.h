// Whether two unordered touches of one place, at least one of them a write, are a fault.
#pragma once

#include "engine/decide/simulate/Execution.h"

namespace warplint {

/// Nothing if they are. `first` comes no later in its block than `second` does in its own.
std::optional<Reason> doubtAbout(const Execution &execution, const Touch &first,
                                 const Touch &second);

/// False if they need different data.
bool canBothHappen(const Execution &execution, const Touch &first, const Touch &second);

/// Two lanes of a warp, of which a test of the rank in a coalesced group may let only one through.
bool mayHaveOneLeader(const Touch &first, const Touch &second);

/// One is a plain read, whose value decides whether the other, an atomic, is made on that place.
bool decidesAtomic(const Touch &first, const Touch &second);

/// Whether an event's condition tests the value that `read` gave.
bool dependsOn(const Event &event, const Access &read);

} // namespace warplint
