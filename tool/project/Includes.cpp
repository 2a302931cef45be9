#include "project/Includes.h"

#include "project/Files.h"
#include "project/Source.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// Outside a repository, the "project" may be a whole home folder.
constexpr size_t mostIndexedEntries = 300'000;

/// Conditionals are not looked at: a folder that only a dead branch needs does no harm.
std::vector<std::string> includesOf(const fs::path &file) {
  const std::string text = llvm::expectedToOptional(readSource(file)).value_or("");
  llvm::SmallVector<StringRef> lines;
  llvm::SplitString(text, lines, "\r\n");
  std::vector<std::string> names;
  for (StringRef line : lines) {
    line = line.ltrim();
    if (!line.consume_front("#") || !line.ltrim().starts_with("include"))
      continue;
    line = line.ltrim().drop_front(StringRef("include").size()).ltrim();
    if (line.consume_front("\"") || line.consume_front("<"))
      names.emplace_back(line.substr(0, line.find_first_of("\">")));
  }
  return names;
}

bool isFile(const fs::path &path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

} // namespace

void HeaderIndex::build() {
  if (std::exchange(isBuilt, true))
    return;
  for (const fs::path &file : listSources(root, mostIndexedEntries).files)
    byFileName.emplace(file.filename(), file);
}

std::optional<fs::path> HeaderIndex::folderFor(const std::string &name, const fs::path &file) {
  build();
  const fs::path wanted = fs::path(name).lexically_normal();
  std::optional<fs::path> best;
  const auto rank = [&](const fs::path &folder) {
    return std::pair(sharedDepth(folder, file), -std::distance(folder.begin(), folder.end()));
  };
  for (const auto &[fileName, header] :
       llvm::make_range(byFileName.equal_range(wanted.filename()))) {
    StringRef folder = header.native();
    if (folder.consume_back("/" + wanted.native()) && (!best || rank(folder.str()) > rank(*best)))
      best = folder.str();
  }
  return best;
}

std::vector<fs::path> HeaderIndex::inferFolders(const fs::path &file, Search search) {
  const fs::path start = realPath(file);
  std::vector<fs::path> folders;
  std::vector<fs::path> pending{start};
  std::set<fs::path> seen{start};
  const auto follow = [&](const fs::path &header) {
    if (const fs::path real = realPath(header); seen.insert(real).second)
      pending.push_back(real);
  };
  for (size_t next = 0; next < pending.size(); ++next) {
    const fs::path beside = pending[next].parent_path();
    for (const std::string &name : includesOf(pending[next])) {
      if (const std::optional<Found> found = search(name); found && !isFile(beside / name)) {
        if (!found->isSystem)
          follow(found->path);
        continue;
      }
      const auto holdsIt = [&](const fs::path &folder) { return isFile(folder / name); };
      const auto known = std::ranges::find_if(folders, holdsIt);
      std::optional<fs::path> folder = holdsIt(beside) ? beside : std::optional<fs::path>();
      if (!folder)
        folder = known != folders.end() ? *known : folderFor(name, start);
      if (!folder)
        continue;
      // A header beside its includer needs the folder too, if it is named in angle brackets.
      if (known == folders.end())
        folders.push_back(*folder);
      follow(*folder / name);
    }
  }
  return folders;
}

} // namespace warplint
