#include "frontend/SharedHeaders.h"

#include "frontend/Directives.h"
#include "project/Files.h"
#include "project/Source.h"

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

struct CostlyHeader {
  StringRef name;
  /// Other headers that include it.
  std::vector<StringRef> includers;
  /// Parts of the names of macros that configure it, and so must come first.
  std::vector<StringRef> settings;
  bool isImplicitInCuda = false;
};

const std::vector<CostlyHeader> &costlyHeaders() {
  static const std::vector<StringRef> ofStandard{"_GLIBCXX", "_LIBCPP"};
  static const std::vector<StringRef> ofHalves{"CUDA_NO_", "__CUDA_FP16", "__CUDA_BF16",
                                               "define __CUDACC"};
  static const std::vector<StringRef> ofCccl{"THRUST_",    "CUB_",       "CCCL_",
                                             "LIBCUDACXX", "__CUDA_NO_", "NDEBUG"};
  static const std::vector<CostlyHeader> all{
      {"istream", {"iostream", "fstream", "sstream"}, ofStandard},
      {"math.h", {}, {"_GLIBCXX", "_LIBCPP", "_SOURCE"}, /*isImplicitInCuda=*/true},
      {"algorithm", {}, ofStandard},
      {"memory", {}, ofStandard},
      {"cuda_fp16.h", {"cuda_bf16.h", "cublas_v2.h", "cublasLt.h"}, ofHalves},
      {"cuda_bf16.h", {"cublas_v2.h", "cublasLt.h"}, ofHalves},
      {"cub/cub.cuh", {}, ofCccl},
      {"cooperative_groups.h",
       {"cooperative_groups/reduce.h", "cooperative_groups/scan.h"},
       {"_CG_", "CCCL_", "LIBCUDACXX", "__CUDA_NO_", "NDEBUG"}},
      {"thrust/device_vector.h", {}, ofCccl}};
  return all;
}

class Search {
public:
  explicit Search(const Compilation &compilation) : compilation(compilation) {}

  void follow(const std::string &text, const fs::path &folder) {
    for (const Opening::Include &include : openingOf(text).includes)
      if (const fs::path header = projectHeader(include, folder); header.empty())
        libraryHeaders.insert(include.name);
      else if (!texts.contains(header))
        follow(textOf(header), header.parent_path());
  }

  bool includes(const CostlyHeader &header) const {
    const auto isIncluded = [&](StringRef name) { return libraryHeaders.contains(name.str()); };
    return isIncluded(header.name) || llvm::any_of(header.includers, isIncluded);
  }

  bool mentions(StringRef word) const {
    return llvm::any_of(llvm::make_second_range(texts),
                        [&](StringRef text) { return text.contains(word); });
  }

  /// It looks through the header that is named after the file, which few others include.
  fs::path firstHeader(const std::string &text, const fs::path &folder, bool isOwnHeader = false) {
    const Opening opening = openingOf(text);
    const fs::path first =
        opening.startsWithInclude ? projectHeader(opening.includes.front(), folder) : fs::path();
    if (first.empty())
      return {};
    if (!isOwnHeader && first.stem() == compilation.unit.realPath.stem())
      return firstHeader(textOf(first), first.parent_path(), true);
    const bool isAll = !isOwnHeader && opening.includes.size() == 1;
    return !isAll && openingOf(textOf(first)).isGuarded ? first : fs::path();
  }

private:
  /// Empty for a library's, and for one that is missing.
  fs::path projectHeader(const Opening::Include &include, const fs::path &beside) const {
    std::vector<HeaderIndex::SearchFolder> folders = compilation.searchFolders();
    if (include.isQuoted)
      folders.insert(folders.begin(), {beside});
    for (const auto &[folder, isSystem] : folders)
      if (const fs::path path = folder / include.name; compilation.files.isFile(path))
        return isSystem ? fs::path() : realPath(path.parent_path()) / path.filename();
    return {};
  }

  const std::string &textOf(const fs::path &header) {
    const auto [entry, isNew] = texts.try_emplace(header);
    if (isNew)
      entry->second = llvm::expectedToOptional(readSource(header)).value_or("");
    return entry->second;
  }

  const Compilation &compilation;
  std::map<fs::path, std::string> texts;
  std::set<std::string> libraryHeaders;
};

} // namespace

SharedHeaders findSharedHeaders(const Compilation &compilation, const std::string &directives,
                                const fs::path &folder) {
  Search search(compilation);
  search.follow(directives, folder);
  const auto isMentioned = [&](StringRef word) {
    return StringRef(directives).contains(word) || search.mentions(word);
  };
  SharedHeaders shared;
  for (const CostlyHeader &header : costlyHeaders())
    if ((compilation.unit.isPlainCxx || !header.isImplicitInCuda) && search.includes(header) &&
        llvm::none_of(header.settings, isMentioned))
      shared.ofLibraries.push_back("#include <" + header.name.str() + ">\n");
  if (const fs::path first = search.firstHeader(directives, folder); !first.empty())
    shared.ofProject = "#include \"" + first.native() + "\"\n";
  return shared;
}

} // namespace warplint
