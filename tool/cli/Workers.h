// Runs tasks in parallel, each in a process of its own, so that a crash, a hang or a memory blow-up
// costs that task alone.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <chrono>
#include <string>
#include <vector>

namespace warplint {

struct WorkerLimits {
  unsigned processes = 1;
  std::chrono::seconds time{120};
  uint64_t memoryMiB = 4096;
};

struct WorkerResult {
  std::string output;
  /// Why the task did not finish; empty if it did.
  std::string failure;
};

/// Ends the calling worker at once. The reason becomes its task's failure.
[[noreturn]] void abandonTask(const std::string &reason);

/// Gives the results in the order of the tasks. Workers die with their parent.
std::vector<WorkerResult> runInWorkers(size_t tasks, const WorkerLimits &limits,
                                       llvm::function_ref<std::string(size_t)> task);

} // namespace warplint
