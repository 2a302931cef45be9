// Reads what ptxas, compute-sanitizer and ncu print.
#pragma once

#include "finding/Replay.h"
#include <optional>
#include <string_view>

namespace warplint::probe {

struct CompiledKernel {
  std::string symbol;
  int64_t registers = 0;
  /// With those of the functions that it calls.
  int64_t stackBytes = 0;
  int64_t spillStores = 0;
  int64_t spillLoads = 0;
};
/// From `ptxas -v`.
std::vector<CompiledKernel> parsePtxas(std::string_view output);

struct SourceLine {
  std::string file;
  int64_t line = 0;
};

struct SanitizerReport {
  Symptom symptom = Symptom::None;
  /// Such as "Invalid __global__ write of size 4 bytes".
  std::string heading;
  /// The faulting lines, with those that they are inlined into or called from.
  std::vector<SourceLine> lines;
  /// For global memory, the size of the nearest allocation and the distance to it.
  int64_t allocationBytes = -1;
  int64_t distance = 0;
};
std::vector<SanitizerReport> parseSanitizer(std::string_view output);

struct LineCounters {
  SourceLine place;
  double sharedWavefronts = 0;
  double idealWavefronts = 0;
  double sectors = 0;
  double idealSectors = 0;
};
/// From the source page as CSV.
std::vector<LineCounters> parseProfile(std::string_view output);

std::vector<std::string> linesOf(std::string_view text);

} // namespace warplint::probe
