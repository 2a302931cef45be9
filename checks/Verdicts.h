// Turns what the checks weighed, and what the evaluator left out, into what the user is shown.
#pragma once

#include "rules/Check.h"

namespace warplint {

class VerdictList {
public:
  /// Without `keepsAll`, only the unknowns that caps and passed-over code caused are kept.
  VerdictList(const Trace &trace, bool keepsAll);

  /// A check's answers. One that holds in a walk which did not see everything becomes unknown.
  void add(std::string_view check, const WeighedSites &sites);
  /// Work that all checks share was left undone.
  void addSkipped(const Reason &reason) { skipped.push_back(reason); }
  /// Fills the file's `unknowns` and `verdicts`, and adds a few remarks.
  void summarise(FileSummary &summary) const;

private:
  void findDoubts();
  PlacedVerdict unknownAt(SiteId site, std::string_view check, const Reason &reason) const;

  const Trace &trace;
  bool keepsAll;
  std::vector<Reason> skipped;
  std::vector<PlacedVerdict> capped;
  std::vector<PlacedVerdict> all;
  /// For each line, why what the walks saw of it may not be all that happens there.
  std::map<std::pair<std::string_view, unsigned>, Reason> doubts;
};

} // namespace warplint
