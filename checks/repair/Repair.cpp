#include "repair/Repair.h"

#include "repair/Calls.h"
#include "repair/Expressions.h"

namespace warplint {

void completeFindings(const ParsedFile &file, clang::Preprocessor &preprocessor, const Trace &trace,
                      std::vector<Finding> &findings) {
  if (findings.empty())
    return;
  Outline outline(file);
  Checkers checkers(outline, preprocessor, trace);
  CallRepairs calls(outline, checkers);
  const auto fixFor = [&](const Remedy &remedy, const Spot &spot) {
    switch (remedy.kind) {
    case Remedy::CheckCall:
      return calls.checkCall(remedy, spot);
    case Remedy::CheckLaunch:
      return calls.checkLaunch(remedy, spot);
    case Remedy::Release:
      return calls.release(remedy, spot);
    case Remedy::ReleaseField:
      return calls.releaseField(remedy, spot);
    case Remedy::Wait:
      return calls.wait(remedy, spot);
    case Remedy::Guard:
      return addGuard(outline, remedy, spot);
    case Remedy::RoundUp:
      return roundGridUp(outline, remedy, spot);
    case Remedy::Pad:
      return padRows(outline, remedy, spot);
    case Remedy::FloatLiterals:
      return addFloatSuffixes(outline, remedy, spot);
    }
    return Fix();
  };
  for (Finding &finding : findings) {
    if (const clang::FunctionDecl *function = outline.find(finding.location).function)
      finding.identity.function = function->getQualifiedNameAsString();
    const std::optional<Remedy> remedy = std::exchange(finding.remedy, std::nullopt);
    const Spot spot = remedy ? outline.find(remedy->place) : Spot();
    if (spot.path.empty())
      continue;
    Fix fix = fixFor(*remedy, spot);
    if (!fix.edits.empty() &&
        llvm::none_of(fix.edits, [](const Edit &edit) { return edit.range.line == 0; }))
      finding.fix = std::move(fix);
  }
}

} // namespace warplint
