#include "lsp/Passes.h"

#include "run/Gate.h"

#include <llvm/ADT/StringExtras.h>

#include <sys/resource.h>

namespace warplint {
namespace {

/// The worker ends before it would pay to free it.
const Project &loadProject(const ProjectOptions &options) {
  Project &project = *new Project(options);
  if (llvm::Error error = project.load())
    throw std::runtime_error(toString(std::move(error)));
  return project;
}

/// Adds the files that the result depends on to `others`, even if it throws.
Report lintDocument(const LintOptions &options, std::vector<std::string> &others) {
  const Project &project = loadProject(options.project);
  if (!options.project.followsCalls && !project.hasUnfollowedCalls)
    return {};
  const std::string baseline = others.emplace_back(baselinePathOf(project, options));
  for (const Unit &unit : project.units)
    for (const FlagChoice &choice : unit.flagChoices)
      others.push_back(choice.origin);
  Linter &linter = *new Linter(project, options);
  Report report = visibleFindings(
      linter, baseline.empty() ? std::nullopt
                               : std::optional(Baseline(baseline, Baseline::IfAbsent::StartEmpty)));
  llvm::append_range(others, linter.linkedPaths);
  return report;
}

} // namespace

std::string analyseDocument(const std::string &path, LintOptions options) {
  options.project.paths = {path};
  std::vector<std::string> others;
  PartResult result;
  try {
    result.report = lintDocument(options, others);
  } catch (const std::runtime_error &error) {
    result.file().markFailed(error.what());
    // A wrong configuration's error begins with its path, which may be in another file's folder.
    const llvm::StringRef cause = error.what();
    if (const size_t at = cause.find(configurationName); at != llvm::StringRef::npos)
      others.push_back(cause.take_front(at + configurationName.size()).str());
  }
  result.printed = llvm::join(others, "\n");
  return result.serialize();
}

std::string previewDocument(const std::string &path, LintOptions options) {
  options.project.followsCalls = false;
  options.project.mostIncluders = 1;
  return analyseDocument(path, std::move(options));
}

std::string describeDocument(const std::string &path, LintOptions options) {
  lowerPriority();
  options.project.paths = {path};
  options.describesKernels = true;
  PartResult result;
  result.report = Linter(loadProject(options.project), options).run();
  result.report.findings.clear();
  return result.serialize();
}

void lowerPriority() {
  constexpr int niceness = 10;
  setpriority(PRIO_PROCESS, 0, niceness);
}

} // namespace warplint
