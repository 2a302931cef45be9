#include "lsp/Watch.h"

#include "project/Files.h"
#include "project/Source.h"
#include "system/Stamp.h"

#include <sys/stat.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;

std::chrono::nanoseconds now() { return std::chrono::system_clock::now().time_since_epoch(); }

void addConfigurationsOf(const fs::path &file, std::set<std::string> &places) {
  for (fs::path folder = file; folder.has_relative_path();)
    places.insert((folder = folder.parent_path()) / configurationName);
}

std::set<std::string> settingsOf(const fs::path &file, const LintOptions &options) {
  std::set<std::string> places{options.project.configurationPath, options.baseline};
  addConfigurationsOf(file, places);
  const fs::path root = projectRootOf(file);
  std::error_code error;
  if (const fs::path given = options.project.databasePath; !given.empty())
    places.insert(fs::is_directory(given, error) ? given / "compile_commands.json" : given);
  else if (const std::optional<fs::path> found = Database::find(file.parent_path(), root))
    places.insert(*found);
  else
    for (fs::path folder = file; folder != root && isInside(folder, root);) {
      folder = folder.parent_path();
      for (const char *name : {"CMakeLists.txt", "GNUmakefile", "makefile", "Makefile", "setup.py"})
        places.insert(folder / name);
    }
  return places;
}

/// It is zero too if the file has changed after `since`.
uint64_t stampAt(const std::string &file,
                 std::chrono::nanoseconds since = std::chrono::nanoseconds::max()) {
  struct stat status = {};
  if (stat(file.c_str(), &status) != 0)
    return 0;
  const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) +
                       std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  return changed >= since && changed <= now() ? 0 : stampOf(status);
}

} // namespace

void Watch::begin(const std::string &path, const LintOptions &options) {
  startedAt = now();
  look(path, options);
}

void Watch::end(const std::vector<std::string> &read, bool areAll) {
  std::set<std::string> wanted;
  for (const std::string &file : read) {
    // A link can be made to lead elsewhere.
    wanted.insert({file, realPath(file)});
    // A finding follows the configuration of the file that it is in.
    addConfigurationsOf(realPath(file), wanted);
  }
  std::erase_if(files, [&](const auto &entry) { return areAll && !wanted.contains(entry.first); });
  for (const std::string &file : wanted) {
    if (files.contains(file) || settings.contains(file))
      continue;
    // One that changed during the analysis will look changed at the next look.
    files[file] = stampAt(file, startedAt);
  }
  hasEnded = true;
}

bool Watch::look(const std::string &path, const LintOptions &options) {
  Stamps present;
  for (const std::string &file : settingsOf(path, options))
    present[file] = stampAt(file);
  bool hasChanged = std::exchange(settings, present) != present;
  // What is on disk of an open file is not read.
  for (auto &[file, stamp] : files)
    if (const uint64_t latest = stampAt(file);
        std::exchange(stamp, latest) != latest && unsavedBytes(file) == nullptr)
      hasChanged = true;
  return hasChanged;
}

} // namespace warplint
