#include "rules/memory/Wording.h"

namespace warplint {
namespace {

void checkMemoryLeak(const Trace &trace, Reporter &reporter) {
  reportLeaks(trace, reporter, isCudaMemory);
}

const RegisterCheck registration({"cuda-memory-leak", "memory",
                                  "CUDA memory that is not freed on some path", checkMemoryLeak});

} // namespace
} // namespace warplint
