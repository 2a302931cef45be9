#include "Process.h"

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <poll.h>
#include <sstream>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace warplint::probe {
namespace {

namespace fs = std::filesystem;

constexpr size_t mostOutput = size_t{64} << 20;
volatile std::sig_atomic_t pendingSignal = 0;

[[noreturn]] void become(const std::vector<std::string> &command, const Limits &limits, int pipe) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
  [[maybe_unused]] const rlimit memory{limits.memoryMiB << 20, limits.memoryMiB << 20};
  // The child may be this program again, and AddressSanitizer reserves terabytes.
#ifndef __SANITIZE_ADDRESS__
  setrlimit(RLIMIT_DATA, &memory);
#endif
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(pipe, STDOUT_FILENO);
  dup2(pipe, STDERR_FILENO);
  std::vector<char *> words;
  words.reserve(command.size() + 1);
  for (const std::string &word : command)
    words.push_back(const_cast<char *>(word.c_str()));
  words.push_back(nullptr);
  execv(words[0], words.data());
  std::perror(words[0]);
  _exit(127);
}

} // namespace

Outcome run(const std::vector<std::string> &command, const Limits &limits) {
  std::array ends{-1, -1};
  const pid_t process = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (process == 0)
    become(command, limits, ends[1]);
  if (process < 0)
    throw Obstacle(std::string("no process could be started: ") + std::strerror(errno));
  setpgid(process, process);
  close(ends[1]);
  Outcome outcome;
  const auto deadline = std::chrono::steady_clock::now() + limits.time;
  pollfd pipe{ends[0], POLLIN, 0};
  siginfo_t ended{};
  while (pendingSignal == 0 && !outcome.hasTimedOut) {
    std::array<char, 65536> buffer;
    const bool isReady = poll(&pipe, 1, pipe.fd < 0 ? 2 : 100) > 0;
    const ssize_t count = isReady ? read(pipe.fd, buffer.data(), buffer.size()) : 0;
    if (count > 0 && outcome.output.size() < mostOutput)
      outcome.output.append(buffer.data(), count);
    pipe.fd = isReady && count == 0 ? -1 : pipe.fd;
    if (count <= 0 && waitid(P_PID, process, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
        ended.si_pid != 0)
      break;
    outcome.hasTimedOut = std::chrono::steady_clock::now() > deadline;
  }
  kill(-process, SIGKILL);
  close(ends[0]);
  int status = 0;
  waitpid(process, &status, 0);
  if (pendingSignal != 0)
    throw Interrupted{pendingSignal};
  if (outcome.hasTimedOut)
    outcome.failure =
        "ran longer than the limit of " + std::to_string(limits.time.count()) + " seconds";
  else if (WIFSIGNALED(status))
    outcome.failure = std::string("crashed (") + strsignal(WTERMSIG(status)) + ")";
  else if (WEXITSTATUS(status) != 0)
    outcome.failure = "exited with status " + std::to_string(WEXITSTATUS(status));
  return outcome;
}

std::string findTool(const std::string &name) {
  const auto variable = [](const char *key) {
    return std::string(std::getenv(key) != nullptr ? std::getenv(key) : "");
  };
  std::istringstream folders(variable("PATH") + ":" + variable("CUDA_HOME") +
                             "/bin:/usr/local/cuda/bin:/opt/cuda/bin");
  for (std::string folder; std::getline(folders, folder, ':');)
    if (const fs::path path = fs::path(folder) / name;
        path.is_absolute() && access(path.c_str(), X_OK) == 0)
      return path;
  return {};
}

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "warplint-probe-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw Obstacle("no temporary folder could be made: " + std::string(std::strerror(errno)));
  folder = fs::absolute(name);
  // The tools leave their own temporary files there too.
  setenv("TMPDIR", folder.c_str(), 1);
  for (const int number : {SIGINT, SIGTERM, SIGHUP})
    std::signal(number, [](int received) { pendingSignal = received; });
}

Scratch::~Scratch() {
  std::error_code error;
  fs::remove_all(folder, error);
}

fs::path Scratch::write(const std::string &suffix, std::string_view contents) {
  fs::path path = newFile(suffix);
  if (!(std::ofstream(path, std::ios::binary) << contents << std::flush))
    throw Obstacle("'" + path.string() + "' could not be written");
  return path;
}

} // namespace warplint::probe
