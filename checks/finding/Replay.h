// What the probe needs to put a finding to the test, and what it says afterwards.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace warplint {

/// How a fault shows in the compiled kernel. It decides which tool the probe uses.
enum class Symptom : uint8_t {
  None,
  Bounds,
  Alignment,
  SharedRace,
  Barrier,
  BankConflict,
  Uncoalesced,
  LocalArray,
  PartialWarp,
  RejectedLaunch
};

/// A scalar somewhere in one of a kernel's parameters.
struct ReplayValue {
  int64_t parameter = 0;
  int64_t offset = 0;
  int64_t size = 0;
  /// Its bits; for a pointer, the byte of its buffer that it points to.
  int64_t value = 0;
  /// Negative for anything but a pointer to a buffer.
  int64_t buffer = -1;
};

/// An integer that a fault needs to find in a buffer.
struct ReplayDatum {
  int64_t buffer = 0;
  int64_t offset = 0;
  int64_t size = 0;
  int64_t value = 0;
};

struct Replay {
  Symptom symptom = Symptom::None;
  /// The linted file that the kernel is compiled in, and the kernel's mangled name.
  std::string source;
  std::string symbol;
  /// All zero if the finding has no launch.
  std::array<int64_t, 3> grid{};
  std::array<int64_t, 3> block{};
  int64_t sharedBytes = 0;
  /// The dynamic shared memory that the kernel is allowed; zero for the default.
  int64_t sharedOptIn = 0;
  std::vector<ReplayValue> values;
  /// Their sizes in bytes; negative where that is out of sight.
  std::vector<int64_t> buffers;
  /// All other bytes are zero.
  std::vector<ReplayDatum> contents;
  /// The buffer that the finding is about; negative if it is none of those.
  int64_t accused = -1;
  /// No data and no guess decides what the threads do there, so a measurement can refute it.
  bool isExact = false;
};

enum class ProbeVerdict : uint8_t { Skipped, NotReproduced, Measured, Refuted, Confirmed };

struct ProbeResult {
  ProbeVerdict verdict = ProbeVerdict::Skipped;
  std::string method;
  /// The GPU, or for the compiler's word the architecture.
  std::string card;
  /// What was seen, or why nothing was.
  std::string detail;
  std::map<std::string, double> numbers;
};

} // namespace warplint
