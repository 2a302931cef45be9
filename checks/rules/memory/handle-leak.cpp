#include "engine/decide/Leaks.h"

namespace warplint {
namespace {

void checkHandleLeak(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks)
    reportLeaks(trace, reporter, walk, isHandle);
}

const RegisterCheck
    registration({"cuda-handle-leak", "memory",
                  "A stream, event, graph or library handle that is not destroyed on some path",
                  checkHandleLeak});

} // namespace
} // namespace warplint
