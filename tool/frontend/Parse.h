// One device-side parse a file. It sees host bodies, every launch, and the code under
// __CUDA_ARCH__.
#pragma once

#include "project/Project.h"
#include "trace/Trace.h"

#include <functional>

namespace warplint {

/// Gives up on the file, for a reason, and does not return: Clang cannot be stopped midway.
using Refuse = std::function<void(const std::string &reason)>;

/// Parses for the trace's architecture and evaluates. What went wrong on the way goes to `summary`.
void parseAndEvaluate(const Unit &unit, Trace &trace, FileSummary &summary, const Refuse &refuse);

} // namespace warplint
