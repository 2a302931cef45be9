// What Git ignores: the patterns of .gitignore files, which do not apply to files that it tracks.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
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

class TrackedFiles {
public:
  explicit TrackedFiles(std::filesystem::path root) : root(std::move(root)) {}

  /// Whether Git tracks this real path or something below it. The first call runs Git; without Git
  /// nothing is tracked.
  bool has(const std::filesystem::path &path);

private:
  std::filesystem::path root;
  std::optional<std::set<std::string>> paths;
};

} // namespace warplint
