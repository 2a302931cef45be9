#include "cli/Commands.h"
#include "cli/Probe.h"
#include "cli/Run.h"
#include "finding/Json.h"
#include "report/Text.h"

#include <llvm/Support/Process.h>

namespace warplint {
namespace {

void print(const Report &report, const Options &options) {
  llvm::raw_fd_ostream &out = llvm::outs();
  if (options.format == Options::Format::Json) {
    out << toJson(report);
  } else {
    const bool isWanted = llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
    out.enable_colors(options.useColour.value_or(isWanted && out.has_colors()));
    printFindings(out, report.findings);
  }
  out.flush();
  printSummary(llvm::errs(), report);
}

ExitStatus statusOf(const Report &report, std::optional<Severity> failOn) {
  if (llvm::is_contained(llvm::map_range(report.files, std::mem_fn(&FileSummary::status)),
                         FileStatus::Failed))
    return ExitStatus::Trouble;
  const bool fails = failOn && llvm::any_of(report.findings, [&](const Finding &finding) {
                       return finding.severity >= *failOn && !finding.isRefuted();
                     });
  return fails ? ExitStatus::Findings : ExitStatus::Clean;
}

} // namespace

ExitStatus why(const Project &project, const Options &options) {
  const uint64_t printed = llvm::outs().tell();
  const Report report = lintProject(project, options);
  if (llvm::outs().tell() == printed)
    llvm::outs() << "no walk met an access to a buffer or an array on line " << options.askedLine
                 << '\n';
  llvm::outs().flush();
  printReasons(llvm::errs(), report);
  return statusOf(report, std::nullopt);
}

ExitStatus lint(const Project &project, const Options &options) {
  if (project.thirdPartyFiles > 0)
    llvm::errs() << "passed over " << counted(project.thirdPartyFiles, "file")
                 << " in third-party folders; name such a folder to lint it\n";
  if (project.units.empty())
    llvm::errs() << "no CUDA code was found\n";
  Report report = lintProject(project, options);
  const std::string trouble = options.command == Options::Command::Probe ? runProbe(report) : "";
  print(report, options);
  return trouble.empty() ? statusOf(report, options.failOn) : fail(trouble);
}

ExitStatus merge(const Options &options) {
  Report all;
  for (const std::string &path : options.project.paths) {
    const std::variant<Report, std::string> part = readReport(path);
    if (const auto *cause = std::get_if<std::string>(&part))
      return fail(*cause);
    llvm::append_range(all.checks, std::get<Report>(part).checks);
    llvm::append_range(all.files, std::get<Report>(part).files);
    llvm::append_range(all.findings, std::get<Report>(part).findings);
  }
  std::ranges::sort(all.checks);
  all.checks.erase(llvm::unique(all.checks), all.checks.end());
  // A file that failed in any part has not been shown to be clean.
  std::ranges::stable_sort(all.files, [](const FileSummary &left, const FileSummary &right) {
    return std::tie(left.path, right.status) < std::tie(right.path, left.status);
  });
  all.files.erase(std::ranges::unique(all.files, {}, &FileSummary::path).begin(), all.files.end());
  mergeFindings(all.findings);
  print(all, options);
  return statusOf(all, options.failOn);
}

} // namespace warplint
