// The command line.
#pragma once

#include "Check.h"
#include "cli/Workers.h"

#include <llvm/Support/Error.h>

namespace warplint {

enum class ExitStatus : uint8_t { Clean, Findings, Trouble };

struct Options {
  enum class Command : uint8_t { Lint, ListChecks, Explain };
  enum class Format : uint8_t { Text, Json };

  Command command = Command::Lint;
  std::vector<std::string> paths;
  /// What follows `--`.
  std::vector<std::string> compilerFlags;
  /// For `explain`, the one to explain.
  std::vector<const Check *> checks;
  Format format = Format::Text;
  /// Nothing if no finding fails the run.
  std::optional<Severity> failOn = Severity::Warning;
  /// Nothing to decide by the terminal.
  std::optional<bool> useColour;
  bool dumpsTrace = false;
  std::string toolkitFolder;
  bool ignoresToolkit = false;
  WorkerLimits limits;
};

/// Gives an exit status instead once it has printed help, the version or an error.
std::variant<Options, ExitStatus> parseOptions(int argc, char **argv);

/// Prints `warplint: error: ...`.
ExitStatus fail(const llvm::Twine &message);

} // namespace warplint
