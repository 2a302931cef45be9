// What a file defines and which names each definition uses, read off its tokens at a tiny part of
// the cost of a parse. It errs towards too many names.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace warplint {

/// The hash of an identifier.
using Name = uint64_t;

/// A function, a class, a variable, an alias or a macro.
struct Definition {
  /// A member goes by its class's name too, as the class's users need it without naming it.
  llvm::SmallVector<Name, 2> names;
  /// The class or namespace that it is a member of, if it says so.
  Name scope = 0;
  std::vector<Name> mentions;
  /// For a macro, the functions and templates that its body may define.
  std::vector<Name> spelled;
  size_t tokens = 0;
  /// Other files may link to it.
  bool isShared = false;
  bool usesCuda = false;
};

struct FileScan {
  std::vector<std::string> includes;
  std::vector<Definition> definitions;
  /// The names that it introduces to whoever includes it.
  std::vector<Name> declared;
  bool definesMain = false;
  /// It defines or launches a kernel, whichever compiler reads it.
  bool needsCudaCompiler = false;
};

FileScan scanSource(llvm::StringRef text);

} // namespace warplint
