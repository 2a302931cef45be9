// What a file defines and which names each definition uses, read off its tokens at a tiny part of
// the cost of a parse. It errs towards too many names.
#pragma once

#include "project/Files.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace warplint {

/// The hash of an identifier.
using Name = uint64_t;

/// A function, a variable, an alias or a macro; or a class, with its fields and those methods that
/// are called without being named.
struct Definition {
  /// A member goes by its class's name too, as the class's users may need it without naming it.
  llvm::SmallVector<Name, 2> names;
  /// The class or namespace that it is a member of, if it says so.
  Name scope = 0;
  std::vector<Name> mentions;
  /// The words in a function's head, among which are its parameters' types.
  std::vector<Name> signature;
  /// For a macro, the functions and templates that its body may define.
  std::vector<Name> spelled;
  size_t tokens = 0;
  /// Other files may link to it.
  bool isShared = false;
  bool isClass = false;
  bool usesCuda = false;
  /// It calls one of CUDA's functions that free memory.
  bool frees = false;
  bool hasOneParameter = false;

  /// Whether the name is only that of its class, and calls go by another.
  bool isScope(Name name) const { return name == scope && names.size() > 1; }
};

struct FileScan {
  std::vector<std::string> includes;
  std::vector<Definition> definitions;
  /// The names that it introduces to whoever includes it.
  std::vector<Name> declared;
  /// Nothing if it has no text.
  std::optional<CudaUse> use;
  bool definesMain = false;
  /// It defines or launches a kernel, whichever compiler reads it.
  bool needsCudaCompiler = false;
};

FileScan scanSource(const std::string &text);

} // namespace warplint
