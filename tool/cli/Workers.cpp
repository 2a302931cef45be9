#include "cli/Workers.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace warplint {
namespace {

using Clock = std::chrono::steady_clock;

/// Clang and the evaluator both recurse as deep as the code nests.
constexpr unsigned stackBytes = 256U << 20;
constexpr int outOfMemory = 3;
constexpr int abandoned = 4;

/// In a worker, where its result goes.
int resultPipe = -1;

struct Worker {
  size_t task = 0;
  pid_t process = 0;
  int pipe = -1;
  Clock::time_point deadline;
  bool hasTimedOut = false;
};

void limit(int resource, rlim_t most) {
  const rlimit both{most, most};
  setrlimit(resource, &both);
}

[[noreturn]] void work(int pipe, pid_t parent, const WorkerLimits &limits,
                       llvm::function_ref<std::string()> task) {
  resultPipe = pipe;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(1);
  limit(RLIMIT_CORE, 0);
  limit(RLIMIT_DATA, (limits.memoryMiB << 20) + stackBytes);
  mallopt(M_ARENA_MAX, 1);
  std::set_new_handler([] { _exit(outOfMemory); });
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { _exit(outOfMemory); });
  llvm::thread(std::optional(stackBytes), [&] {
    llvm::raw_fd_ostream(pipe, true) << task();
    _exit(0);
  }).join();
  _exit(1);
}

std::string failureOf(const Worker &worker, int status, const WorkerLimits &limits) {
  if (worker.hasTimedOut)
    return llvm::formatv("it took longer than the limit of {0} seconds", limits.time.count());
  if (WIFSIGNALED(status))
    return llvm::formatv("the analysis crashed ({0})", strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) == outOfMemory)
    return llvm::formatv("it needed more than the limit of {0} MiB of memory", limits.memoryMiB);
  return WEXITSTATUS(status) == 0 ? "" : "the analysis stopped unexpectedly";
}

class Pool {
public:
  Pool(size_t tasks, const WorkerLimits &limits) : results(tasks), limits(limits) {}

  std::vector<WorkerResult> results;
  std::vector<Worker> running;

  void start(size_t index, llvm::function_ref<std::string(size_t)> task) {
    std::array ends{-1, -1};
    const pid_t parent = getpid();
    const pid_t process = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (process == 0)
      work(ends[1], parent, limits, [&] { return task(index); });
    if (process < 0) {
      results[index].failure =
          std::string("no worker process could be started: ") + strerror(errno);
      close(ends[0]);
    } else {
      running.push_back({index, process, ends[0], Clock::now() + limits.time});
    }
    close(ends[1]);
  }

  void waitForOutput() {
    constexpr int pollMilliseconds = 200;
    std::vector<pollfd> pipes;
    pipes.reserve(running.size());
    for (const Worker &worker : running)
      pipes.push_back({worker.pipe, POLLIN, 0});
    poll(pipes.data(), pipes.size(), pollMilliseconds);
    for (size_t index = running.size(); index-- > 0;) {
      Worker &worker = running[index];
      if (pipes[index].revents != 0 && !readFrom(worker)) {
        finish(worker);
        running.erase(running.begin() + static_cast<ptrdiff_t>(index));
      } else if (Clock::now() > worker.deadline) {
        worker.hasTimedOut = true;
        kill(worker.process, SIGKILL);
      }
    }
  }

private:
  bool readFrom(const Worker &worker) {
    std::array<char, 65536> buffer{};
    const ssize_t count = read(worker.pipe, buffer.data(), buffer.size());
    if (count > 0)
      results[worker.task].output.append(buffer.data(), count);
    return count > 0 || (count < 0 && errno == EINTR);
  }

  void finish(const Worker &worker) {
    close(worker.pipe);
    int status = 0;
    waitpid(worker.process, &status, 0);
    WorkerResult &result = results[worker.task];
    const bool gaveReason = WIFEXITED(status) && WEXITSTATUS(status) == abandoned;
    result.failure =
        gaveReason ? std::exchange(result.output, {}) : failureOf(worker, status, limits);
  }

  const WorkerLimits &limits;
};

} // namespace

void abandonTask(const std::string &reason) {
  llvm::raw_fd_ostream(resultPipe, true) << reason;
  _exit(abandoned);
}

std::vector<WorkerResult> runInWorkers(size_t tasks, const WorkerLimits &limits,
                                       llvm::function_ref<std::string(size_t)> task) {
  Pool pool(tasks, limits);
  for (size_t next = 0; next < tasks || !pool.running.empty();) {
    if (next < tasks && pool.running.size() < limits.processes)
      pool.start(next++, task);
    else
      pool.waitForOutput();
  }
  return std::move(pool.results);
}

} // namespace warplint
