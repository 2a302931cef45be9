#include "system/Workers.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <map>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace warplint {
namespace {

/// Clang and the evaluator both recurse as deep as the code nests.
constexpr unsigned stackBytes = 256U << 20;
constexpr int outOfMemory = 3;
constexpr int abandoned = 4;

/// In a worker, where its result goes.
int resultPipe = -1;

void limit(int resource, rlim_t most) {
  const rlimit both{most, most};
  setrlimit(resource, &both);
}

[[noreturn]] void perform(llvm::function_ref<std::string()> task) {
  try {
    const std::string output = task();
    llvm::raw_fd_ostream(resultPipe, true) << output;
  } catch (const std::exception &error) {
    abandonTask(error.what());
  }
  _exit(0);
}

[[noreturn]] void work(int pipe, pid_t parent, const WorkerLimits &limits,
                       llvm::function_ref<std::string()> task) {
  const bool isNested = std::exchange(resultPipe, pipe) != -1;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(1);
  if (isNested)
    perform(task);
  limit(RLIMIT_CORE, 0);
  // AddressSanitizer reserves terabytes.
  if (!LLVM_ADDRESS_SANITIZER_BUILD)
    limit(RLIMIT_DATA, (limits.memoryMiB << 20) + stackBytes);
  // A write past a file size limit must fail, as one to a full disk does.
  signal(SIGXFSZ, SIG_IGN);
  mallopt(M_ARENA_MAX, 1);
  std::set_new_handler([] { _exit(outOfMemory); });
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { _exit(outOfMemory); });
  llvm::thread(std::optional(stackBytes), [&] { perform(task); }).join();
  _exit(1);
}

} // namespace

Worker::Worker(const WorkerLimits &limits, llvm::function_ref<std::string()> task)
    : limits(limits) {
  std::array ends{-1, -1};
  const pid_t parent = getpid();
  process = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (process == 0)
    work(ends[1], parent, limits, task);
  if (process < 0)
    result.failure = std::string("no worker process could be started: ") + strerror(errno);
  close(ends[1]);
  pipe = ends[0];
  fcntl(pipe, F_SETFL, O_NONBLOCK);
}

Worker::~Worker() {
  if (process > 0) {
    kill(process, SIGKILL);
    waitpid(process, nullptr, 0);
  }
  close(pipe);
}

std::string Worker::failureOf(int status) const {
  if (hasTimedOut)
    return llvm::formatv("it took longer than the limit of {0} seconds", limits.time.count());
  if (WIFSIGNALED(status))
    return llvm::formatv("the analysis crashed ({0})", strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) == outOfMemory)
    return llvm::formatv("it needed more than the limit of {0} MiB of memory", limits.memoryMiB);
  return WEXITSTATUS(status) == 0 ? "" : "the analysis stopped unexpectedly";
}

std::optional<WorkerResult> Worker::advance() {
  if (process < 0)
    return result;
  std::array<char, 65536> buffer{};
  ssize_t count = 0;
  while ((count = read(pipe, buffer.data(), buffer.size())) > 0)
    result.output.append(buffer.data(), count);
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
    hasTimedOut = age() > limits.time;
    if (hasTimedOut)
      kill(process, SIGKILL);
    return std::nullopt;
  }
  int status = 0;
  waitpid(std::exchange(process, -1), &status, 0);
  const bool gaveReason = WIFEXITED(status) && WEXITSTATUS(status) == abandoned;
  result.failure = gaveReason ? std::exchange(result.output, {}) : failureOf(status);
  result.hasCrashed = WIFSIGNALED(status) && !hasTimedOut;
  return std::move(result);
}

void abandonTask(const std::string &reason) {
  llvm::raw_fd_ostream(resultPipe, true) << reason;
  _exit(abandoned);
}

void runInWorkers(size_t tasks, const WorkerLimits &limits,
                  llvm::function_ref<std::string(size_t)> task,
                  llvm::function_ref<void(size_t, WorkerResult)> done) {
  constexpr int pollMilliseconds = 200;
  std::map<size_t, Worker> running;
  for (size_t next = 0; next < tasks || !running.empty();) {
    for (; next < tasks && running.size() < limits.processes; ++next)
      running.try_emplace(next, limits, [&] { return task(next); });
    std::vector<pollfd> pipes;
    pipes.reserve(running.size());
    for (const auto &[index, worker] : running)
      pipes.push_back({worker.descriptor(), POLLIN, 0});
    poll(pipes.data(), pipes.size(), pollMilliseconds);
    for (auto entry = running.begin(); entry != running.end();) {
      std::optional<WorkerResult> result = entry->second.advance();
      if (result)
        done(entry->first, std::move(*result));
      entry = result ? running.erase(entry) : std::next(entry);
    }
  }
}

WorkerResult runInWorker(const WorkerLimits &limits, llvm::function_ref<std::string()> task) {
  WorkerResult only;
  runInWorkers(
      1, limits, [&](size_t) { return task(); },
      [&](size_t, WorkerResult result) { only = std::move(result); });
  return only;
}

} // namespace warplint
