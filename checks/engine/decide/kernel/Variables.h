// Questions about a device function's own variables: the static ones, and those from its heap.
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/trace/Trace.h"

namespace warplint {

/// Do threads write a static variable as if it were their own? The witness is a write.
Answers<const Access *> decideStaticWrites(const Trace &trace, const Walk &walk);

/// Is an allocation that may have failed used with no test? The witness is a use.
Answers<const Access *> decideHeapUses(const Trace &trace, const Walk &walk);

} // namespace warplint
