// Completes a file's flags from the project's build files and templates.
#pragma once

#include "project/BuildFlags.h"
#include "project/Sketch.h"

namespace warplint {

class InferredFlags {
public:
  explicit InferredFlags(HeaderIndex &index) : index(index), builds(index.root) {}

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
  const Sketch &sketchOf(const std::filesystem::path &file);

  HeaderIndex &index;
  BuildFlags builds;
  std::map<std::filesystem::path, std::vector<FlagChoice>> switches;
  std::map<std::string, Sketch> sketches;
};

} // namespace warplint
