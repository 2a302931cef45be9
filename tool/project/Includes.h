// Guesses the include folders that a build would have passed, from the project's own headers.
#pragma once

#include "project/Files.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <optional>
#include <set>
#include <vector>

namespace warplint {

/// The names that a text includes, under any condition. One that a macro spells, or that depends on
/// the order of the search, is empty. They point into the text, which must end where a string does.
std::vector<llvm::StringRef> includesIn(llvm::StringRef text);

class HeaderIndex {
public:
  explicit HeaderIndex(std::filesystem::path root) : root(std::move(root)) {}

  const std::filesystem::path root;

  /// Lists the project now, so that processes forked later need not.
  void build();
  const Listing &listing();

  struct SearchFolder {
    std::filesystem::path path;
    bool isSystem = false;
  };
  struct Inference {
    /// To be searched last.
    std::vector<std::filesystem::path> folders;
    /// The names that were looked for among the project's headers, each with its answer.
    std::vector<std::pair<std::string, std::string>> lookups;
  };
  /// Finds all that `file` includes, directly or not, beyond the compiler's own search. `isFile`
  /// is asked about every path that the answer depends on.
  Inference inferFolders(const std::filesystem::path &file, llvm::ArrayRef<SearchFolder> searched,
                         llvm::function_ref<bool(const std::filesystem::path &)> isFile);

  /// The folder from which `name` leads to the header that is closest to `file`; empty if none
  /// does.
  std::filesystem::path folderFor(const std::string &name, const std::filesystem::path &file);

  /// The project's files under a real folder, and its templates of headers by the header's name.
  llvm::ArrayRef<std::filesystem::path> filesUnder(const std::filesystem::path &folder);
  const std::multimap<std::filesystem::path, std::filesystem::path> &templates();
  bool isKnownToLackTemplates() const { return isBuilt && templatesByHeader.empty(); }

  /// The real paths of the project's files that may include one of these, directly or not. It goes
  /// by file names alone, so it errs towards too many.
  std::set<std::filesystem::path> includersOf(const std::set<std::filesystem::path> &headers);

private:
  const std::multimap<std::filesystem::path, std::filesystem::path> &allIncluders();

  bool isBuilt = false;
  Listing listed;
  FilesByName byFileName;
  std::multimap<std::filesystem::path, std::filesystem::path> templatesByHeader;
  /// By the file name that they include; empty for an include that a macro spells.
  std::optional<std::multimap<std::filesystem::path, std::filesystem::path>> includers;
};

} // namespace warplint
