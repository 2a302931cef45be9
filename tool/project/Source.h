// Reads a source file however it was saved.
#pragma once

#include <llvm/Support/Error.h>

#include <string>

namespace warplint {

/// Well above generated tables and amalgamations.
inline constexpr uint64_t largestSourceBytes = uint64_t{32} << 20;

/// The text as UTF-8 with no byte order mark, from UTF-8, UTF-16, UTF-32, GBK or Latin-1. Fails,
/// with the cause, for what is too large or is not text.
llvm::Expected<std::string> decodeSource(llvm::StringRef bytes);
llvm::Expected<std::string> readSource(const std::string &path);

} // namespace warplint
