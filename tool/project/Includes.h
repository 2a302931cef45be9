// Guesses the include folders that a build would have passed, from the project's own headers.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

namespace warplint {

class HeaderIndex {
public:
  explicit HeaderIndex(std::filesystem::path root) : root(std::move(root)) {}

  const std::filesystem::path root;

  /// Lists the project now, so that processes forked later need not.
  void build();

  /// Gives where the compiler's own search finds a header, and whether that is the program's code.
  struct Found {
    std::filesystem::path path;
    bool isSystem = false;
  };
  using Search = llvm::function_ref<std::optional<Found>(const std::string &name)>;

  /// The folders to search last, so that all which `file` includes, directly or not, is found.
  std::vector<std::filesystem::path> inferFolders(const std::filesystem::path &file, Search search);

private:
  /// The folder from which `name` leads to the header that is closest to `file`.
  std::optional<std::filesystem::path> folderFor(const std::string &name,
                                                 const std::filesystem::path &file);

  bool isBuilt = false;
  std::multimap<std::filesystem::path, std::filesystem::path> byFileName;
};

} // namespace warplint
