#include "cache/Store.h"

#include "engine/symbolic/Solver.h"
#include "project/Charset.h"
#include "system/AtomicFile.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// LLVM's pruning removes no file without it, so a wrong --cache-dir loses nothing.
constexpr StringRef entryPrefix = "llvmcache-";
constexpr size_t alignment = sizeof(uint64_t);

/// The program's notes hold the build ID that the linker computed from its contents.
std::string buildIdentity() {
  std::string notes;
  dl_iterate_phdr(
      [](dl_phdr_info *program, size_t, void *found) {
        for (const auto &segment : llvm::ArrayRef(program->dlpi_phdr, program->dlpi_phnum))
          if (segment.p_type == PT_NOTE)
            static_cast<std::string *>(found)->append(
                std::bit_cast<const char *>(program->dlpi_addr + segment.p_vaddr), segment.p_memsz);
        return 1;
      },
      &notes);
  return notes;
}

uint64_t checksumOf(llvm::ArrayRef<StringRef> parts) {
  uint64_t sum = parts.size();
  for (const StringRef part : parts)
    sum = llvm::rotl(sum, 1) ^ llvm::xxh3_64bits(part);
  return sum;
}

/// Until the machine starts anew, it gives back what was written, so an entry need be summed only
/// once. A sound one then has this as the nanoseconds of its time, which any write replaces.
std::optional<long> sealOf(uint64_t checksum, uint64_t size) {
  static const auto boot = llvm::MemoryBuffer::getFileAsStream("/proc/sys/kernel/random/boot_id");
  if (!boot)
    return std::nullopt;
  return (llvm::xxh3_64bits((*boot)->getBuffer()) + checksum + size) % std::nano::den;
}

/// Also says that it was used, as file systems do not all record reads.
void setSeal(const fs::path &entry, std::optional<long> seal) {
  const std::array<timespec, 2> times{{{0, UTIME_NOW}, {time(nullptr) - 1, seal.value_or(0)}}};
  // Only a file's owner may choose its times.
  if (utimensat(AT_FDCWD, entry.c_str(), times.data(), 0) != 0)
    utimensat(AT_FDCWD, entry.c_str(), nullptr, 0);
}

} // namespace

Store::Store(fs::path folder, uint64_t mostBytes)
    : folder(std::move(folder)), mostBytes(mostBytes) {
  using Counts = decltype(bytesPut)::element_type;
  void *page =
      mmap(nullptr, sizeof(Counts), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED)
    throw std::bad_alloc();
  bytesPut.reset(new (page) Counts(), [](Counts *held) { munmap(held, sizeof(Counts)); });
}

std::atomic<uint64_t> &Store::bytesPutOn(Shelf shelf) const {
  return (*bytesPut)[static_cast<size_t>(shelf)];
}

fs::path Store::defaultFolder() {
  if (std::string given = llvm::sys::Process::GetEnv("WARPLINT_CACHE_DIR").value_or("");
      !given.empty())
    return given;
  llvm::SmallString<128> home;
  return llvm::sys::path::cache_directory(home) && home.starts_with("/")
             ? fs::path(home.c_str()) / "warplint"
             : fs::path();
}

llvm::Expected<Store> Store::open(const fs::path &folder, uint64_t mostBytes) {
  const Store store(fs::absolute(folder), mostBytes);
  for (const Shelf shelf : {Shelf::Results, Shelf::Preambles}) {
    const fs::path path = store.pathOf(shelf);
    std::error_code error;
    // Git is to pass over a cache that a CI system keeps inside the checkout.
    if (fs::create_directories(path, error))
      error = replaceFile(path / ".gitignore", {"*\n"}, Durability::Cached);
    if (!error)
      error = llvm::sys::fs::access(path.native(), llvm::sys::fs::AccessMode::Write);
    if (error)
      return llvm::errorCodeToError(error);
  }
  return store;
}

fs::path Store::pathOf(Shelf shelf) const {
  return folder / (shelf == Shelf::Results ? "results" : "preambles");
}

std::string Store::keyOf(llvm::ArrayRef<std::string> words) {
  static const std::string common = [] {
    std::error_code error;
    std::string all = buildIdentity() + solverVersion() + fs::current_path(error).native();
    for (const char *variable :
         {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "SOURCE_DATE_EPOCH"})
      all += '\0' + llvm::sys::Process::GetEnv(variable).value_or("");
    return all;
  }();
  const std::string text = common + '\0' + llvm::join(words, StringRef("\0", 1));
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  return llvm::utohexstr(hash.high64, true, 16) + llvm::utohexstr(hash.low64, true, 16);
}

// An entry is its checksum, the size of each part, and the parts.

std::optional<Store::Entry> Store::get(Shelf shelf, StringRef key, size_t parts) const {
  const fs::path path = pathOf(shelf) / (entryPrefix + key).str();
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const llvm::scope_exit closer([&] { close(descriptor); });
  struct stat status = {};
  if (fstat(descriptor, &status) != 0)
    return std::nullopt;
  auto file = llvm::MemoryBuffer::getOpenFile(descriptor, path.native(), status.st_size, false);
  std::vector<uint64_t> head(parts + 1);
  const size_t headBytes = head.size() * sizeof(uint64_t);
  if (!file || (*file)->getBufferSize() < headBytes)
    return std::nullopt;
  std::memcpy(head.data(), (*file)->getBufferStart(), headBytes);
  Entry entry{std::move(*file), {}, head.front()};
  StringRef rest = entry.file->getBuffer().drop_front(headBytes);
  for (const uint64_t size : llvm::drop_begin(head)) {
    entry.parts.push_back(rest.take_front(size));
    rest = rest.substr(llvm::alignTo(size, alignment));
  }
  const std::optional<long> seal = sealOf(entry.checksum, status.st_size);
  if (seal != status.st_mtim.tv_nsec) {
    if (checksumOf(entry.parts) != entry.checksum)
      return std::nullopt;
    // Clang needs only a part of a preamble, so the rest need not stay in memory.
    entry.file->dontNeedIfMmap();
  }
  setSeal(path, seal);
  return entry;
}

bool Store::put(Shelf shelf, StringRef key, llvm::ArrayRef<StringRef> parts) const {
  static constexpr std::array<char, alignment> zeros{};
  std::vector<uint64_t> head{checksumOf(parts)};
  std::vector<StringRef> pieces(1);
  for (const StringRef part : parts) {
    head.push_back(part.size());
    bytesPutOn(shelf) += part.size();
    pieces.push_back(part);
    pieces.emplace_back(zeros.data(), llvm::alignTo(part.size(), alignment) - part.size());
  }
  pieces.front() = {reinterpret_cast<const char *>(head.data()), head.size() * sizeof(uint64_t)};
  const fs::path path = pathOf(shelf) / (entryPrefix + key).str();
  if (replaceFile(path, pieces, Durability::Cached))
    return false;
  const auto sizes = llvm::map_range(pieces, [](StringRef piece) { return piece.size(); });
  setSeal(path, sealOf(head.front(), llvm::sum_of(sizes)));
  return true;
}

void Store::exclusively(StringRef key, llvm::function_ref<void()> build) const {
  // One byte of one file for each key. The kernel lets go when the holder dies.
  const int file =
      ::open((pathOf(Shelf::Preambles) / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  struct flock lock{.l_type = F_WRLCK,
                    .l_whence = SEEK_SET,
                    .l_start = static_cast<off_t>(llvm::xxh3_64bits(key) >> 2),
                    .l_len = 1};
  fcntl(file, F_SETLKW, &lock);
  build();
  close(file);
}

void Store::keepCharsets() const {
  std::error_code error;
  const uint64_t key = llvm::xxh3_64bits(buildIdentity() + fs::current_path(error).native());
  keepCharsetsIn(pathOf(Shelf::Results) / (entryPrefix + "charsets-" + llvm::utohexstr(key)).str());
}

ScanShelf Store::scanShelf() const {
  const auto keyFor = [](const fs::path &root) { return keyOf({"scans", root}); };
  return {[store = *this, keyFor](const fs::path &root) {
            const std::optional<Entry> entry = store.get(Shelf::Results, keyFor(root), 1);
            return entry ? ScanShelf::Bytes{entry->parts.front(), entry->file} : ScanShelf::Bytes();
          },
          [store = *this, keyFor](const fs::path &root, StringRef scans) {
            store.put(Shelf::Results, keyFor(root), {scans});
          }};
}

void Store::trim(Shelf shelf) const {
  bytesPutOn(shelf) = 0;
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(0);
  policy.Expiration = std::chrono::days(30);
  // Each shelf has a share of its own, or one run's preambles would push out its results.
  policy.MaxSizeBytes = mostBytes / 2;
  llvm::pruneCache(pathOf(shelf).native(), policy);
}

void Store::trim() const {
  for (const Shelf shelf : {Shelf::Results, Shelf::Preambles})
    trim(shelf);
}

void Store::trimIfGrown() const {
  for (const Shelf shelf : {Shelf::Results, Shelf::Preambles})
    if (bytesPutOn(shelf) > mostBytes / 16)
      trim(shelf);
}

} // namespace warplint
