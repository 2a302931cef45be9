// Lints a project's files in worker processes, and gathers what they found.
#pragma once

#include "report/Changes.h"
#include "run/UnitResult.h"

namespace warplint {

class Linter {
public:
  /// Throws std::runtime_error if Git cannot tell what has changed.
  Linter(const Project &project, const LintOptions &options);

  const Project &project;
  const LintOptions &options;
  /// For `--since`.
  std::optional<Changes> changes;
  /// How many files were not analysed again.
  unsigned cacheHits = 0;

  /// Every finding, before anything hides one. It also prints for `--dump-trace` and `why`.
  Report run();
  /// The next run analyses what this file is part of again.
  void forget(const std::string &path);

private:
  std::vector<const Unit *> chooseUnits(bool areHeaders) const;
  bool isInShard(const Unit &unit) const;
  void lint(const std::vector<const Unit *> &units);
  void add(const Unit &unit, Report &report);
  /// One spelling for a file, however it was reached.
  const std::string &spell(const std::string &path);

  std::optional<Store> store;
  std::map<std::filesystem::path, const Unit *> unitAt;
  std::map<const Unit *, UnitResult> results;
  std::map<std::string, std::string> spellings;
  /// For `--since`: the files that have changed, and those that may include one.
  std::set<std::filesystem::path> affected;
};

} // namespace warplint
