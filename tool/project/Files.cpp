#include "project/Files.h"

#include <filesystem>
#include <set>

namespace warplint {

namespace fs = std::filesystem;

llvm::Expected<std::vector<std::string>> collectFiles(std::vector<std::string> paths) {
  if (paths.empty())
    paths.emplace_back(".");
  std::set<std::string> files;
  for (const std::string &path : paths) {
    std::error_code error;
    if (!fs::exists(path, error))
      return llvm::createStringError("'" + path + "' does not exist");
    if (!fs::is_directory(path, error))
      files.insert(fs::path(path).lexically_normal().string());
    for (const auto &entry : fs::recursive_directory_iterator(path, error))
      if (entry.path().extension() == ".cu")
        files.insert(entry.path().lexically_normal().string());
  }
  return std::vector(files.begin(), files.end());
}

} // namespace warplint
