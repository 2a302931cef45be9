#include "cli/Lint.h"

#include "Analysis.h"
#include "finding/Json.h"
#include "frontend/Parse.h"
#include "project/Files.h"
#include "project/Source.h"
#include "report/Text.h"

#include <llvm/Support/Process.h>

namespace warplint {
namespace {

/// What a worker sends back: a report as JSON, then, after a null character, the trace's dump.
std::string lintFile(const ParseJob &job, const Options &options) {
  Report report;
  FileSummary &summary = report.files.emplace_back();
  summary.path = job.path;
  std::string dumped;
  if (llvm::Error error = readSource(job.path).takeError()) {
    summary.markFailed(toString(std::move(error)));
  } else {
    Trace trace;
    if (!job.flags.architectures.empty())
      trace.architecture = job.flags.architectures.back();
    trace.hasPerThreadDefaultStream = job.flags.hasPerThreadDefaultStream();
    summary.arch = trace.architecture.name();
    parseAndEvaluate(job, trace, summary);
    report.findings = runChecks(trace, options.checks, summary);
    if (options.dumpsTrace)
      dumped = dump(trace);
  }
  return toJson(report) + '\0' + dumped;
}

Report lintAll(const std::vector<ParseJob> &jobs, const Options &options) {
  const std::vector<WorkerResult> results = runInWorkers(
      jobs.size(), options.limits, [&](size_t index) { return lintFile(jobs[index], options); });
  Report all;
  for (const auto &[job, result] : llvm::zip(jobs, results)) {
    const auto [json, dumped] = llvm::StringRef(result.output).split('\0');
    std::optional<Report> report = result.failure.empty() ? reportFromJson(json) : std::nullopt;
    if (report) {
      llvm::outs() << dumped;
      llvm::append_range(all.files, report->files);
      llvm::append_range(all.findings, report->findings);
    } else {
      all.files.emplace_back().path = job.path;
      all.files.back().markFailed(result.failure.empty() ? "its worker gave no result"
                                                         : result.failure);
    }
  }
  mergeFindings(all.findings);
  return all;
}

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
                       return finding.severity >= *failOn;
                     });
  return fails ? ExitStatus::Findings : ExitStatus::Clean;
}

} // namespace

ExitStatus lint(const Options &options) {
  const CompileFlags flags = translateFlags(options.compilerFlags, {});
  if (!flags.problems.empty())
    return fail(flags.problems.front());
  std::optional<Toolkit> toolkit;
  if (!options.ignoresToolkit)
    toolkit = options.toolkitFolder.empty() ? findToolkit() : toolkitAt(options.toolkitFolder);
  if (!toolkit && !options.toolkitFolder.empty())
    return fail("there are no CUDA headers under '" + options.toolkitFolder + "'");
  std::vector<std::string> files;
  if (llvm::Error error = collectFiles(options.paths).moveInto(files))
    return fail(toString(std::move(error)));
  std::vector<ParseJob> jobs;
  for (const std::string &file : files)
    jobs.push_back({file, flags, toolkit});
  const Report report = lintAll(jobs, options);
  print(report, options);
  return statusOf(report, options.failOn);
}

} // namespace warplint
