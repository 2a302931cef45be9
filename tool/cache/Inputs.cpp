#include "cache/Inputs.h"

#include "project/Source.h"
#include "system/Stamp.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>
#include <sys/stat.h>

namespace warplint {
namespace {

using llvm::StringRef;

/// A stamp stands for a file's size, times and inode. These values are no file's.
enum Special : uint8_t { NotKnown, Absent, NoFile };

struct Record {
  uint64_t stamp = NotKnown;
  uint64_t contents = NotKnown;
};

template <typename Value> StringRef bytesOf(const Value &value) {
  return {reinterpret_cast<const char *>(&value), sizeof value};
}

/// `mayChangeUnseen` says that it is fresh.
uint64_t stampAt(StringRef path, bool *mayChangeUnseen = nullptr) {
  if (const std::string *unsaved = unsavedBytes(path.str()))
    return llvm::xxh3_64bits(*unsaved);
  struct stat status = {};
  if (stat(path.str().c_str(), &status) != 0)
    return Absent;
  if (!S_ISREG(status.st_mode) && !path.ends_with("/"))
    return NoFile;
  if (mayChangeUnseen != nullptr)
    *mayChangeUnseen = isFresh(status);
  return stampOf(status);
}

uint64_t contentsOf(StringRef path, uint64_t stamp) {
  if (stamp <= NoFile)
    return stamp;
  if (const std::string *unsaved = unsavedBytes(path.str()))
    return llvm::xxh3_64bits(*unsaved);
  if (path.ends_with("/")) {
    uint64_t names = NoFile + 1;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(path.str(), error), end; !error && entry != end;
         entry.increment(error))
      names += llvm::xxh3_64bits(entry->path().native());
    return names;
  }
  const auto file = llvm::MemoryBuffer::getFile(path, false, false, true);
  return file ? llvm::xxh3_64bits((*file)->getBuffer()) : uint64_t{NoFile};
}

/// What is serialized is lists of records, each after its length.
std::string asList(StringRef records) { return (bytesOf(records.size()) + records).str(); }

template <typename Value> Value take(StringRef &bytes) {
  Value value;
  std::memcpy(&value, bytes.bytes_begin(), sizeof value);
  bytes = bytes.drop_front(sizeof value);
  return value;
}

} // namespace

void Inputs::note(StringRef path) {
  const auto [entry, isNew] = stamps.try_emplace(path);
  if (!isNew)
    return;
  bool isFresh = false;
  const uint64_t stamp = entry->second = stampAt(path, &isFresh);
  if (hashesContents)
    records +=
        (bytesOf(Record{isFresh ? uint64_t{NotKnown} : stamp, contentsOf(path, stamp)}) + path)
            .str() +
        '\0';
}

bool Inputs::areSteady() const {
  return llvm::all_of(stamps, [](const auto &entry) {
    return entry.second <= NoFile || entry.first().ends_with("/") ||
           entry.second == stampAt(entry.first());
  });
}

std::string Inputs::serialize() const { return asList(records) + adopted; }

bool Inputs::Validator::areAllUnchanged(StringRef records) {
  while (!records.empty()) {
    const auto record = take<Record>(records);
    const auto [path, rest] = records.split('\0');
    records = rest;
    auto &[stamp, contents] = known[path];
    if (stamp == NotKnown)
      stamp = stampAt(path);
    if (stamp != record.stamp && contents == NotKnown)
      contents = contentsOf(path, stamp);
    if (stamp != record.stamp && contents != record.contents)
      return false;
  }
  return true;
}

bool Inputs::Validator::areUnchanged(StringRef serialized) {
  while (!serialized.empty()) {
    const auto size = take<size_t>(serialized);
    const StringRef records =
        std::exchange(serialized, serialized.drop_front(size)).take_front(size);
    const auto [entry, isNew] = lists.try_emplace(llvm::xxh3_64bits(records));
    if (isNew)
      entry->second = areAllUnchanged(records);
    if (!entry->second)
      return false;
  }
  return true;
}

} // namespace warplint
