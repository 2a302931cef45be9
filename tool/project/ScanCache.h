// Every run scans the whole project, which would be most of the time that one edited file takes.
#pragma once

#include "project/Scan.h"
#include "project/Sketch.h"

#include <llvm/ADT/DenseMap.h>

#include <deque>
#include <filesystem>
#include <functional>

namespace warplint {

/// Where a project's scans are kept between runs, by its root. Unset if there is no cache.
struct ScanShelf {
  struct Bytes {
    llvm::StringRef view;
    std::shared_ptr<const void> owner;
  };
  std::function<Bytes(const std::filesystem::path &)> load;
  std::function<void(const std::filesystem::path &, llvm::StringRef)> save;
};

class ScanCache {
public:
  ScanCache(const ScanShelf &shelf, const std::filesystem::path &root);

  FileScan scanOf(const std::filesystem::path &file);
  const Sketch &sketchOf(const std::filesystem::path &file);
  /// Keeps the scans that were asked for, once enough is new to pay for the writing.
  void save() const;

private:
  struct Entry {
    uint64_t stamp = 0;
    /// A hash of the file's bytes.
    uint64_t contents = 0;
    /// Both packed.
    llvm::StringRef scan;
    llvm::StringRef sketch;
  };

  const Entry &entryOf(const std::filesystem::path &file);
  template <typename Facts> llvm::StringRef pack(Facts facts);

  const ScanShelf &shelf;
  std::filesystem::path root;
  ScanShelf::Bytes loaded;
  /// Each by its stamp, and by its contents.
  llvm::DenseMap<uint64_t, Entry> known;
  /// By path. A new one's bytes lie in `made`.
  llvm::StringMap<Entry> asked;
  llvm::StringMap<Sketch> sketches;
  std::deque<std::string> made;
  size_t bytesScanned = 0;
};

} // namespace warplint
