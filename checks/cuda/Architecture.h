// Limits of NVIDIA GPUs, from the programming guide's table of compute capabilities.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warplint {

inline constexpr int64_t warpSize = 32;
inline constexpr int64_t maxThreadsPerBlock = 1024;
inline constexpr std::array<int64_t, 3> maxBlockExtent{1024, 1024, 64};
inline constexpr std::array<int64_t, 3> maxGridExtent{2'147'483'647, 65'535, 65'535};
inline constexpr int64_t defaultSharedLimit = int64_t{48} * 1024;
inline constexpr std::array<std::string_view, 3> axisNames{"x", "y", "z"};

struct Architecture {
  /// 90 for sm_90.
  int number = 80;
  /// "a" or "f", for features of one architecture or family.
  std::string suffix;

  /// Reads `sm_90`, `sm_90a` or `compute_90`.
  static std::optional<Architecture> parse(std::string_view name);
  std::string name() const { return "sm_" + std::to_string(number) + suffix; }
  auto operator<=>(const Architecture &) const = default;

  /// The value of a field of cudaDeviceProp, if every GPU of this architecture agrees on it.
  std::optional<int64_t> property(std::string_view field) const;
};

/// The field of cudaDeviceProp that a cudaDeviceAttr value asks for, or an empty string.
std::string_view propertyOfAttribute(int64_t attribute);

} // namespace warplint
