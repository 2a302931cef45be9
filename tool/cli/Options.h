// The command line.
#pragma once

#include "Check.h"
#include "cli/Workers.h"
#include "project/Project.h"

#include <llvm/Support/Error.h>

namespace warplint {

enum class ExitStatus : uint8_t { Clean, Findings, Trouble };

struct Options {
  enum class Command : uint8_t { Lint, ListChecks, Explain, Doctor, Why, Probe, Merge };
  enum class Format : uint8_t { Text, Json };

  Command command = Command::Lint;
  ProjectOptions project;
  AssumedLaunch assumed;
  /// For `explain`, the one to explain.
  std::vector<const Check *> checks;
  Format format = Format::Text;
  /// Nothing if no finding fails the run.
  std::optional<Severity> failOn = Severity::Warning;
  /// Nothing to decide by the terminal.
  std::optional<bool> useColour;
  bool dumpsTrace = false;
  /// For `why`, the real path and the line that are asked about.
  std::filesystem::path askedFile;
  unsigned askedLine = 0;

  WorkerLimits limits;
};

/// Gives an exit status instead once it has printed help, the version or an error.
std::variant<Options, ExitStatus> parseOptions(int argc, char **argv);

/// Prints `warplint: error: ...`.
ExitStatus fail(const llvm::Twine &message);

} // namespace warplint
