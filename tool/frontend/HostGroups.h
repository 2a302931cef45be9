// Declarations under `#ifndef __CUDA_ARCH__` are seen only by nvcc's host pass. Where they cannot
// change what device code means, their condition is rewritten so that the one parse sees them too.
#pragma once

#include <cstdint>
#include <string>

namespace warplint {

/// What becomes of a host group whose conditional has code for the device pass too.
enum class DeviceAlternatives : uint8_t {
  /// It stays hidden. The text then still means the same to a host compiler.
  Win,
  /// Both are parsed.
  Kept
};

/// Every byte keeps its line and column.
void revealHostGroups(std::string &text, DeviceAlternatives alternatives);

} // namespace warplint
