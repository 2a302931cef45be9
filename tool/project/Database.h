// compile_commands.json, as CMake and other build tools write it.
#pragma once

#include <llvm/Support/Error.h>

#include <filesystem>
#include <optional>
#include <vector>

namespace warplint {

struct CompileCommand {
  /// A real path.
  std::filesystem::path file;
  std::filesystem::path folder;
  std::vector<std::string> words;
};

class Database {
public:
  /// Takes the file, or the folder that holds it.
  static llvm::Expected<Database> load(std::filesystem::path path);
  /// Looks from `start` up to `root`, and in the usual build folders of each.
  static std::optional<std::filesystem::path> find(const std::filesystem::path &start,
                                                   const std::filesystem::path &root);

  std::filesystem::path path;
  std::vector<CompileCommand> commands;

  /// The file's own command; for one that has none, such as a header, its closest neighbour's.
  const CompileCommand *commandFor(const std::filesystem::path &file) const;
};

} // namespace warplint
