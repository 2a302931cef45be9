// Decides which files to lint, and how each one is compiled.
#pragma once

#include "project/CallGraph.h"
#include "project/Configuration.h"
#include "project/Database.h"
#include "project/Files.h"
#include "project/Flags.h"
#include "project/Includes.h"
#include "project/Toolkit.h"

#include <deque>
#include <map>

namespace warplint {

/// What the command line says about the project.
struct ProjectOptions {
  std::vector<std::string> paths;
  /// What follows `--`.
  std::vector<std::string> compilerFlags;
  std::vector<std::string> architectures;
  /// Named files in third-party folders are passed over too, as a hook names all that is staged.
  bool skipsThirdParty = false;
  std::string databasePath;
  std::string toolkitFolder;
  bool ignoresToolkit = false;
  std::string configurationPath;
  CheckCatalogue catalogue;
  std::optional<std::vector<std::string>> checks;
  /// A named header is judged through at most so many of the files that include it.
  size_t mostIncluders = SIZE_MAX;
  /// Without it, only the files that were asked for become units.
  bool followsCalls = true;
  ScanShelf scans;
};

/// Flags that no command gave.
struct FlagChoice {
  std::vector<std::string> arguments;
  /// The build file or the template that they come from.
  std::filesystem::path origin;
  std::string reason;
  /// As CompileFlags::codeFlags.
  std::vector<std::string> codeFlags;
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
  /// A header that is linted alone only if no other unit includes it.
  bool isFoundHeader = false;
  /// Its findings are wanted. The other units are there for those that call it, or that it calls.
  bool isAsked = false;
  /// They are wanted only if it turns out to include a named file.
  bool isAskedAsIncluder = false;
  /// What the database builds it for, if that says.
  std::string target;
  /// Those that may define what it uses, each with its rank among them; and the reverse.
  std::vector<std::pair<const Unit *, uint64_t>> callees;
  std::vector<const Unit *> callers;
  std::vector<std::string> remarks;
};

class Project {
public:
  explicit Project(ProjectOptions options) : options(std::move(options)) {}
  Project(const Project &) = delete;
  Project &operator=(const Project &) = delete;

  /// Fails, with the cause, on a wrong path, flag, toolkit or database.
  llvm::Error load();

  std::deque<Unit> units;
  std::optional<Toolkit> toolkit;
  std::map<std::filesystem::path, Database> databases;
  /// Sources with CUDA in them that were passed over as other people's code.
  unsigned thirdPartyFiles = 0;
  unsigned excludedFiles = 0;
  /// Only if it was told to follow none.
  bool hasUnfollowedCalls = false;
  /// The real paths of all headers in the folders that were named, so all their users are units.
  std::set<std::filesystem::path> foundHeaders;
  /// The real paths of the files that were named one by one.
  std::set<std::filesystem::path> namedFiles;

  /// Real paths, by a scan of the includes: the files that sources include, whatever they are
  /// called, and the sources that may include one.
  std::set<std::filesystem::path> includedFiles() const;
  std::set<std::filesystem::path> sourcesIncluding(const std::filesystem::path &real) const;

  /// These two throw std::runtime_error on a configuration that is wrong.
  const Configuration &configurationFor(const std::filesystem::path &real) const;
  /// With the command line's checks.
  Settings settingsFor(const std::filesystem::path &real) const;
  /// The one that speaks for the run as a whole: that of the first path.
  const Configuration &mainConfiguration() const;
  const CheckCatalogue &catalogue() const { return options.catalogue; }

private:
  /// A repository, or the folder that stands for one.
  struct Root {
    Root(const std::filesystem::path &path, const ScanShelf &shelf)
        : headers(path), scans(shelf, path) {}
    HeaderIndex headers;
    ScanCache scans;
    /// The real paths of the files among which calls are followed.
    std::set<std::filesystem::path, PathOrder> scope;
    bool hasWholeScope = false;
    std::optional<CallGraph> graph;
    const Database *database = nullptr;
  };
  struct Request {
    std::filesystem::path path;
    std::filesystem::path real;
    Root *root = nullptr;
    const Database *database = nullptr;
    bool isFromFolder = false;
    bool isThirdParty = false;
  };

  // Project.cpp
  llvm::Error readOptions();
  llvm::Expected<const Database *> databaseFor(const std::filesystem::path &real,
                                               const std::filesystem::path &root);
  void configure(Unit &unit, const Settings &settings, const Request &request) const;
  CheckSet withGivenChecks(const CheckSet &checks) const;

  // Units.cpp
  llvm::Error addPath(const std::filesystem::path &path, std::vector<Request> &requests);
  /// Null if the file is passed over.
  Unit *addUnit(const Request &request);
  Unit *unitFor(const ScannedFile &file, Root &root);
  void askIncluders(const Request &header);
  void link(Root &root);

  ProjectOptions options;
  CompileFlags givenFlags;
  std::vector<Architecture> givenArchitectures;
  std::map<std::filesystem::path, Root> roots;
  /// By real path; null for a file that is passed over.
  std::map<std::filesystem::path, Unit *> unitAt;
  mutable std::map<const HeaderIndex *, std::shared_ptr<InferredFlags>> inferredFlags;
  /// By file, and the one that applies by folder.
  mutable std::map<std::filesystem::path, Configuration> configurations;
  mutable std::map<std::filesystem::path, const Configuration *> nearest;
};

} // namespace warplint
