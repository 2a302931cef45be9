// Follows a CMakeLists.txt, and the folders that it adds, to its targets and their flags.
#pragma once

#include "project/CMakeScript.h"

#include <map>

namespace warplint {

/// What a folder hands down to the folders below it.
struct CMakeFolder {
  CMakeScope scope;
  /// Lists of the compiler's words, which may hold generator expressions.
  std::vector<std::string> flags;
};

/// A call of `configure_file`.
struct ConfiguredFile {
  std::string output;
  CMakeVariables values;
};

struct CMakeTree {
  std::vector<BuildTarget> targets;
  /// Each folder that was read, as it is at its end.
  std::map<std::filesystem::path, CMakeFolder> folders;
  /// By the template.
  std::map<std::filesystem::path, ConfiguredFile> templates;
};

/// `above` is the nearest folder with a CMakeLists.txt, which was not seen to add this one.
CMakeTree readCMakeTree(const std::filesystem::path &folder, const CMakeFolder *above);

} // namespace warplint
