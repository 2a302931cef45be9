#include "project/ScanCache.h"

#include "project/Source.h"
#include "system/Stamp.h"

#include <llvm/Support/xxhash.h>

#include <sys/stat.h>

namespace warplint {
namespace {

using llvm::StringRef;

/// Scanning this much takes about as long as writing a large project's scans.
constexpr size_t leastBytesScanned = 200'000;
constexpr size_t bytesLikeOneRead = 1'000;
/// A fresh file's stamp proves nothing.
constexpr uint64_t noStamp = 0;

/// These list the fields once, for a Packer and for an Unpacker.
template <typename Stream> void transfer(Stream &stream, FileScan &scan) {
  stream.each(scan.includes, [&](auto &name) { stream.list(name); });
  stream.each(scan.definitions, [&](auto &one) {
    stream.list(one.names);
    for (auto *names : {&one.mentions, &one.signature, &one.spelled})
      stream.list(*names);
    stream.plain(one.scope, one.tokens, one.isShared, one.isClass, one.usesCuda, one.frees,
                 one.hasOneParameter);
  });
  stream.list(scan.declared);
  stream.plain(scan.use, scan.definesMain, scan.needsCudaCompiler);
}

template <typename Stream> void transfer(Stream &stream, Sketch &sketch) {
  const auto transferTest = [&](auto &test) {
    stream.list(test.name);
    stream.plain(test.isNegated, test.asksForValue);
  };
  for (std::vector<Sketch::Item> *items : {&sketch.includes, &sketch.definitions, &sketch.cudaCode})
    stream.each(*items, [&](auto &item) {
      stream.list(item.name);
      stream.each(item.guards, [&](auto &guard) { stream.each(guard, transferTest); });
    });
}

struct Packer {
  std::string bytes;

  template <typename... Values> void plain(const Values &...values) {
    (bytes.append(reinterpret_cast<const char *>(&values), sizeof values), ...);
  }
  template <typename List> void list(const List &items) {
    plain(static_cast<uint32_t>(items.size()));
    bytes.append(reinterpret_cast<const char *>(items.data()), items.size() * sizeof items[0]);
  }
  template <typename List, typename Visit> void each(const List &items, Visit visit) {
    plain(static_cast<uint32_t>(items.size()));
    llvm::for_each(items, visit);
  }
};

/// The store's checksum vouches for the bytes.
struct Unpacker {
  StringRef rest;

  StringRef take(size_t size) {
    return std::exchange(rest, rest.drop_front(size)).take_front(size);
  }
  template <typename... Values> void plain(Values &...values) {
    (llvm::copy(take(sizeof values), reinterpret_cast<char *>(&values)), ...);
  }
  uint32_t count() {
    uint32_t value = 0;
    plain(value);
    return value;
  }
  template <typename List> void list(List &items) {
    items.resize(count());
    llvm::copy(take(items.size() * sizeof items[0]), reinterpret_cast<char *>(items.data()));
  }
  template <typename List, typename Visit> void each(List &items, Visit visit) {
    items.resize(count());
    llvm::for_each(items, visit);
  }
};

/// An editor's text is not saved yet, and is UTF-8 whatever its bytes suggest.
bool isKept(const ScanShelf &shelf, const std::filesystem::path &file) {
  return shelf.save && unsavedBytes(file) == nullptr;
}

std::string textOf(const std::filesystem::path &file) {
  return llvm::expectedToOptional(readSource(file)).value_or("");
}

} // namespace

ScanCache::ScanCache(const ScanShelf &shelf, const std::filesystem::path &root)
    : shelf(shelf), root(root), loaded(shelf.load ? shelf.load(root) : ScanShelf::Bytes()) {
  for (Unpacker stream{loaded.view}; !stream.rest.empty();) {
    Entry entry;
    stream.plain(entry.stamp, entry.contents);
    entry.scan = stream.take(stream.count());
    entry.sketch = stream.take(stream.count());
    for (const uint64_t key : {entry.stamp, entry.contents})
      known[key] = entry;
  }
  known.erase(noStamp);
}

template <typename Facts> StringRef ScanCache::pack(Facts facts) {
  Packer stream;
  transfer(stream, facts);
  return made.emplace_back(std::move(stream.bytes));
}

const ScanCache::Entry &ScanCache::entryOf(const std::filesystem::path &file) {
  const auto [place, isNew] = asked.try_emplace(file.native());
  Entry &entry = place->second;
  if (!isNew)
    return entry;
  struct stat status = {};
  const uint64_t stamp =
      stat(file.c_str(), &status) == 0 && !isFresh(status) ? stampOf(status) : noStamp;
  if (const auto found = known.find(stamp); found != known.end())
    return entry = found->second;
  const std::string bytes = llvm::expectedToOptional(readBytes(file)).value_or("");
  const uint64_t contents = llvm::xxh3_64bits(bytes);
  bytesScanned += stamp != noStamp ? bytesLikeOneRead : 0;
  if (const auto found = known.find(contents); found != known.end())
    return entry = {stamp, contents, found->second.scan, found->second.sketch};
  bytesScanned += bytes.size();
  const std::string text = llvm::expectedToOptional(decodeSource(bytes)).value_or("");
  return entry = {stamp, contents, pack(scanSource(text)), pack(Sketch(text))};
}

FileScan ScanCache::scanOf(const std::filesystem::path &file) {
  if (!isKept(shelf, file))
    return scanSource(textOf(file));
  FileScan scan;
  Unpacker stream{entryOf(file).scan};
  transfer(stream, scan);
  return scan;
}

const Sketch &ScanCache::sketchOf(const std::filesystem::path &file) {
  const auto [entry, isNew] = sketches.try_emplace(file.native(), "");
  if (isNew && isKept(shelf, file)) {
    Unpacker stream{entryOf(file).sketch};
    transfer(stream, entry->second);
  } else if (isNew) {
    entry->second = Sketch(textOf(file));
  }
  return entry->second;
}

void ScanCache::save() const {
  if (bytesScanned < leastBytesScanned)
    return;
  Packer stream;
  for (const auto &[path, entry] : asked) {
    stream.plain(entry.stamp, entry.contents);
    stream.list(entry.scan);
    stream.list(entry.sketch);
  }
  shelf.save(root, stream.bytes);
}

} // namespace warplint
