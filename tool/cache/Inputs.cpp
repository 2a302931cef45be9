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

/// Stops, and gives false, when `visit` does.
bool forEachRecord(StringRef records, llvm::function_ref<bool(StringRef, Record)> visit) {
  while (records.size() > sizeof(Record)) {
    Record record;
    std::memcpy(&record, records.data(), sizeof record);
    const auto [path, rest] = records.drop_front(sizeof record).split('\0');
    if (!visit(path, record))
      return false;
    records = rest;
  }
  return true;
}

} // namespace

void Inputs::note(StringRef path) {
  const auto [entry, isNew] = stamps.try_emplace(path);
  if (!isNew)
    return;
  bool isFresh = false;
  const uint64_t stamp = *(entry->second = stampAt(path, &isFresh));
  if (hashesContents)
    records +=
        (bytesOf(Record{isFresh ? uint64_t{NotKnown} : stamp, contentsOf(path, stamp)}) + path)
            .str() +
        '\0';
}

void Inputs::adopt(StringRef serialized) {
  forEachRecord(serialized, [&](StringRef path, Record record) {
    if (stamps.try_emplace(path).second)
      records += (bytesOf(record) + path).str() + '\0';
    return true;
  });
}

bool Inputs::areSteady() const {
  return llvm::all_of(stamps, [](const auto &entry) {
    return entry.second.value_or(Absent) <= NoFile || entry.first().ends_with("/") ||
           entry.second == stampAt(entry.first());
  });
}

std::string Inputs::serialize() const { return records; }

bool Inputs::Validator::areUnchanged(StringRef serialized) {
  return forEachRecord(serialized, [&](StringRef path, Record record) {
    auto &[stamp, contents] = known[path];
    if (stamp == NotKnown)
      stamp = stampAt(path);
    if (stamp == record.stamp)
      return true;
    if (contents == NotKnown)
      contents = contentsOf(path, stamp);
    return contents == record.contents;
  });
}

} // namespace warplint
