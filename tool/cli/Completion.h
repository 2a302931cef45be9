// Completion scripts, made from the same definitions as --help.
#pragma once

#include <string>
#include <vector>

namespace warplint {

struct CommandLine {
  struct Option {
    std::string name;
    std::string help;
    bool takesValue = false;
    /// Separated by blanks. With none, file names are offered.
    std::string choices;
  };
  std::vector<Option> options;
  /// Each with its help.
  std::vector<std::pair<std::string, std::string>> commands;
  std::string checks;
};

/// For bash, zsh or fish.
std::string completionScript(const std::string &shell, const CommandLine &line);

} // namespace warplint
