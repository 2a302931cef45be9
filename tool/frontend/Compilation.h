// How Clang is set up for a file, the same for its preambles as for its own parse.
#pragma once

#include "frontend/FileSystem.h"
#include "project/Project.h"

namespace clang {
class CompilerInvocation;
class DiagnosticConsumer;
class FrontendAction;
} // namespace clang

namespace warplint {

class Compilation {
public:
  Compilation(const Unit &unit, const Architecture &architecture, Inputs &inputs,
              clang::DiagnosticConsumer &errors);

  const Unit &unit;
  /// Without the file's name.
  std::vector<std::string> command;
  SourceFiles files;
  /// Null if the driver rejected the command.
  std::shared_ptr<clang::CompilerInvocation> invocation;
  HeaderIndex::Inference inferred;

  /// In the order in which they are searched for a name in angle brackets.
  std::vector<HeaderIndex::SearchFolder> searchFolders() const;
  /// Later parses start where this precompiled header ends. The bytes must stay alive.
  void continueFrom(llvm::StringRef header, size_t layer);
  void run(clang::FrontendAction &action, clang::DiagnosticConsumer &errors) const;
};

} // namespace warplint
