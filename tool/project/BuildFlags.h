// Finds the build file that speaks for a source, and the include folders and macros that it gives.
#pragma once

#include "project/CMakeLists.h"
#include "project/Project.h"

namespace warplint {

class BuildFlags {
public:
  explicit BuildFlags(std::filesystem::path root) : root(std::move(root)) {}

  /// The answer does not depend on which other files were asked about.
  FlagChoice flagsFor(const std::filesystem::path &real, Language language);
  /// What CMake would do with a template.
  ConfiguredFile configured(const std::filesystem::path &templateFile);

private:
  /// The targets of one build file, or of one tree of them.
  class Build {
  public:
    explicit Build(std::vector<BuildTarget> all);

    const BuildTarget *targetNaming(const std::filesystem::path &file) const;
    /// What the targets of a folder agree on: for a header all, and for a source the open ones.
    const FlagChoice &commonFlags(const std::filesystem::path &folder, Language language,
                                  bool isHeader);

  private:
    std::vector<BuildTarget> targets;
    llvm::StringMap<size_t> bySource;
    /// Each under the folder that it starts with.
    std::multimap<std::filesystem::path, std::pair<std::string, size_t>> patterns;
    std::multimap<std::filesystem::path, size_t> byFolder;
    std::map<std::tuple<std::filesystem::path, Language, bool>, FlagChoice> common;
  };
  struct Folder {
    std::vector<std::shared_ptr<Build>> builds;
    /// Of its own CMakeLists.txt, or else of the nearest above.
    std::shared_ptr<CMakeTree> tree;
    std::shared_ptr<Build> treeBuild;
    const CMakeFolder *cmake = nullptr;
  };

  const Folder &folderAt(const std::filesystem::path &path);

  std::filesystem::path root;
  std::map<std::filesystem::path, Folder> folders;
};

} // namespace warplint
