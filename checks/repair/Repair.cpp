#include "repair/Repair.h"

#include "repair/Calls.h"
#include "repair/Expressions.h"

namespace warplint {

void makeFixes(const ParsedFile &file, llvm::ArrayRef<Note> checkedCalls,
               llvm::ArrayRef<ProjectFunction> projectFunctions, std::vector<Finding> &findings) {
  if (llvm::none_of(findings, [](const Finding &finding) { return finding.remedy.has_value(); }))
    return;
  Outline outline(file);
  Checkers checkers(outline, file.preprocessor, checkedCalls, projectFunctions);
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
