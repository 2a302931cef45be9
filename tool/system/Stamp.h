// Tells that a file is as it was without reading it.
#pragma once

#include <cstdint>
#include <sys/stat.h>

namespace warplint {

/// A hash of its size, times and inode.
uint64_t stampOf(const struct stat &status);
/// Another write could still leave the same times.
bool isFresh(const struct stat &status);

} // namespace warplint
