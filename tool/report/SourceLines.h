// The lines of source files, as findings count them.
#pragma once

#include "finding/Finding.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace warplint {

/// At `\n`, `\r\n` and `\r`, without them.
std::vector<llvm::StringRef> splitLines(llvm::StringRef text);

enum class CodeUnit : uint8_t { Utf8, Utf16, Utf32 };
/// How many units a UTF-8 text takes.
size_t lengthIn(CodeUnit unit, llvm::StringRef text);

/// Text made safe to show, and how many columns it takes: control and invisible characters and
/// bytes that are not UTF-8 become U+FFFD.
struct Shown {
  std::string text;
  size_t columns = 0;
};
Shown show(llvm::StringRef bytes);

class SourceLines {
public:
  /// None for a file that cannot be read.
  llvm::ArrayRef<llvm::StringRef> of(const std::string &file);
  /// Empty if there is no such line.
  llvm::StringRef at(const std::string &file, unsigned line);
  /// A column that counts bytes, in other units; both count from 1.
  unsigned columnIn(CodeUnit unit, const std::string &file, unsigned line, unsigned column);

private:
  std::map<std::string, std::pair<std::string, std::vector<llvm::StringRef>>> files;
};

} // namespace warplint
