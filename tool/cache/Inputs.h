// Every path that a parse looked at, found or not, and what was there.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <optional>
#include <string>

namespace warplint {

class Inputs {
public:
  /// Without hashes, it can only tell whether something changed during the parse.
  explicit Inputs(bool hashesContents) : hashesContents(hashesContents) {}

  /// Call before the path is looked at.
  void note(llvm::StringRef path);
  /// The same for a folder whose names are listed.
  void noteListing(llvm::StringRef folder) { note(folder.str() + "/"); }
  /// Adds the inputs of a preamble that is used.
  void adopt(llvm::StringRef serialized);

  /// False if something was changed after it was noted.
  bool areSteady() const;
  std::string serialize() const;

  /// Answers for many sets of inputs, and looks at each path once.
  class Validator {
  public:
    bool areUnchanged(llvm::StringRef serialized);

  private:
    llvm::StringMap<std::pair<uint64_t, uint64_t>> known;
  };

private:
  bool hashesContents;
  /// Each path's stamp; none for those that were adopted.
  llvm::StringMap<std::optional<uint64_t>> stamps;
  std::string records;
};

} // namespace warplint
