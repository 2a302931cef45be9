#include "project/Ignore.h"

#include "system/Git.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <fnmatch.h>

namespace warplint {
namespace {

/// `reached[n]` says that the segments so far can match the first n names.
bool matches(const std::vector<std::string> &segments, const std::vector<std::string> &names) {
  std::vector<bool> reached(names.size() + 1);
  reached[0] = true;
  for (const std::string &segment : segments) {
    std::vector<bool> next(reached.size());
    const bool isLast = &segment == &segments.back();
    for (size_t count = 0; count < reached.size(); ++count) {
      const bool afterOne = count > 0 && reached[count - 1];
      if (segment == "**")
        next[count] = afterOne || (count > 0 && next[count - 1]) || (reached[count] && !isLast);
      else
        next[count] = afterOne && fnmatch(segment.c_str(), names[count - 1].c_str(), 0) == 0;
    }
    reached = std::move(next);
  }
  return reached.back();
}

} // namespace

void IgnoreRules::add(const std::filesystem::path &folder, std::string_view patterns) {
  for (llvm::StringRef line : llvm::split(patterns, '\n')) {
    line = line.rtrim('\r');
    if (!line.ends_with("\\ "))
      line = line.rtrim(' ');
    if (line.empty() || line.starts_with("#"))
      continue;
    Rule rule;
    rule.folder = folder;
    rule.isNegated = line.consume_front("!");
    rule.isForFolders = line.consume_back("/");
    if (!line.contains('/'))
      rule.segments.emplace_back("**");
    for (const llvm::StringRef segment : llvm::split(line.ltrim('/'), '/'))
      rule.segments.push_back(segment.str());
    rules.push_back(std::move(rule));
  }
}

bool IgnoreRules::ignores(const std::filesystem::path &path, bool isFolder) const {
  std::vector<std::string> names;
  const std::filesystem::path *namesAreBelow = nullptr;
  for (const Rule &rule : llvm::reverse(rules)) {
    if (namesAreBelow == nullptr || namesAreBelow->native() != rule.folder.native()) {
      const std::filesystem::path below = path.lexically_relative(rule.folder);
      names.assign(below.begin(), below.end());
      namesAreBelow = &rule.folder;
    }
    if ((isFolder || !rule.isForFolders) && matches(rule.segments, names))
      return !rule.isNegated;
  }
  return false;
}

bool TrackedFiles::has(const std::filesystem::path &path) {
  if (!paths) {
    paths.emplace();
    std::error_code error;
    std::optional<Git> git = exists(root / ".git", error) ? Git::find(root) : std::nullopt;
    const std::string names = git ? git->run({"ls-files", "-z"}).value_or("") : "";
    for (const llvm::StringRef name : llvm::split(names, '\0'))
      paths->insert(paths->end(), root / name.str());
  }
  const std::string folder = path.native() + '/';
  const auto below = paths->lower_bound(folder);
  return paths->contains(path) || (below != paths->end() && below->starts_with(folder));
}

} // namespace warplint
