#include "frontend/Errors.h"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

using namespace clang;

constexpr size_t mostMessages = 3;

/// nvcc accepts these, and Clang keeps the code in its tree all the same.
bool isHarmless(unsigned id) {
  switch (id) {
  case diag::err_ref_bad_target:
  case diag::err_shared_var_init:
  case diag::err_dynamic_var_init:
  case diag::err_cuda_extern_shared:
  case diag::err_requires_positive_value:
  case diag::err_pragma_loop_invalid_argument_type:
  case diag::err_target_unsupported_type:
    return true;
  default:
    return false;
  }
}

} // namespace

void ErrorCollector::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &info) {
  if (level < DiagnosticsEngine::Error || isHarmless(info.getID()))
    return;
  std::string where;
  if (info.hasSourceManager() && info.getLocation().isValid()) {
    const SourceManager &sources = info.getSourceManager();
    const SourceLocation place = sources.getExpansionLoc(info.getLocation());
    if (sources.isInSystemHeader(place) && getenv("WL_SYS") == nullptr)
      return;
    const PresumedLoc presumed = sources.getPresumedLoc(place, false);
    if (presumed.isValid())
      where = llvm::formatv("{0}:{1}:{2}: ", presumed.getFilename(), presumed.getLine(),
                            presumed.getColumn());
  }
  places.push_back(info.getLocation());
  if (messages.size() < mostMessages) {
    SmallString<128> text;
    info.FormatDiagnostic(text);
    messages.push_back(where + text.str().str());
  }
}

void ErrorCollector::summarize(FileSummary &summary) const {
  for (const std::string &message : messages)
    summary.markPartial(message);
  if (places.size() > messages.size())
    summary.markPartial(
        llvm::formatv("{0} more places did not parse", places.size() - messages.size()));
}

} // namespace warplint
