#include "cli/Commands.h"
#include "cli/Probe.h"
#include "finding/Json.h"
#include "report/Combine.h"
#include "report/Formats.h"
#include "report/KernelPage.h"
#include "report/KernelText.h"
#include "report/Profile.h"
#include "rules/Check.h"
#include "run/Fixer.h"
#include "run/Gate.h"
#include "system/AtomicFile.h"

#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/Process.h>

namespace warplint {
namespace {

llvm::raw_ostream &colouredOutput(const Options &options) {
  llvm::raw_fd_ostream &out = llvm::outs();
  const bool isWanted = llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  out.enable_colors(options.useColour.value_or(isWanted && out.has_colors()));
  return out;
}

void print(const Report &report, const Options &options) {
  static const std::map<std::string, std::string (*)(const Report &)> writers{{"json", toJson},
                                                                              {"sarif", toSarif},
                                                                              {"github", toGitHub},
                                                                              {"gitlab", toGitLab},
                                                                              {"html", toHtml}};
  printPreface(llvm::errs(), report);
  if (const auto writer = writers.find(options.format); writer != writers.end())
    llvm::outs() << writer->second(report);
  else
    printFindings(colouredOutput(options), report.findings);
  llvm::outs().flush();
}

void printKernelReport(const Report &report, const Options &options) {
  if (options.format == "text")
    printKernels(colouredOutput(options), report);
  else
    llvm::outs() << (options.format == "json" ? toJson(report) : toKernelPage(report));
  llvm::outs().flush();
  printKernelSummary(llvm::errs(), report);
}

bool hasFile(const Report &report, FileStatus status) {
  return std::ranges::find(report.files, status, &FileSummary::status) != report.files.end();
}

ExitStatus statusOf(const Report &report, const Options &options,
                    const Configuration &configuration) {
  if (hasFile(report, FileStatus::Failed))
    return ExitStatus::Trouble;
  if ((options.failsOnPartial || configuration.failsOnPartial) &&
      hasFile(report, FileStatus::Partial))
    return fail("a file was only partly analysed, and --fail-on-partial is set");
  if (report.describesKernels && hasKernelFormat(options) && !options.failOn)
    return ExitStatus::Clean;
  const std::optional<Severity> failOn =
      severityNamed(options.failOn.value_or(configuration.failOn.value_or("warning")));
  const bool fails = failOn && llvm::any_of(report.findings, [&](const Finding &finding) {
                       return finding.severity >= *failOn && !finding.isRefuted();
                     });
  return fails ? ExitStatus::Findings : ExitStatus::Clean;
}

/// Read before the analysis, so that a wrong one costs no time.
std::optional<Baseline> openBaseline(const Options &options, const std::string &usualPath) {
  if (!options.baselineToWrite.empty())
    return Baseline(options.baselineToWrite, Baseline::IfAbsent::StartEmpty);
  if (usualPath.empty() && options.prunesBaseline)
    throw std::runtime_error(
        "--prune-baseline needs --baseline, or a baseline in the configuration");
  return usualPath.empty() ? std::nullopt
                           : std::optional(Baseline(usualPath, Baseline::IfAbsent::Fail));
}

void updateBaseline(std::optional<Baseline> &baseline, const Report &report,
                    const Options &options) {
  if (options.prunesBaseline) {
    const auto dropped = static_cast<int64_t>(baseline->prune(report));
    baseline->save();
    llvm::errs() << "dropped " << counted(dropped, "finding") << " from the baseline\n";
  } else if (!options.baselineToWrite.empty()) {
    baseline->accept(report);
    baseline->save();
    llvm::errs() << "accepted " << counted(std::ssize(report.findings), "finding") << " into '"
                 << options.baselineToWrite << "'\n";
  }
}

void printPassedOver(const Project &project) {
  if (project.thirdPartyFiles > 0)
    llvm::errs() << "passed over " << counted(project.thirdPartyFiles, "file")
                 << " in third-party folders; name such a folder to lint it\n";
  if (project.excludedFiles > 0)
    llvm::errs() << "passed over " << counted(project.excludedFiles, "file")
                 << " that the configuration excludes\n";
  else if (project.units.empty())
    llvm::errs() << "no CUDA code was found\n";
}

/// Carries out --fix, --diff or --export-fixes.
void repair(Fixer &fixer, const Options &options) {
  if (!options.exportPath.empty()) {
    if (const std::error_code error = replaceFile(options.exportPath, {fixer.exportFixes()}))
      throw std::runtime_error("'" + options.exportPath +
                               "' cannot be written: " + error.message());
    return;
  }
  fixer.fixInMemory();
  if (options.printsDiff)
    return fixer.printDiff(llvm::outs());
  const unsigned files = fixer.write();
  llvm::errs() << "made " << fixer.applied() << (fixer.applied() == 1 ? " fix in " : " fixes in ")
               << counted(files, "file") << '\n';
}

} // namespace

ExitStatus why(const Project &project, const Options &options) {
  const uint64_t printed = llvm::outs().tell();
  const Report report = Linter(project, options).run();
  printVerdicts(llvm::outs(), report);
  if (llvm::outs().tell() == printed)
    llvm::outs() << "no walk met an access on line " << options.askedLine
                 << ", and no check has a verdict on it\n";
  llvm::outs().flush();
  printReasons(llvm::errs(), report);
  printRemarks(llvm::errs(), report);
  return hasFile(report, FileStatus::Failed) ? ExitStatus::Trouble : ExitStatus::Clean;
}

ExitStatus kernels(const Project &project, const Options &options) {
  printPassedOver(project);
  Linter linter(project, options);
  Report report = linter.run();
  const std::string trouble = options.probes ? runProbe(report, options) : "";
  Hidden hidden;
  applySettings(report, linter, hidden);
  printKernelReport(report, options);
  if (options.profiles)
    printProfile(llvm::errs(), report, linter.cacheHits);
  return trouble.empty() ? statusOf(report, options, project.mainConfiguration()) : fail(trouble);
}

ExitStatus lint(const Project &project, const Options &options) {
  printPassedOver(project);
  std::optional<Baseline> baseline = openBaseline(options, baselinePathOf(project, options));
  // The program ends before it would pay to free it.
  Linter &linter = *new Linter(project, options);
  llvm::BuryPointer(&linter);
  Fixer fixer(linter, baseline, options.takesUnsafeFixes);
  if (options.fixes || options.printsDiff || !options.exportPath.empty())
    repair(fixer, options);
  Report report = linter.run();
  std::vector<std::string> troubles = fixer.problems;
  if (options.command == Options::Command::Probe)
    if (const std::string trouble = runProbe(report, options); !trouble.empty())
      troubles.push_back(trouble);
  Hidden hidden;
  if (!options.dumpsTrace)
    applySettings(report, linter, hidden);
  updateBaseline(baseline, report, options);
  hideOld(report, linter, baseline, hidden);
  fixer.withdrawRefused(report);
  if (options.printsDiff) {
    llvm::outs().flush();
    printReasons(llvm::errs(), report);
    llvm::errs() << "this would make " << fixer.applied()
                 << (fixer.applied() == 1 ? " fix\n" : " fixes\n");
  } else {
    print(report, options);
    printSummary(llvm::errs(), report, hidden);
  }
  if (options.profiles)
    printProfile(llvm::errs(), report, linter.cacheHits);
  llvm::for_each(troubles, fail);
  const ExitStatus status = troubles.empty()
                                ? statusOf(report, options, project.mainConfiguration())
                                : ExitStatus::Trouble;
  if (!options.printsDiff || status == ExitStatus::Trouble)
    return status;
  return fixer.applied() > 0 ? ExitStatus::Findings : ExitStatus::Clean;
}

ExitStatus merge(const Options &options) {
  std::vector<Report> parts;
  for (const std::string &path : options.project.paths) {
    std::variant<Report, std::string> part = readReport(path);
    if (const auto *cause = std::get_if<std::string>(&part))
      return fail(*cause);
    parts.push_back(std::get<Report>(std::move(part)));
  }
  Report all = combine(parts);
  if (all.isFiltered && (options.prunesBaseline || !options.baselineToWrite.empty()))
    return fail("these files lack what a baseline or --since has hidden, so accepted findings "
                "would be lost; make them with --no-baseline");
  // The configuration's baseline has been applied to each part already.
  std::optional<Baseline> baseline = openBaseline(options, options.baseline);
  updateBaseline(baseline, all, options);
  Hidden hidden;
  if (baseline)
    baseline->hide(all, hidden);
  if (all.describesKernels && hasKernelFormat(options)) {
    printKernelReport(all, options);
  } else {
    print(all, options);
    printSummary(llvm::errs(), all, hidden);
  }
  ProjectOptions here = options.project;
  here.paths.clear();
  return statusOf(all, options, Project(here).mainConfiguration());
}

} // namespace warplint
