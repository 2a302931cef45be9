// CMake's language: commands, variables, conditions and generator expressions.
#pragma once

#include "project/BuildFile.h"

#include <llvm/ADT/StringMap.h>

#include <optional>

namespace warplint {

struct CMakeArgument {
  std::string text;
  bool isQuoted = false;
};

struct CMakeCommand {
  /// In lower case.
  std::string name;
  std::vector<CMakeArgument> arguments;
};

std::vector<CMakeCommand> parseCMake(llvm::StringRef text);

using CMakeVariables = llvm::StringMap<std::string>;

/// Whether CMake takes a variable's value as true.
Truth truthOfValue(llvm::StringRef value);

/// Decides the generator expressions that depend on the language alone.
std::vector<std::string> generate(llvm::StringRef text, Language language);

/// The variables of a folder.
struct CMakeScope {
  CMakeVariables variables;
  /// The packages that were looked for, in lower case. Each may have set variables of its name.
  std::vector<std::string> packages;
  /// A folder above was not read to its end, so any variable may be set.
  bool isIncomplete = false;

  /// Nothing if it is not set.
  std::optional<std::string> find(llvm::StringRef name) const;
  /// With variables replaced and lists split.
  std::vector<CMakeArgument> expand(llvm::ArrayRef<CMakeArgument> arguments, Budget &budget) const;
  Truth test(llvm::ArrayRef<CMakeArgument> condition, unsigned depth = 0) const;

private:
  Truth compare(llvm::ArrayRef<CMakeArgument> condition) const;
};

} // namespace warplint
