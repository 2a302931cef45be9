#include "finding/Finding.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace warplint {

std::string_view nameOf(Severity severity) {
  constexpr std::array<std::string_view, 3> names{"advice", "warning", "error"};
  return names[static_cast<size_t>(severity)];
}

std::optional<Severity> severityNamed(std::string_view name) {
  for (const Severity severity : {Severity::Advice, Severity::Warning, Severity::Error})
    if (nameOf(severity) == name)
      return severity;
  return std::nullopt;
}

std::string_view nameOf(FileStatus status) {
  constexpr std::array<std::string_view, 3> names{"complete", "partial", "failed"};
  return names[static_cast<size_t>(status)];
}

void mergeFindings(std::vector<Finding> &findings) {
  const auto place = [](const Finding &finding) {
    const Location &at = finding.location;
    return std::tie(at.file, at.line, at.column, finding.check);
  };
  std::ranges::stable_sort(findings, [&](const Finding &left, const Finding &right) {
    return place(left) != place(right) ? place(left) < place(right)
                                       : left.severity > right.severity;
  });
  const auto repeats = std::ranges::unique(findings, {}, place);
  findings.erase(repeats.begin(), repeats.end());
}

void FileSummary::markPartial(std::string reason) {
  status = std::max(status, FileStatus::Partial);
  if (std::ranges::find(reasons, reason) == reasons.end())
    reasons.push_back(std::move(reason));
}

void FileSummary::markFailed(std::string reason) {
  markPartial(std::move(reason));
  status = FileStatus::Failed;
}

} // namespace warplint
