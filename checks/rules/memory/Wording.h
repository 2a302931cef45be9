// What several of the memory checks say alike.
#pragma once

#include "rules/Check.h"

namespace warplint {

/// For the allocations in the spaces that are wanted, in every walk or in one.
void reportLeaks(const Trace &trace, Reporter &reporter, bool (*isWanted)(Space));
void reportLeaks(const Trace &trace, Reporter &reporter, const Walk &walk, bool (*isWanted)(Space));
/// Notes where the object was made and released.
void noteLifetime(const Trace &trace, Diagnostic &finding, const Release &release);

} // namespace warplint
