// Sorts Clang's errors: those that cost the analysis nothing, those that nvcc raises too and that
// are findings, those that leave a hole in the tree, and those that end the parse.
#pragma once

#include "engine/trace/Trace.h"
#include "finding/Report.h"

#include <clang/Basic/Diagnostic.h>

namespace clang {
class DeclContext;
} // namespace clang

namespace warplint {

class ErrorCollector : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &info) override;

  struct Error {
    clang::SourceLocation place;
    std::string message;
    std::optional<Misuse::Kind> misuse;
    /// For a misuse, the function that it is about.
    clang::SourceLocation declaration;
  };
  /// In the program's own code.
  std::vector<Error> errors;

  /// nvcc only warns of a `__shared__` object with a constructor. If Clang has just rejected one,
  /// takes that back before anything refers to it.
  void reviveShared(const clang::DeclContext &scope);

  std::vector<clang::SourceLocation> places() const;
  void summarize(FileSummary &summary) const;

private:
  /// A macro of a missing header may be what makes the function one for the device.
  bool hasBrokenHead(const clang::SourceManager &sources, clang::SourceLocation name) const;
  void addNote(const clang::Diagnostic &note);
  void addWrongSideCall(const clang::Diagnostic &info);

  bool notesAreForLastError = false;
  bool hasRejectedShared = false;
};

} // namespace warplint
