// What a child process is asked to do on the GPU, and what it answers. A fault or a hang there
// costs one job.
#pragma once

#include "finding/Replay.h"

#include <filesystem>
#include <map>

namespace warplint::probe {

using Extent = std::array<int64_t, 3>;

/// What the buffers are filled with, where their ReplayBuffer::filling allows it.
enum class Data : uint8_t { Small, Zeros, Wide };
inline constexpr std::array everyData{Data::Small, Data::Zeros, Data::Wide};

/// Schedules that a GPU is free to choose. All but the first need a kernel that reads the settings.
enum class Order : uint8_t {
  Together,
  BlocksUp,
  BlocksDown,
  WarpsUp,
  WarpsDown,
  ThreadsUp,
  ThreadsDown
};

/// The variables through which the probe talks to a kernel that it has edited.
inline constexpr const char *settingsName = "warplint_settings";
inline constexpr const char *talliesName = "warplint_tallies";
struct KernelSettings {
  /// What is added to `threadIdx` and `blockIdx`, and what `blockDim` and `gridDim` give.
  std::array<uint32_t, 3> firstThread, firstBlock, block, grid;
  /// A warp waits for its number times the step, plus the base, in cycles.
  int32_t delayStep, delayBase;
  uint32_t poison;
};
using Tallies = std::array<uint64_t, 4>;

/// One launch, with buffers and variables as they are at the start.
struct Pass {
  std::string cubin;
  std::string symbol;
  /// With no blocks, nothing is launched.
  Extent grid{};
  Extent block{};
  Data data = Data::Small;
  Order order = Order::Together;
  uint8_t poison = 0;
  /// The accused buffer is filled with the poison too.
  bool poisonsAccused = false;
  bool isTimed = false;
};

struct PassResult {
  /// The names of the driver's errors, for the launch and for the wait.
  std::string rejection;
  std::string fault;
  Tallies tallies{};
  /// For each buffer and then each of Job::variables, a file with its bytes; of a large buffer,
  /// those at its two ends. Equal bytes share a file.
  std::vector<std::string> outputs;
  double microseconds = 0;
  int64_t residentBlocks = 0;

  std::string error() const { return rejection + fault; }
};

/// A request's 32 byte addresses, negative for an inactive lane.
struct Pattern {
  std::vector<int64_t> lanes;
  int64_t width = 0;
  bool isLoad = true;
};

struct Job {
  enum Task : uint8_t { DescribeCard, ReferenceTable, TimePattern, Launch };
  /// What lies around the buffers of a known size.
  enum Room : uint8_t {
    Exact,
    AroundOthers, ///< Unused bytes, around all but the accused one.
    AroundAll,
    PageAfter, ///< As AroundOthers, with an unmapped page beside the accused one.
    PageBefore,
  };
  Task task = Launch;
  Replay replay;
  /// They end with the first that fails.
  std::vector<Pass> passes;
  Room room = Exact;
  bool keepsOutputs = false;
  std::vector<std::string> variables;

  /// The reference kernels, and for TimePattern the request as written and as padded.
  std::string reference;
  std::vector<Pattern> patterns;
};

struct JobResult {
  std::string obstacle;
  std::string card;
  std::map<std::string, double> numbers;
  std::vector<PassResult> passes;
  /// For ReferenceTable, the error of too large a block.
  std::string rejection;
};

/// The files of a job, in a folder of its own beside those of other jobs.
struct JobFiles {
  std::filesystem::path folder;

  void write(const Job &job) const;
  Job readJob() const;
  void write(const JobResult &result) const;
  bool hasResult() const { return exists(folder / "result"); }
  JobResult readResult() const;
  /// Jobs that measure time, or need much memory, lock this for themselves; others share it.
  std::filesystem::path turn() const { return folder.parent_path() / "turn"; }
  /// Exists while the child waits for that lock.
  std::filesystem::path waiting() const { return folder / "waiting"; }
};

} // namespace warplint::probe
