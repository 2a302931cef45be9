// The patterns of .gitignore files. Git itself is not run: its configuration can start programs.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warplint {

class IgnoreRules {
public:
  /// Adds a file's patterns, which apply below `folder` and win over earlier ones.
  void add(const std::filesystem::path &folder, std::string_view patterns);
  bool ignores(const std::filesystem::path &path, bool isFolder) const;

private:
  struct Rule {
    std::filesystem::path folder;
    std::vector<std::string> segments;
    bool isNegated = false;
    bool isForFolders = false;
  };
  std::vector<Rule> rules;
};

} // namespace warplint
