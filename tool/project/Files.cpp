#include "project/Files.h"

#include "cuda/Api.h"
#include "project/Ignore.h"
#include "project/Source.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Path.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

bool isThere(const fs::path &path) {
  std::error_code error;
  return fs::exists(path, error);
}

void addRules(IgnoreRules &rules, const fs::path &folder, const char *file) {
  if (const std::optional<std::string> text = llvm::expectedToOptional(readSource(folder / file)))
    rules.add(folder, *text);
}

class FolderWalk {
public:
  explicit FolderWalk(size_t mostEntries) : entriesLeft(mostEntries) {}

  Listing listing;

  void run(const fs::path &folder) {
    const fs::path real = realPath(folder);
    const fs::path root = projectRootOf(real);
    tracked.emplace(root);
    IgnoreRules rules;
    addRules(rules, root, ".git/info/exclude");
    fs::path above = root;
    for (const fs::path &name : real.lexically_relative(root)) {
      if (above != real)
        addRules(rules, above, ".gitignore");
      above /= name;
    }
    visit(folder, real, rules);
    listing.hasLinks = !links.empty();
    // Links come last, so that a file which has a path of its own is listed under that.
    while (!links.empty()) {
      for (const auto &[spelled, target] : std::exchange(links, {})) {
        std::error_code error;
        if (fs::is_directory(target, error) && !isInside(real, target))
          visit(spelled, target, {});
        else if (fs::is_regular_file(target, error))
          add(spelled, target);
      }
    }
    std::ranges::sort(listing.files, PathOrder());
  }

private:
  void add(const fs::path &spelled, const fs::path &real) {
    if (!headerMadeFrom(spelled).empty())
      listing.templates.push_back(real);
    else if (kindOf(spelled) != FileKind::Other && seen.insert(real.native()).second)
      listing.files.push_back(spelled.lexically_normal());
  }

  void visit(const fs::path &spelled, const fs::path &real, IgnoreRules rules,
             bool isInIgnored = false) {
    if (!seen.insert(real.native()).second)
      return;
    std::error_code error;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator entry(real, error);
         !error && entry != fs::directory_iterator() && entriesLeft > 0;
         entry.increment(error), --entriesLeft)
      entries.push_back(*entry);
    if (error)
      listing.unreadableFolders.push_back(spelled);
    std::ranges::sort(entries, PathOrder());
    if (llvm::any_of(entries,
                     [](const fs::path &one) { return one.native().ends_with("/.gitignore"); }))
      addRules(rules, real, ".gitignore");
    for (const fs::directory_entry &entry : entries) {
      const fs::path name = entry.path().filename();
      const bool isFolder = entry.is_directory(error);
      const bool isByProduct = isFolder && (name.native().starts_with(".") || name == "CMakeFiles");
      if (isByProduct ||
          (!isFolder && kindOf(name) == FileKind::Other && headerMadeFrom(name).empty()))
        continue;
      const bool isIgnored = isInIgnored || rules.ignores(entry.path(), isFolder);
      if (isIgnored && !tracked->has(entry.path()))
        continue;
      if (entry.is_symlink(error))
        links.emplace_back(spelled / name, realPath(entry.path()));
      else if (isFolder)
        visit(spelled / name, entry.path(), rules, isIgnored);
      else
        add(spelled / name, entry.path());
    }
  }

  size_t entriesLeft;
  std::optional<TrackedFiles> tracked;
  llvm::StringSet<> seen;
  std::vector<std::pair<fs::path, fs::path>> links;
};

} // namespace

FileKind kindOf(const fs::path &path) {
  return llvm::StringSwitch<FileKind>(llvm::sys::path::extension(path.native()).lower())
      .Case(".cu", FileKind::Cuda)
      .Cases({".c", ".cpp", ".cc", ".cxx", ".c++"}, FileKind::Cxx)
      .Cases({".cuh", ".h", ".hpp", ".hh", ".hxx", ".inl", ".inc", ".ipp", ".tpp"},
             FileKind::Header)
      .Default(FileKind::Other);
}

fs::path headerMadeFrom(const fs::path &path) {
  const StringRef whole = llvm::sys::path::filename(path.native());
  StringRef name = whole;
  name.consume_back(".in");
  name.consume_back(".cmake");
  return name != whole && kindOf(name.str()) == FileKind::Header ? name.str() : "";
}

CudaUse cudaUseIn(StringRef text) {
  const auto isInName = [](char one) { return llvm::isAlnum(one) || one == '_'; };
  CudaUse use = CudaUse::None;
  while (!text.empty()) {
    const StringRef word = text.take_while(isInName);
    if (text.starts_with("//")) {
      text = text.drop_until([](char one) { return one == '\n' || one == '\r'; });
    } else if (text.starts_with("/*")) {
      text = text.drop_front(2).split("*/").second;
    } else if (text.consume_front("\"")) {
      while (!text.empty() && text.front() != '\n' && !text.consume_front("\""))
        text = text.substr(text.front() == '\\' ? 2 : 1);
    } else if (word == "__global__" || word == "__device__" || text.starts_with("<<<")) {
      return CudaUse::DeviceCode;
    } else {
      text = text.drop_front(std::max<size_t>(word.size(), 1));
      if (hasCudaPrefix(word) && text.ltrim().starts_with("("))
        use = CudaUse::HostApi;
    }
  }
  return use;
}

bool isRegularFile(const fs::path &path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

std::vector<fs::path> entriesOf(const fs::path &folder) {
  std::error_code error;
  std::vector<fs::path> entries;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error))
    entries.push_back(entry->path());
  std::ranges::sort(entries);
  return entries;
}

fs::path realPath(const fs::path &path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  const fs::path real = fs::weakly_canonical(absolute, error);
  return error ? absolute.lexically_normal() : real;
}

fs::path spellPath(const fs::path &real) {
  std::error_code error;
  const fs::path current = fs::current_path(error);
  return !error && isInside(real, current) ? real.lexically_relative(current) : real;
}

bool PathOrder::operator()(const fs::path &left, const fs::path &right) const {
  const auto [one, other] = std::ranges::mismatch(left.native(), right.native());
  if (one == left.native().end() || other == right.native().end())
    return other != right.native().end();
  return *one == '/' || (*other != '/' && std::char_traits<char>::lt(*one, *other));
}

size_t sharedDepth(const fs::path &left, const fs::path &right) {
  return std::distance(left.begin(),
                       std::mismatch(left.begin(), left.end(), right.begin(), right.end()).first);
}

bool isInside(const fs::path &path, const fs::path &folder) {
  return std::cmp_equal(sharedDepth(path, folder), std::distance(folder.begin(), folder.end()));
}

fs::path projectRootOf(const fs::path &path) {
  std::error_code error;
  const fs::path own = fs::is_directory(path, error) ? path : path.parent_path();
  for (fs::path folder = own; folder.has_relative_path(); folder = folder.parent_path())
    if (isThere(folder / ".git"))
      return folder;
  const fs::path current = fs::current_path(error);
  return current.has_relative_path() && isInside(path, current) ? current : own;
}

bool isThirdParty(const fs::path &path, const fs::path &root) {
  if (!isInside(path, root))
    return isThere(root / ".git");
  for (fs::path folder = path.parent_path(); folder != root && isInside(folder, root);
       folder = folder.parent_path()) {
    std::string name = StringRef(folder.filename().native()).lower();
    std::erase_if(name, [](char one) { return one == '_' || one == '-'; });
    if (llvm::is_contained({"thirdparty", "3rdparty", "external", "extern", "vendor", "deps",
                            "dependencies", "sitepackages", "nodemodules"},
                           name) ||
        isThere(folder / ".git"))
      return true;
  }
  return false;
}

void FilesByName::add(llvm::ArrayRef<fs::path> files) {
  for (const fs::path &file : files)
    byName[llvm::sys::path::filename(file.native())].push_back(&file);
}

llvm::ArrayRef<const fs::path *> FilesByName::like(StringRef path) const {
  const auto found = byName.find(llvm::sys::path::filename(path));
  return found != byName.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<const fs::path *>();
}

Listing listSources(const fs::path &folder, size_t mostEntries) {
  FolderWalk walk(mostEntries);
  walk.run(folder);
  return std::move(walk.listing);
}

} // namespace warplint
