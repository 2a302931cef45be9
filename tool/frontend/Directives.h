// The includes at the top of a file, which can be compiled apart from the rest of it.
#pragma once

#include <string>
#include <vector>

namespace warplint {

struct LeadingDirectives {
  /// Without comments and blank lines, so that files which differ only in those share a preamble.
  /// Empty if there is no include among them.
  std::string text;
  /// The names in quotes, and an empty one for each that is not spelled out.
  std::vector<std::string> quotedNames;
  /// Where they are in the file, as offset and length.
  std::vector<std::pair<size_t, size_t>> spans;

  /// Blanks them out. Every other byte keeps its line and column.
  void removeFrom(std::string &file) const;
};

LeadingDirectives leadingDirectivesOf(const std::string &file);

/// What a file is sure to include before its first declaration.
struct Opening {
  struct Include {
    std::string name;
    bool isQuoted = false;
  };
  std::vector<Include> includes;
  /// Nothing but a guard comes before the first of them.
  bool startsWithInclude = false;
  /// Including the file a second time does nothing.
  bool isGuarded = false;
};

Opening openingOf(const std::string &file);

} // namespace warplint
