#include "rules/memory/Wording.h"

namespace warplint {
namespace {

void checkHandleLeak(const Trace &trace, Reporter &reporter) {
  reportLeaks(trace, reporter, isHandle);
}

const RegisterCheck
    registration({"cuda-handle-leak", "memory",
                  "A stream, event, graph or library handle that is not destroyed on some path",
                  checkHandleLeak});

} // namespace
} // namespace warplint
