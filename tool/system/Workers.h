// Runs tasks in parallel, each in a process of its own, so that a crash, a hang or a memory blow-up
// costs that task alone.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <chrono>
#include <optional>
#include <string>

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
  bool hasCrashed = false;
};

/// One task. Its process dies with this object, and with the parent.
class Worker {
public:
  Worker(const WorkerLimits &limits, llvm::function_ref<std::string()> task);
  ~Worker();
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;

  /// Readable when there is something for advance() to do.
  int descriptor() const { return pipe; }
  std::chrono::steady_clock::duration age() const {
    return std::chrono::steady_clock::now() - start;
  }
  /// Takes in output and watches the time. Gives the result once the task has ended.
  std::optional<WorkerResult> advance();

private:
  std::string failureOf(int status) const;

  WorkerLimits limits;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  int process = -1;
  int pipe = -1;
  bool hasTimedOut = false;
  WorkerResult result;
};

/// Ends the calling worker at once. The reason becomes its task's failure.
[[noreturn]] void abandonTask(const std::string &reason);

/// Starts the tasks in order, and calls `done` for each as it ends.
void runInWorkers(size_t tasks, const WorkerLimits &limits,
                  llvm::function_ref<std::string(size_t)> task,
                  llvm::function_ref<void(size_t, WorkerResult)> done);
WorkerResult runInWorker(const WorkerLimits &limits, llvm::function_ref<std::string()> task);

} // namespace warplint
