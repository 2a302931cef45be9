#include "run/Gate.h"

#include "project/Files.h"
#include "project/Source.h"
#include "report/Combine.h"
#include "report/Suppressions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/xxhash.h>

namespace warplint {
namespace {

using llvm::StringRef;

std::string codeOf(StringRef line) {
  constexpr size_t longest = 200;
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(line.split("//").first, words);
  return llvm::json::fixUTF8(llvm::join(words, " ").substr(0, longest));
}

void identify(Finding &finding, SourceLines &sources) {
  const llvm::ArrayRef<StringRef> lines = sources.of(finding.location.file);
  const size_t own = finding.location.line - 1;
  if (own >= lines.size())
    return;
  const auto hashOfNearest = [](const auto &others) {
    constexpr size_t neighbours = 2;
    std::vector<std::string> nearest;
    for (auto line = others.begin(); line != others.end() && nearest.size() < neighbours; ++line)
      if (std::string code = codeOf(*line); !code.empty())
        nearest.push_back(std::move(code));
    return llvm::utohexstr(static_cast<uint16_t>(llvm::xxh3_64bits(llvm::join(nearest, "\n"))),
                           true, 4);
  };
  finding.identity.code = codeOf(lines[own]);
  finding.identity.surroundings = hashOfNearest(llvm::reverse(lines.take_front(own))) + ":" +
                                  hashOfNearest(lines.drop_front(own + 1));
}

class SettingsByFile {
public:
  explicit SettingsByFile(const Project &project) : project(project) {}

  const Settings &operator()(const std::string &file) {
    const auto [entry, isNew] = known.try_emplace(file);
    if (isNew)
      entry->second = project.settingsFor(realPath(file));
    return entry->second;
  }

private:
  const Project &project;
  std::map<std::string, Settings> known;
};

/// A comment can be called unused only if all that might need it was analysed.
void addUnusedSuppressions(Report &report, const Linter &linter, Suppressions &suppressions,
                           SettingsByFile &settings) {
  for (const FileSummary &file : report.files) {
    for (const std::string &path : llvm::concat<const std::string>(llvm::ArrayRef(file.path),
                                                                   llvm::ArrayRef(file.includes))) {
      if (!suppressions.areIn(path))
        continue;
      const bool areUsersKnown =
          kindOf(path) != FileKind::Header ||
          (!linter.changes && linter.project.foundHeaders.contains(realPath(path)));
      for (Finding &finding : suppressions.complaintsAbout(path, settings(path).checks)) {
        const bool isJudged = areUsersKnown && file.status == FileStatus::Complete;
        finding.source = file.path;
        if (isJudged || finding.severity > Severity::Advice)
          report.findings.push_back(std::move(finding));
        else
          report.usedSuppressions.push_back(finding.location);
      }
    }
  }
}

/// Lints with the changed files as they were, wherever `present` findings come from.
std::vector<Finding> findingsBefore(const Changes &changes, llvm::ArrayRef<Finding> present,
                                    LintOptions options) {
  std::map<std::filesystem::path, std::optional<std::string>> shown;
  for (const auto &[path, text] : changes.oldTexts) {
    const std::string *unsaved = unsavedBytes(path);
    shown[path] = unsaved != nullptr ? std::optional(*unsaved) : std::nullopt;
    setUnsaved(path, text);
  }
  options.since.clear();
  options.showsProgress = options.isForEditor = false;
  Project project(options.project);
  if (llvm::Error error = project.load())
    throw std::runtime_error(toString(std::move(error)));
  Linter linter(project, options);
  std::set<std::filesystem::path> files;
  for (const Finding &finding : present)
    files.insert(realPath(finding.source));
  files.merge(changes.files());
  linter.narrowTo(files);
  Report report = linter.run();
  Hidden hidden;
  applySettings(report, linter, hidden);
  for (auto &[path, text] : shown)
    setUnsaved(path, std::move(text));
  return report.findings;
}

/// A finding that touches no changed line is new all the same if a changed macro, constant or
/// callee brought it about.
unsigned hideUnchanged(Report &report, const Linter &linter, const Changes &changes) {
  const auto keyOf = [](const Finding &finding) {
    return std::tuple(finding.check, finding.severity, finding.location.file,
                      finding.identity.code);
  };
  if (llvm::all_of(report.findings, [&](const Finding &one) { return changes.touch(one); }))
    return 0;
  if (!linter.earlierFindings)
    linter.earlierFindings = findingsBefore(changes, report.findings, linter.options);
  std::map<decltype(keyOf(Finding())), int> earlier;
  for (const Finding &finding : *linter.earlierFindings)
    ++earlier[keyOf(finding)];
  return std::erase_if(report.findings, [&](const Finding &finding) {
    return !changes.touch(finding) && earlier[keyOf(finding)]-- > 0;
  });
}

} // namespace

void applySettings(Report &report, const Linter &linter, Hidden &hidden) {
  SettingsByFile settings(linter.project);
  SourceLines sources;
  Suppressions suppressions(sources, linter.project.catalogue());
  addUnusedSuppressions(report, linter, suppressions, settings);
  std::erase_if(report.findings, [&](const Finding &finding) {
    const Settings &own = settings(finding.location.file);
    return own.isExcluded || !own.checks.contains(finding.check);
  });
  hidden.byComments = std::erase_if(report.findings, [&](const Finding &finding) {
    return suppressions.hide(finding, report.usedSuppressions);
  });
  settle(report);
  for (Finding &finding : report.findings) {
    const auto &severities = settings(finding.location.file).severities;
    if (const auto given = severities.find(finding.check); given != severities.end())
      finding.severity = given->second;
    if (finding.fix && settings(finding.fix->edits.front().range.file).isExcluded)
      finding.fix.reset();
    identify(finding, sources);
  }
}

std::string baselinePathOf(const Project &project, const LintOptions &options) {
  return options.baseline.empty() && !options.ignoresBaseline ? project.mainConfiguration().baseline
                                                              : options.baseline;
}

void hideOld(Report &report, const Linter &linter, const std::optional<Baseline> &baseline,
             Hidden &hidden) {
  if (baseline)
    baseline->hide(report, hidden);
  report.isFiltered = report.isFiltered || linter.changes;
  if (linter.changes)
    hidden.asUnchanged = hideUnchanged(report, linter, *linter.changes);
}

Report visibleFindings(Linter &linter, const std::optional<Baseline> &baseline) {
  Report report = linter.run();
  Hidden hidden;
  applySettings(report, linter, hidden);
  hideOld(report, linter, baseline, hidden);
  return report;
}

} // namespace warplint
