#include "project/Project.h"

#include "project/Files.h"
#include "project/InferredFlags.h"
#include "project/Targets.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

std::optional<Toolkit> toolkitOf(const CompileCommand &command) {
  for (StringRef word : command.words) {
    if (word.ends_with("/bin/nvcc") && !word.starts_with("-"))
      return toolkitAt((command.origin.folder / word.str()).parent_path().parent_path());
    if (word.consume_front("--cuda-path="))
      return toolkitAt(command.origin.folder / word.str());
  }
  return std::nullopt;
}

/// CMake keeps the objects of a target in a folder called TARGET.dir.
std::string targetOf(const CompileCommand &command) {
  for (StringRef word : command.words) {
    const size_t end = std::min(word.find(".dir/"), word.find(".dir\\"));
    if (end == StringRef::npos || (!word.ends_with(".o") && !word.ends_with(".obj")))
      continue;
    word = word.take_front(end);
    return command.origin.pathThere(
        word.drop_front(word.substr(1).starts_with("Fo") && command.origin.isWindows ? 3 : 0));
  }
  return {};
}

/// The headers of one toolkit, or ours, must not be mixed with those of another.
bool namesToolkitFolder(StringRef flag) {
  if (!flag.consume_front("-I") && !flag.consume_front("-isystem"))
    return false;
  flag.consume_back("/cccl");
  std::error_code error;
  return fs::exists(fs::path(flag.str()) / "crt/host_config.h", error);
}

} // namespace

llvm::Error Project::readOptions() {
  givenFlags = translateFlags(options.compilerFlags, {});
  CompileFlags targets;
  for (const std::string &name : options.architectures)
    targets.addArchitecture(name);
  givenArchitectures = targets.architectures;
  for (const CompileFlags *flags : {&givenFlags, &targets})
    if (!flags->problems.empty())
      return llvm::createStringError(flags->problems.front());
  if (!options.ignoresToolkit)
    toolkit = options.toolkitFolder.empty() ? findToolkit() : toolkitAt(options.toolkitFolder);
  if (!toolkit && !options.toolkitFolder.empty())
    return llvm::createStringError("there are no CUDA headers under '" + options.toolkitFolder +
                                   "'");
  return llvm::Error::success();
}

llvm::Expected<const Database *> Project::databaseFor(const fs::path &real, const fs::path &root) {
  const std::optional<fs::path> path =
      options.databasePath.empty() ? Database::find(real, root) : fs::path(options.databasePath);
  if (!path)
    return nullptr;
  if (!databases.contains(*path))
    if (llvm::Error error = Database::load(*path, root).moveInto(databases[*path]))
      return error;
  return &databases[*path];
}

const Configuration &Project::configurationFor(const fs::path &real) const {
  const fs::path folder = real.parent_path();
  if (const auto known = nearest.find(folder); known != nearest.end())
    return *known->second;
  std::error_code error;
  fs::path file = options.configurationPath;
  if (file.empty() && fs::exists(fs::symlink_status(folder / configurationName, error)))
    file = spellPath(folder) / configurationName;
  if (file.empty() && folder.has_relative_path())
    return *(nearest[folder] = &configurationFor(folder));
  const auto entry =
      file.empty() ? configurations.try_emplace(file, options.catalogue)
                   : configurations.try_emplace(file, options.catalogue, file.lexically_normal());
  return *(nearest[folder] = &entry.first->second);
}

const Configuration &Project::mainConfiguration() const {
  const fs::path first = realPath(options.paths.empty() ? "." : options.paths.front());
  std::error_code error;
  return configurationFor(fs::is_directory(first, error) ? first / configurationName : first);
}

CheckSet Project::withGivenChecks(const CheckSet &checks) const {
  return options.checks ? options.catalogue.select(checks, *options.checks) : checks;
}

Settings Project::settingsFor(const fs::path &real) const {
  Settings settings = configurationFor(real).settingsFor(real);
  settings.checks = withGivenChecks(settings.checks);
  return settings;
}

void Project::configure(Unit &unit, const Settings &settings, const Request &request) const {
  const Database *database = request.database;
  unit.configuration = &configurationFor(unit.realPath);
  unit.checks = withGivenChecks(unit.configuration->checksAnywhere());
  unit.toolkit = toolkit;
  if (const CompileCommand *command =
          database != nullptr ? database->commandFor(unit.realPath) : nullptr) {
    const bool isOwn = command->file == unit.realPath;
    unit.flags = translateCommand(command->words, command->origin);
    unit.flags.forcesCuda = unit.flags.forcesCuda && isOwn;
    unit.target = isOwn ? targetOf(*command) : "";
    unit.flagsOrigin =
        database->path.string() + (isOwn ? "" : ", as for " + command->file.string());
    if (const std::optional<Toolkit> own = toolkitOf(*command);
        own && !options.ignoresToolkit && options.toolkitFolder.empty())
      unit.toolkit = own;
  }
  if (database != nullptr && !database->problem.empty())
    unit.flags.problems.push_back(database->problem);
  unit.flags.append(settings.flags);
  unit.flags.append(givenFlags);
  std::shared_ptr<InferredFlags> &inferred = inferredFlags[unit.headers];
  if (!inferred)
    inferred = std::make_shared<InferredFlags>(*unit.headers, request.root->scans);
  inferred->complete(unit);
  std::erase_if(unit.flags.arguments, namesToolkitFolder);
  unit.isPlainCxx = unit.isPlainCxx && !unit.flags.forcesCuda;

  const bool isGiven = !givenArchitectures.empty() || !givenFlags.architectures.empty();
  chooseTargets(unit, isGiven ? givenArchitectures : settings.architectures);
}

} // namespace warplint
