// What the cache keeps of a part, and under which key.
#pragma once

#include "cache/Inputs.h"
#include "cache/Store.h"
#include "run/Part.h"

namespace warplint {

/// What a parse has looked at.
struct ParseInputs {
  Inputs files;
  /// The headers that were looked for in the project, each with its folder.
  std::vector<std::pair<std::string, std::string>> lookups;
};

/// Names all that its parse depends on, but for its headers. With the file's own contents in it,
/// the results for two branches stay side by side.
std::string parseKeyOf(const Part &part);
/// Names all that its analysis depends on, but for the code.
std::string analysisKeyOf(const Part &part, const LintOptions &options);

std::string hashOfSource(const std::string &path);

/// `module` is empty for a part that was analysed right after its parse. False on a failure.
bool storeParse(const Store &store, llvm::StringRef key, const ParseInputs &inputs,
                llvm::StringRef result, llvm::StringRef module);

struct StoredParse {
  PartResult result;
  llvm::StringRef module;
  /// Keeps the module's bytes alive.
  std::shared_ptr<const void> memory;
};

/// Just after storeParse(). False if the entry is gone again.
bool mapModule(const Store &store, llvm::StringRef key, StoredParse &parse);

/// Nothing unless every input is as it was then.
std::optional<StoredParse> findParse(const Store &store, llvm::StringRef key, const Unit &unit,
                                     Inputs::Validator &validator);

} // namespace warplint
