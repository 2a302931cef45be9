// Every path that a parse looked at, found or not, and what was there.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>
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
  void adopt(llvm::StringRef serialized) { adopted += serialized; }

  /// False if something was changed after it was noted.
  bool areSteady() const;
  std::string serialize() const;

  /// Answers for many sets of inputs, and looks at each path once.
  class Validator {
  public:
    bool areUnchanged(llvm::StringRef serialized);

  private:
    bool areAllUnchanged(llvm::StringRef records);

    llvm::StringMap<std::pair<uint64_t, uint64_t>> known;
    /// By their hashes, as most files have the same preambles.
    std::map<uint64_t, bool> lists;
  };

private:
  bool hashesContents;
  llvm::StringMap<uint64_t> stamps;
  std::string records;
  std::string adopted;
};

} // namespace warplint
