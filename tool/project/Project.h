// Decides which files to lint, and how each one is compiled.
#pragma once

#include "project/Database.h"
#include "project/Flags.h"
#include "project/Includes.h"
#include "project/Toolkit.h"

#include <map>

namespace warplint {

/// What the command line says about the project.
struct ProjectOptions {
  std::vector<std::string> paths;
  /// What follows `--`.
  std::vector<std::string> compilerFlags;
  std::vector<std::string> architectures;
  std::string databasePath;
  std::string toolkitFolder;
  bool ignoresToolkit = false;
};

/// One file to lint.
struct Unit {
  /// As the user would spell it.
  std::string path;
  std::filesystem::path realPath;
  CompileFlags flags;
  /// Each gets a parse of its own.
  std::vector<Architecture> architectures;
  std::optional<Toolkit> toolkit;
  HeaderIndex *headers = nullptr;
  /// Where the flags come from, if from a database.
  std::string flagsOrigin;
  /// Compiled by the host's compiler, not as CUDA.
  bool isPlainCxx = false;
  bool hasNoCuda = false;
  /// A header that a folder's walk found: linted alone only if no other unit includes it.
  bool isFoundHeader = false;
  std::vector<std::string> remarks;
};

class Project {
public:
  /// Fails, with the cause, on a wrong path, flag, toolkit or database.
  llvm::Error load(const ProjectOptions &options);

  std::vector<Unit> units;
  std::optional<Toolkit> toolkit;
  std::map<std::filesystem::path, Database> databases;
  /// Sources with CUDA in them that were passed over as other people's code.
  unsigned thirdPartyFiles = 0;

private:
  llvm::Error readOptions(const ProjectOptions &options);
  llvm::Error addPath(const std::filesystem::path &path);
  llvm::Expected<const Database *> databaseFor(const std::filesystem::path &real,
                                               const std::filesystem::path &root);
  void configure(Unit &unit, const Database *database) const;

  ProjectOptions options;
  CompileFlags givenFlags;
  std::vector<Architecture> givenArchitectures;
  std::map<std::filesystem::path, HeaderIndex> indices;
};

} // namespace warplint
