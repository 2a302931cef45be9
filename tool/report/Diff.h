// Which lines of a text have changed.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/raw_ostream.h>

namespace warplint {

/// Old lines that new ones replace. Indices count from 0, and ends are exclusive.
struct Hunk {
  size_t oldBegin = 0;
  size_t oldEnd = 0;
  size_t newBegin = 0;
  size_t newEnd = 0;
};

std::vector<Hunk> diffLines(llvm::ArrayRef<llvm::StringRef> before,
                            llvm::ArrayRef<llvm::StringRef> after);

/// As `git apply` and `patch -p1` read it; on a terminal, made safe to show.
void printUnifiedDiff(llvm::raw_ostream &out, llvm::StringRef path, llvm::StringRef before,
                      llvm::StringRef after);

} // namespace warplint
