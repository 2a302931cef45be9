#include "system/Stamp.h"

#include <llvm/Support/xxhash.h>

#include <array>
#include <ctime>

namespace warplint {

uint64_t stampOf(const struct stat &status) {
  const std::array<int64_t, 6> parts{status.st_size,        static_cast<int64_t>(status.st_ino),
                                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  return llvm::xxh3_64bits(
      llvm::StringRef(reinterpret_cast<const char *>(parts.data()), sizeof parts));
}

bool isFresh(const struct stat &status) {
  constexpr time_t coarsestClock = 2;
  return status.st_ctim.tv_sec + coarsestClock >= time(nullptr);
}

} // namespace warplint
