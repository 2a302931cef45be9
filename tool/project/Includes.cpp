#include "project/Includes.h"

#include "project/Files.h"
#include "project/Source.h"

#include <clang/Basic/TokenKinds.h>
#include <clang/Lex/DependencyDirectivesScanner.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// Outside a repository, the "project" may be a whole home folder.
constexpr size_t mostIndexedEntries = 300'000;

std::vector<std::string> includesOf(const fs::path &file) {
  const std::string text = llvm::expectedToOptional(readSource(file)).value_or("");
  const std::vector<llvm::StringRef> names = includesIn(text);
  return {names.begin(), names.end()};
}

} // namespace

std::vector<llvm::StringRef> includesIn(llvm::StringRef text) {
  namespace scan = clang::dependency_directives_scan;
  llvm::SmallVector<scan::Token> tokens;
  llvm::SmallVector<scan::Directive> directives;
  // After an error, it still gives the directives up to there.
  clang::scanSourceForDependencyDirectives(text, tokens, directives);
  std::vector<llvm::StringRef> names;
  for (const auto &[words, kind] : directives) {
    if (kind == scan::pp_include && words[2].is(clang::tok::header_name))
      names.push_back(text.substr(words[2].Offset + 1, words[2].Length - 2));
    else if (kind == scan::pp_include || kind == scan::pp_include_next)
      names.emplace_back();
  }
  return names;
}

void HeaderIndex::build() {
  if (std::exchange(isBuilt, true))
    return;
  listed = listSources(root, mostIndexedEntries);
  byFileName.add(listed.files);
  for (const fs::path &file : listed.templates)
    templatesByHeader.emplace(headerMadeFrom(file), file);
}

const Listing &HeaderIndex::listing() {
  build();
  return listed;
}

llvm::ArrayRef<fs::path> HeaderIndex::filesUnder(const fs::path &folder) {
  const llvm::ArrayRef<fs::path> files = listing().files;
  const auto *first = std::ranges::lower_bound(files, folder, PathOrder());
  return {first, std::partition_point(first, files.end(), [&](const fs::path &file) {
            return isInside(file, folder);
          })};
}

const std::multimap<fs::path, fs::path> &HeaderIndex::templates() {
  build();
  return templatesByHeader;
}

fs::path HeaderIndex::folderFor(const std::string &name, const fs::path &file) {
  build();
  const fs::path wanted = fs::path(name).lexically_normal();
  std::optional<fs::path> best;
  const auto rank = [&](const fs::path &folder) {
    return std::pair(sharedDepth(folder, file), -std::distance(folder.begin(), folder.end()));
  };
  for (const fs::path *header : byFileName.like(wanted.native())) {
    StringRef folder = header->native();
    if (folder.consume_back("/" + wanted.native()) && (!best || rank(folder.str()) > rank(*best)))
      best = folder.str();
  }
  return best.value_or(fs::path());
}

HeaderIndex::Inference
HeaderIndex::inferFolders(const fs::path &file, llvm::ArrayRef<SearchFolder> searched,
                          llvm::function_ref<bool(const fs::path &)> isFile) {
  const fs::path start = realPath(file);
  Inference inference;
  std::vector<fs::path> &folders = inference.folders;
  std::vector<fs::path> pending{start};
  std::set<fs::path> seen{start};
  const auto follow = [&](const fs::path &header) {
    if (const fs::path real = realPath(header); seen.insert(real).second)
      pending.push_back(real);
  };
  for (size_t next = 0; next < pending.size(); ++next) {
    const fs::path beside = pending[next].parent_path();
    for (const std::string &name : includesOf(pending[next])) {
      if (name.empty())
        continue;
      const auto holdsIt = [&](const fs::path &folder) { return isFile(folder / name); };
      const auto *found =
          llvm::find_if(searched, [&](const SearchFolder &one) { return holdsIt(one.path); });
      if (found != searched.end() && !holdsIt(beside)) {
        if (!found->isSystem)
          follow(found->path / name);
        continue;
      }
      const auto known = std::ranges::find_if(folders, holdsIt);
      fs::path folder = known != folders.end() ? *known : fs::path();
      if (holdsIt(beside))
        folder = beside;
      else if (folder.empty())
        folder = inference.lookups.emplace_back(name, folderFor(name, start)).second;
      if (folder.empty() || !holdsIt(folder))
        continue;
      // A header beside its includer needs the folder too, if it is named in angle brackets.
      if (known == folders.end())
        folders.push_back(folder);
      follow(folder / name);
    }
  }
  return inference;
}

const std::multimap<fs::path, fs::path> &HeaderIndex::allIncluders() {
  build();
  if (!includers) {
    includers.emplace();
    for (const fs::path &file : listed.files) {
      const fs::path real = realPath(file);
      for (const std::string &name : includesOf(file))
        includers->emplace(fs::path(name).filename(), real);
    }
  }
  return *includers;
}

std::set<fs::path> HeaderIndex::includersOf(const std::set<fs::path> &headers) {
  std::set<fs::path> found;
  std::vector<fs::path> pending(headers.begin(), headers.end());
  pending.emplace_back();
  for (size_t next = 0; next < pending.size() && !headers.empty(); ++next)
    for (const auto &[name, file] :
         llvm::make_range(allIncluders().equal_range(pending[next].filename())))
      if (found.insert(file).second)
        pending.push_back(file);
  return found;
}

} // namespace warplint
