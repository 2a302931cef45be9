// Completes a file's flags from the project's build files and templates.
#pragma once

#include "project/BuildFlags.h"

namespace warplint {

class InferredFlags {
public:
  InferredFlags(HeaderIndex &index, ScanCache &scans)
      : index(index), scans(scans), builds(index.root) {}

  /// The flags that the unit has already win.
  void complete(Unit &unit);

private:
  void addBuildFlags(Unit &unit);
  /// Stands in for the headers that have only a template. Gives the macros that may be defined.
  Macros followIncludes(Unit &unit);
  /// The closest to `file`, unless the header in the folder `rival` is as close.
  std::filesystem::path templateFor(const std::filesystem::path &name,
                                    const std::filesystem::path &file,
                                    const std::filesystem::path &rival);
  /// Gives the stand-in's text.
  std::string standIn(Unit &unit, const std::string &name,
                      const std::filesystem::path &templateFile);
  /// Its real path; empty if it is not there.
  const std::filesystem::path &fileIn(const std::filesystem::path &folder, const std::string &name);

  HeaderIndex &index;
  ScanCache &scans;
  BuildFlags builds;
  std::map<std::filesystem::path, std::vector<FlagChoice>> switches;
  llvm::StringMap<std::filesystem::path> included;
};

} // namespace warplint
