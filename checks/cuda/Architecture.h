// Limits of NVIDIA GPUs, from the programming guide's table of compute capabilities.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplint {

inline constexpr int64_t warpSize = 32;
inline constexpr int64_t maxThreadsPerBlock = 1024;
inline constexpr std::array<int64_t, 3> maxBlockExtent{1024, 1024, 64};
inline constexpr std::array<int64_t, 3> maxGridExtent{2'147'483'647, 65'535, 65'535};
inline constexpr int64_t maxBlocksPerCluster = 16;
/// More need an opt-in.
inline constexpr int64_t portableBlocksPerCluster = 8;
inline constexpr int64_t namedBarriers = 16;
inline constexpr int64_t warpgroupSize = 128;
/// In bytes, for one `cp.async`.
inline constexpr int64_t widestCopy = 16;
inline constexpr int64_t defaultSharedLimit = int64_t{48} * 1024;
inline constexpr std::array<std::string_view, 3> axisNames{"x", "y", "z"};

/// What device code is compiled for, and what a build makes of it.
struct Architecture {
  /// 90 for sm_90.
  int number = 80;
  /// "a" or "f", for features of one architecture or family.
  std::string suffix;
  /// The GPUs that the build runs on, by number and in order. If none, this architecture alone.
  std::vector<int> gpus;
  /// The numbers of all that the file is compiled for, in order. If none, this one alone.
  std::vector<int> compiledFor;
  /// It is assembled for an `a` target, whatever its own suffix.
  bool hasSpecificCode = false;

  /// Reads `sm_90`, `sm_90a` or `compute_90`.
  static std::optional<Architecture> parse(std::string_view name);
  std::string name() const { return "sm_" + std::to_string(number) + suffix; }
  /// Differs whenever a member does.
  std::string fingerprint() const;
  auto operator<=>(const Architecture &) const = default;

  enum class Code : uint8_t { Machine, Ptx };
  /// The GPUs that can run such code for this architecture.
  std::vector<int> gpusThatRun(Code code) const;
  static std::vector<int> allGpus();

  /// The value of a field of cudaDeviceProp, if all the GPUs agree on it.
  std::optional<int64_t> property(std::string_view field) const;
  /// The most shared memory that one of the GPUs grants a block after an opt-in.
  int64_t optInSharedLimit() const;
  /// The most that a kernel's static arrays may take.
  int64_t staticSharedLimit() const;
};

/// The field of cudaDeviceProp that a cudaDeviceAttr value asks for, or an empty string.
std::string_view propertyOfAttribute(int64_t attribute);

} // namespace warplint
