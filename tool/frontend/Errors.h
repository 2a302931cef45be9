// Sorts Clang's errors into those that cost the analysis something and those that do not.
#pragma once

#include "finding/Finding.h"

#include <clang/Basic/Diagnostic.h>

namespace warplint {

class ErrorCollector : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &info) override;

  /// Where the program's own code did not parse.
  std::vector<clang::SourceLocation> places;
  void summarize(FileSummary &summary) const;

private:
  std::vector<std::string> messages;
};

} // namespace warplint
