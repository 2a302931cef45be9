// Runs programs with no shell, under limits, and keeps their files in a folder that goes away.
#pragma once

#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace warplint::probe {

/// Why a step could not be taken. It ends that step alone.
struct Obstacle : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Limits {
  std::chrono::seconds time{60};
  uint64_t memoryMiB = 16384;
};

struct Outcome {
  /// Standard output and standard error, together.
  std::string output;
  /// Empty if it exited with zero.
  std::string failure;
  bool hasTimedOut = false;
};

/// Whatever the program starts is ended with it.
Outcome run(const std::vector<std::string> &command, const Limits &limits);
/// Looks on PATH and in the toolkit's usual places. Empty if it is not there.
std::string findTool(const std::string &name);

/// Removed with all that is in it, also when a signal ends the program.
class Scratch {
public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;

  std::filesystem::path newFile(const std::string &suffix) {
    return folder / (std::to_string(++files) + suffix);
  }
  std::filesystem::path write(const std::string &suffix, std::string_view contents);

private:
  std::filesystem::path folder;
  unsigned files = 0;
};

/// Thrown by run() once a signal has asked the program to end.
struct Interrupted {
  int signal = 0;
};

} // namespace warplint::probe
