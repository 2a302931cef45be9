#include "engine/decide/KeptBuffers.h"
#include "engine/decide/Leaks.h"

namespace warplint {
namespace {

void checkMemoryLeak(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks)
    reportLeaks(trace, reporter, walk, isCudaMemory);
  adviseOnKeptBuffers(trace, reporter);
}

const RegisterCheck registration({"cuda-memory-leak", "memory",
                                  "CUDA memory that is not freed on some path", checkMemoryLeak});

} // namespace
} // namespace warplint
