// A file's tokens as they are written, before any preprocessing.
#pragma once

#include <clang/Basic/LLVM.h>
#include <clang/Basic/TokenKinds.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace warplint {

struct Word {
  /// Keywords are raw identifiers.
  clang::tok::TokenKind kind;
  size_t offset;
  llvm::StringRef text;
  bool startsLine;

  size_t end() const { return offset + text.size(); }
};

/// The words point into the text.
std::vector<Word> wordsOf(const std::string &text);

} // namespace warplint
