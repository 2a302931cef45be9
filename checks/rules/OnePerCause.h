// A fault that has one cure in several places is one finding, with a note for each further place.
#pragma once

#include "rules/Check.h"

namespace warplint {

template <typename Cause> class OnePerCause {
public:
  explicit OnePerCause(Reporter &reporter) : reporter(reporter) {}

  /// `report` makes the finding, if the cause has none of this severity yet. Otherwise that one
  /// gets `again` as a note.
  void add(Cause cause, SiteId site, Provenance provenance, std::string_view again,
           llvm::function_ref<Diagnostic()> report) {
    const std::pair key(std::move(cause), severityOf(provenance));
    if (const auto first = findings.find(key); first != findings.end()) {
      first->second.note(site, "{0}", again);
      reporter.cover(site, provenance);
    } else {
      findings.emplace(key, report());
    }
  }

private:
  Reporter &reporter;
  std::map<std::pair<Cause, Severity>, Diagnostic> findings;
};

/// For a fault that runs through a file.
class FileHabit {
public:
  FileHabit(const Trace &trace, Reporter &reporter)
      : trace(trace), reporter(reporter), byFile(reporter) {}

  void add(SiteId site, Provenance provenance, std::string_view again,
           llvm::function_ref<Diagnostic()> report) {
    if (!reporter.hasReportedLine(site, provenance) && !trace.sites[site].isInLibrary)
      byFile.add(trace.sites[site].location.file, site, provenance, again, report);
  }

private:
  const Trace &trace;
  Reporter &reporter;
  OnePerCause<std::string> byFile;
};

} // namespace warplint
