// One device-side parse a file. It sees host bodies, every launch, and the code under
// __CUDA_ARCH__.
#pragma once

#include "project/Flags.h"
#include "project/Toolkit.h"
#include "trace/Trace.h"

namespace warplint {

struct ParseJob {
  std::string path;
  CompileFlags flags;
  std::optional<Toolkit> toolkit;
};

/// Parses for the trace's architecture and evaluates. What went wrong on the way goes to `summary`.
void parseAndEvaluate(const ParseJob &job, Trace &trace, FileSummary &summary);

} // namespace warplint
