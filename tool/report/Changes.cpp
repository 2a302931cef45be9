#include "report/Changes.h"

#include "project/Files.h"
#include "project/Source.h"
#include "report/Diff.h"
#include "report/SourceLines.h"
#include "system/Git.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA1.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

std::string require(Git &git, llvm::ArrayRef<StringRef> words) {
  std::optional<std::string> output = git.run(words);
  if (!output)
    throw std::runtime_error("--since: 'git " + words.front().str() + "' failed: " + git.complaint);
  return *output;
}

std::string findBase(Git &git, const std::string &revision) {
  const std::optional<std::string> named =
      git.run({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
  if (!named)
    throw std::runtime_error("--since: " + (git.complaint.empty()
                                                ? "Git does not know the revision '" + revision +
                                                      "'; a shallow clone may have to fetch it"
                                                : git.complaint));
  const StringRef commit = StringRef(*named).trim();
  // A shallow clone may lack the common ancestor.
  return StringRef(git.run({"merge-base", commit, "HEAD"}).value_or(*named)).trim().str();
}

std::string objectNameOf(const std::string &bytes) {
  const std::string blob = "blob " + std::to_string(bytes.size()) + '\0' + bytes;
  return llvm::toHex(llvm::SHA1::hash(llvm::arrayRefFromStringRef(blob)), true);
}

} // namespace

Changes::Changes(const fs::path &root, const std::string &revision,
                 const std::set<fs::path> &included) {
  std::optional<Git> found = Git::find(root);
  if (!found)
    throw std::runtime_error("--since needs Git, which is not on PATH");
  Git &git = *found;
  const std::string tree = require(git, {"ls-tree", "-r", "-z", findBase(git, revision)});
  std::map<fs::path, std::string> stored;
  for (const StringRef entry : llvm::split(tree, '\0'))
    if (const auto [head, path] = entry.split('\t'); head.starts_with("100"))
      stored[root / path.str()] = head.rsplit(' ').second;
  std::set<fs::path> present;
  for (const fs::path &file : included)
    if (kindOf(file) == FileKind::Other && isInside(file, root))
      present.insert(file);
  for (const fs::path &file : listSources(root).files)
    present.insert(realPath(file));
  std::map<std::string, std::string> movedByNameOrObject;
  for (const auto &[path, object] : stored) {
    std::error_code error;
    if (kindOf(path) == FileKind::Other)
      continue;
    if (fs::exists(path, error)) {
      present.insert(path);
    } else {
      lines[path];
      movedByNameOrObject[path.filename()] = movedByNameOrObject[object] = object;
    }
  }
  for (const fs::path &file : present) {
    const std::string object = objectNameOf(llvm::expectedToOptional(readBytes(file)).value_or(""));
    std::string old = stored.contains(file) ? stored[file] : movedByNameOrObject[object];
    if (old.empty())
      old = movedByNameOrObject[file.filename()];
    if (old == object)
      continue;
    oldTexts[file] = llvm::expectedToOptional(
                         decodeSource(old.empty() ? "" : require(git, {"cat-file", "blob", old})))
                         .value_or("");
    refresh(file);
  }
}

void Changes::refresh(const fs::path &file) {
  if (!oldTexts.contains(file))
    return;
  lines.erase(file);
  const std::optional<std::string> after = llvm::expectedToOptional(readSource(file));
  if (!after) {
    lines[file];
    return;
  }
  const std::vector<StringRef> now = splitLines(*after);
  for (Hunk hunk : diffLines(splitLines(oldTexts[file]), now)) {
    // Where lines are only gone, the code on both sides stands for them.
    if (hunk.newBegin == hunk.newEnd) {
      const auto hasCode = [](StringRef line) { return !line.trim().empty(); };
      const auto before = std::find_if(
          std::make_reverse_iterator(now.begin() + static_cast<ptrdiff_t>(hunk.newBegin)),
          now.rend(), hasCode);
      const auto behind =
          std::find_if(now.begin() + static_cast<ptrdiff_t>(hunk.newEnd), now.end(), hasCode);
      hunk.newBegin = std::max<ptrdiff_t>(now.rend() - before, 1) - 1;
      hunk.newEnd = std::min<size_t>(behind - now.begin() + 1, now.size());
    }
    for (size_t line = hunk.newBegin; line < hunk.newEnd; ++line)
      lines[file].insert(line + 1);
  }
}

std::set<fs::path> Changes::files() const {
  const auto paths = llvm::make_first_range(lines);
  return {paths.begin(), paths.end()};
}

bool Changes::touch(const Finding &finding) const {
  const auto isChanged = [&](const Location &at) {
    const auto file = lines.find(realPath(at.file));
    if (file == lines.end())
      return false;
    const auto line = file->second.lower_bound(at.line);
    return line != file->second.end() && *line <= std::max(at.line, at.endLine);
  };
  return isChanged(finding.location) ||
         llvm::any_of(finding.notes, [&](const Note &note) { return isChanged(note.location); });
}

} // namespace warplint
