// Stands in for a header that the build would make from a template such as `config.h.in`.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>
#include <string>
#include <vector>

namespace warplint {

struct FilledTemplate {
  std::string text;
  /// The variables and macros whose values only the build knows.
  std::vector<std::string> unknown;
};

/// `values` are CMake's variables. The `given` macros are left to the flags that define them.
FilledTemplate fillTemplate(llvm::StringRef text, const llvm::StringMap<std::string> &values,
                            const llvm::StringMap<std::string> &given);

inline constexpr std::string_view filledTemplatesRoot = "/<warplint>/templates";

/// From now on this process and its workers find `text` under `name` in the folder that is
/// returned. The folder is named by both, so a cache that knows the flags knows the text.
std::string provideHeader(llvm::StringRef name, const std::string &text);
/// The texts by their paths.
const std::map<std::string, std::string> &filledTemplates();

} // namespace warplint
