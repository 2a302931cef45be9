// What is in a project's folders, and which of it is CUDA.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>

#include <filesystem>
#include <vector>

namespace warplint {

enum class FileKind : uint8_t { Other, Cuda, Cxx, Header };

FileKind kindOf(const std::filesystem::path &path);

/// The name of the header that a build makes from this file; empty if it is no template.
std::filesystem::path headerMadeFrom(const std::filesystem::path &path);

enum class CudaUse : uint8_t { None, HostApi, DeviceCode };

/// Judged by the words of the text alone, at a tiny part of the cost of parsing it.
CudaUse cudaUseIn(llvm::StringRef text);

bool isRegularFile(const std::filesystem::path &path);
/// What a folder holds, sorted; nothing if it cannot be read.
std::vector<std::filesystem::path> entriesOf(const std::filesystem::path &folder);

/// The absolute path with symbolic links resolved, as far as it exists.
std::filesystem::path realPath(const std::filesystem::path &path);
/// A real path as a user would write it: from the current folder, if it is inside.
std::filesystem::path spellPath(const std::filesystem::path &real);
/// The order of paths with no doubled slash, at a tenth of the cost of comparing them name by name.
struct PathOrder {
  bool operator()(const std::filesystem::path &left, const std::filesystem::path &right) const;
};

bool isInside(const std::filesystem::path &path, const std::filesystem::path &folder);
/// How many leading names two paths share.
size_t sharedDepth(const std::filesystem::path &left, const std::filesystem::path &right);

/// The repository that a real path is in; failing that, the current folder or the path's own.
std::filesystem::path projectRootOf(const std::filesystem::path &path);

/// Whether a real path lies in a folder below `root` that holds other people's code: a submodule,
/// or one called `third_party` or the like.
bool isThirdParty(const std::filesystem::path &path, const std::filesystem::path &root);

struct Listing {
  /// Sorted, and spelled from the folder as it was given.
  std::vector<std::filesystem::path> files;
  std::vector<std::filesystem::path> unreadableFolders;
  /// Such as `config.h.in`.
  std::vector<std::filesystem::path> templates;
  /// Without any, the files' paths are real if the folder's is.
  bool hasLinks = false;
};

/// Finds paths, which it does not own, by their last name.
class FilesByName {
public:
  void add(llvm::ArrayRef<std::filesystem::path> files);
  llvm::ArrayRef<const std::filesystem::path *> like(llvm::StringRef path) const;

private:
  llvm::StringMap<llvm::SmallVector<const std::filesystem::path *, 1>> byName;
};

/// The sources and headers under a folder, less what Git ignores and what builds leave behind.
/// It looks at no more than `mostEntries` names.
Listing listSources(const std::filesystem::path &folder, size_t mostEntries = SIZE_MAX);

} // namespace warplint
