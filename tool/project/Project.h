// Decides which files to lint, and how each one is compiled.
#pragma once

#include "project/Configuration.h"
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
  std::string configurationPath;
  CheckCatalogue catalogue;
  std::optional<std::vector<std::string>> checks;
};

/// Flags that no command gave.
struct FlagChoice {
  std::vector<std::string> arguments;
  /// The build file or the template that they come from.
  std::filesystem::path origin;
  std::string reason;
};

class InferredFlags;

/// One file to lint.
struct Unit {
  /// As the user would spell it.
  std::string path;
  std::filesystem::path realPath;
  CompileFlags flags;
  /// Each gets a parse of its own.
  std::vector<Architecture> architectures;
  std::optional<Toolkit> toolkit;
  bool isArchitectureStated = false;
  /// Those that are on for it, or may be for a header that it includes.
  CheckSet checks;
  const Configuration *configuration = nullptr;
  HeaderIndex *headers = nullptr;
  /// Where the flags come from, if from a database.
  std::string flagsOrigin;
  std::vector<FlagChoice> flagChoices;
  /// Compiled by the host's compiler, not as CUDA.
  bool isPlainCxx = false;
  /// Plain C++, or a header with no device code.
  bool isHostOnly = false;
  bool hasNoCuda = false;
  /// A header that a folder's walk found: linted alone only if no other unit includes it.
  bool isFoundHeader = false;
  std::vector<std::string> remarks;
};

class Project {
public:
  explicit Project(ProjectOptions options) : options(std::move(options)) {}
  Project(const Project &) = delete;
  Project &operator=(const Project &) = delete;

  /// Fails, with the cause, on a wrong path, flag, toolkit or database.
  llvm::Error load();

  std::vector<Unit> units;
  std::optional<Toolkit> toolkit;
  std::map<std::filesystem::path, Database> databases;
  /// Sources with CUDA in them that were passed over as other people's code.
  unsigned thirdPartyFiles = 0;
  unsigned excludedFiles = 0;
  /// The real paths of all headers in the folders that were named, so all their users are units.
  std::set<std::filesystem::path> foundHeaders;

  /// These two throw std::runtime_error on a configuration that is wrong.
  const Configuration &configurationFor(const std::filesystem::path &real) const;
  /// With the command line's checks.
  Settings settingsFor(const std::filesystem::path &real) const;
  /// The one that speaks for the run as a whole: that of the first path.
  const Configuration &mainConfiguration() const;
  const CheckCatalogue &catalogue() const { return options.catalogue; }

private:
  llvm::Error readOptions();
  llvm::Error addPath(const std::filesystem::path &path);
  llvm::Expected<const Database *> databaseFor(const std::filesystem::path &real,
                                               const std::filesystem::path &root);
  void configure(Unit &unit, const Settings &settings, const Database *database) const;
  CheckSet withGivenChecks(const CheckSet &checks) const;

  ProjectOptions options;
  CompileFlags givenFlags;
  std::vector<Architecture> givenArchitectures;
  std::map<std::filesystem::path, HeaderIndex> indices;
  mutable std::map<const HeaderIndex *, std::shared_ptr<InferredFlags>> inferredFlags;
  /// By file, and the one that applies by folder.
  mutable std::map<std::filesystem::path, Configuration> configurations;
  mutable std::map<std::filesystem::path, const Configuration *> nearest;
};

} // namespace warplint
