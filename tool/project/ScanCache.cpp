#include "project/ScanCache.h"

#include "project/Source.h"

#include <llvm/Support/xxhash.h>

namespace warplint {
namespace {

using llvm::StringRef;

/// Scanning this much takes about as long as writing a large project's scans.
constexpr size_t leastBytesScanned = 200'000;

/// Lists the fields once, for a Packer and for an Unpacker.
template <typename Stream, typename Scan> void transfer(Stream &stream, Scan &scan) {
  stream.each(scan.includes, [&](auto &name) { stream.list(name); });
  stream.each(scan.definitions, [&](auto &one) {
    stream.list(one.names);
    for (auto *names : {&one.mentions, &one.signature, &one.spelled})
      stream.list(*names);
    stream.plain(one.scope, one.tokens, one.isShared, one.isClass, one.usesCuda, one.frees,
                 one.hasOneParameter);
  });
  stream.list(scan.declared);
  stream.plain(scan.definesMain, scan.needsCudaCompiler);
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

} // namespace

ScanCache::ScanCache(const ScanShelf &shelf, const std::filesystem::path &root)
    : shelf(shelf), root(root), loaded(shelf.load ? shelf.load(root) : "") {
  for (Unpacker stream{loaded}; !stream.rest.empty();) {
    uint64_t hash = 0;
    stream.plain(hash);
    known[hash] = stream.take(stream.count());
  }
}

FileScan ScanCache::scanOf(const std::filesystem::path &file) {
  const std::string bytes = llvm::expectedToOptional(readBytes(file)).value_or("");
  const uint64_t hash = llvm::xxh3_64bits(bytes);
  FileScan scan;
  if (const auto found = known.find(hash); found != known.end()) {
    Unpacker stream{found->second};
    transfer(stream, scan);
    asked.emplace_back(hash, found->second);
    return scan;
  }
  scan = scanSource(llvm::expectedToOptional(decodeSource(bytes)).value_or(""));
  // An editor's text is not saved yet, and is UTF-8 whatever its bytes suggest.
  if (shelf.save && unsavedBytes(file) == nullptr) {
    Packer stream;
    transfer(stream, std::as_const(scan));
    asked.emplace_back(hash, made.emplace_back(std::move(stream.bytes)));
    bytesScanned += bytes.size();
  }
  return scan;
}

void ScanCache::save() const {
  if (bytesScanned < leastBytesScanned)
    return;
  Packer stream;
  for (const auto &[hash, scan] : asked) {
    stream.plain(hash);
    stream.list(scan);
  }
  shelf.save(root, stream.bytes);
}

} // namespace warplint
