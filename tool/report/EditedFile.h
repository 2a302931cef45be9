// A source file with edits in memory, which is saved in the way that it was saved before.
#pragma once

#include "finding/Finding.h"
#include "project/Source.h"

namespace warplint {

/// `insertion` with the line ends that `text` has.
std::string withLineEndsOf(llvm::StringRef text, llvm::StringRef insertion);

struct EditedFile {
  static llvm::Expected<EditedFile> open(const std::string &path);

  std::string path;
  std::string originalBytes;
  std::string originalText;
  Encoding encoding;
  std::string text;

  /// The edits must not overlap.
  void apply(std::vector<Edit> edits);
  std::string bytes() const;
  /// Where a place in `text` lies in bytes().
  size_t savedOffsetOf(unsigned line, unsigned column) const;
  /// Fails if the file is no longer the original.
  llvm::Error save() const;
};

} // namespace warplint
