// Files seldom begin with the same includes, but mostly with the same costly headers among them.
#pragma once

#include "frontend/Compilation.h"

namespace warplint {

struct SharedHeaders {
  /// Includes of library headers, which mean the same wherever they come.
  std::vector<std::string> ofLibraries;
  /// An include of the project's header that comes before everything else; empty if none does.
  std::string ofProject;
};

/// For a file that begins with these directives, and lies in this folder.
SharedHeaders findSharedHeaders(const Compilation &compilation, const std::string &directives,
                                const std::filesystem::path &folder);

} // namespace warplint
