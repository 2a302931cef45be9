// Every run scans the whole project, which would be most of the time that one edited file takes.
#pragma once

#include "project/Scan.h"

#include <llvm/ADT/DenseMap.h>

#include <deque>
#include <filesystem>
#include <functional>

namespace warplint {

/// Where a project's scans are kept between runs, by its root. Unset if there is no cache.
struct ScanShelf {
  std::function<std::string(const std::filesystem::path &)> load;
  std::function<void(const std::filesystem::path &, llvm::StringRef)> save;
};

class ScanCache {
public:
  ScanCache(const ScanShelf &shelf, const std::filesystem::path &root);

  FileScan scanOf(const std::filesystem::path &file);
  /// Keeps the scans that were asked for, once enough is new to pay for the writing.
  void save() const;

private:
  const ScanShelf &shelf;
  std::filesystem::path root;
  std::string loaded;
  /// Packed, by a hash of the file's bytes.
  llvm::DenseMap<uint64_t, llvm::StringRef> known;
  /// Those that were asked for. A new one lies in `made`.
  std::vector<std::pair<uint64_t, llvm::StringRef>> asked;
  std::deque<std::string> made;
  size_t bytesScanned = 0;
};

} // namespace warplint
