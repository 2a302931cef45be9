// The cache's files. An entry appears by a rename and carries a checksum, so parallel runs, a kill
// and a full disk leave nothing that is taken for a good one.
#pragma once

#include "project/ScanCache.h"

#include <llvm/Support/MemoryBuffer.h>

#include <atomic>
#include <filesystem>
#include <llvm/Support/Error.h>

namespace warplint {

class Store {
public:
  enum class Shelf : uint8_t { Results, Preambles };

  struct Entry {
    std::shared_ptr<llvm::MemoryBuffer> file;
    /// Each is aligned to eight bytes.
    std::vector<llvm::StringRef> parts;
    uint64_t checksum = 0;
  };

  /// Gives the cause instead if the folder cannot be written to.
  static llvm::Expected<Store> open(const std::filesystem::path &folder, uint64_t mostBytes);
  /// From WARPLINT_CACHE_DIR, or else the user's cache folder. Empty if there is no home.
  static std::filesystem::path defaultFolder();

  /// Names an entry by these words, and by all that every entry depends on: this build of the
  /// program, the solver, the current folder and the compiler's environment variables.
  static std::string keyOf(llvm::ArrayRef<std::string> words);

  /// Nothing if it is absent or damaged.
  std::optional<Entry> get(Shelf shelf, llvm::StringRef key, size_t parts) const;
  /// False if it could not be written, which only means that the entry is absent later.
  bool put(Shelf shelf, llvm::StringRef key, llvm::ArrayRef<llvm::StringRef> parts) const;
  /// Runs `build` while no other process does so for this key.
  void exclusively(llvm::StringRef key, llvm::function_ref<void()> build) const;
  /// From now on, what is detected of files' charsets is kept here.
  void keepCharsets() const;
  ScanShelf scanShelf() const;
  /// Drops the entries that were used longest ago, until the rest fits.
  void trim() const;
  /// A trim looks at every entry, so within a run it waits until a shelf has grown by a good part.
  void trimIfGrown() const;

private:
  Store(std::filesystem::path folder, uint64_t mostBytes);
  void trim(Shelf shelf) const;
  /// Since its last trim, by this process and its workers.
  std::atomic<uint64_t> &bytesPutOn(Shelf shelf) const;
  std::filesystem::path pathOf(Shelf shelf) const;

  std::filesystem::path folder;
  uint64_t mostBytes;
  std::shared_ptr<std::array<std::atomic<uint64_t>, 2>> bytesPut;
};

} // namespace warplint
