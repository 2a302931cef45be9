// The lines of a work tree that differ from a revision. Git is asked only for stored objects: its
// diff would run the filters and monitors that a repository's configuration names.
#pragma once

#include "finding/Finding.h"

#include <filesystem>
#include <set>

namespace warplint {

class Changes {
public:
  /// Since the commit that `revision` and HEAD have in common. Throws std::runtime_error, with the
  /// cause, if Git cannot find it. Files that are no sources by their names count if they are
  /// `included`.
  Changes(const std::filesystem::path &root, const std::string &revision,
          const std::set<std::filesystem::path> &included);

  /// Real paths, with those of deleted files.
  std::set<std::filesystem::path> files() const;
  /// Whether its place, or that of a note, has a changed line.
  bool touch(const Finding &finding) const;

  /// Compares a changed file again, after an edit has moved its lines.
  void refresh(const std::filesystem::path &file);

  /// Of the changed files that still exist.
  std::map<std::filesystem::path, std::string> oldTexts;

private:
  std::map<std::filesystem::path, std::set<unsigned>> lines;
};

} // namespace warplint
