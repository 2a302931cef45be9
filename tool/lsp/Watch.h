// The files on disk, there or not, that one document's findings depend on.
#pragma once

#include "run/LintOptions.h"

namespace warplint {

class Watch {
public:
  /// Call as an analysis of the document at `path` starts.
  void begin(const std::string &path, const LintOptions &options);
  /// Takes the files that it read. Unless they `areAll`, the earlier ones stay.
  void end(const std::vector<std::string> &read, bool areAll);

  /// Whether something has changed since the last look, or since begin().
  bool look(const std::string &path, const LintOptions &options);
  /// Before the first analysis ends, it may hold any real path.
  bool mayHold(const std::string &file) const { return !hasEnded || files.contains(file); }

private:
  /// Zero for no file.
  using Stamps = std::map<std::string, uint64_t>;

  /// Those that say how to lint it. They are sought anew at each look, so that no analysis has to
  /// succeed for them to be known.
  Stamps settings;
  Stamps files;
  std::chrono::nanoseconds startedAt{};
  bool hasEnded = false;
};

} // namespace warplint
