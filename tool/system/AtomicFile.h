// Replaces a file so that a reader, or a crash, sees either all of the old or all of the new.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <filesystem>

namespace warplint {

enum class Durability : uint8_t { Cached, OnDisk };

/// Writes the parts one after another. Keeps the file's permissions and owner, and follows links.
std::error_code replaceFile(const std::filesystem::path &path,
                            llvm::ArrayRef<llvm::StringRef> parts,
                            Durability durability = Durability::OnDisk);

} // namespace warplint
