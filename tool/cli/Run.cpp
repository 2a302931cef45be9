#include "cli/Run.h"

#include "Analysis.h"
#include "Why.h"
#include "finding/Json.h"
#include "frontend/Parse.h"
#include "project/Files.h"
#include "project/Source.h"

#include <set>

namespace warplint {
namespace {

namespace fs = std::filesystem;

void addNew(std::vector<std::string> &all, const std::vector<std::string> &more) {
  for (const std::string &item : more)
    if (!llvm::is_contained(all, item))
      all.push_back(item);
}

/// Adds what the parse for one more architecture showed.
void combine(FileSummary &all, const FileSummary &one) {
  all.status = std::max(all.status, one.status);
  addNew(all.reasons, one.reasons);
  addNew(all.remarks, one.remarks);
  addNew(all.includes, one.includes);
  addNew(all.flags, one.flags);
  all.instances = one.instances;
  all.arch += (all.arch.empty() ? "" : ",") + one.arch;
  for (const auto count : {&FileSummary::kernels, &FileSummary::kernelsAnalysed,
                           &FileSummary::accesses, &FileSummary::accessesDecided})
    all.*count = std::max(all.*count, one.*count);
}

/// What a worker sends back: text to print, a null character and a packed report.
std::string lintUnit(const Unit &unit, const Options &options) {
  Report report;
  FileSummary &file = report.files.emplace_back();
  file.remarks = unit.remarks;
  file.flags = unit.flags.arguments;
  for (const std::string &problem : unit.flags.problems)
    file.markPartial("in its compile command, " + problem);
  if (llvm::Error error = readSource(unit.path).takeError())
    abandonTask(toString(std::move(error)));
  if (unit.hasNoCuda) {
    file.remarks = {"passed over, as there is no CUDA in it"};
    return '\0' + pack(report);
  }
  std::string dumped;
  for (const Architecture &architecture : unit.architectures) {
    Trace trace;
    trace.architecture = architecture;
    trace.isArchitectureStated =
        !options.project.architectures.empty() || !unit.flags.architectures.empty();
    trace.assumed = options.assumed;
    trace.hasPerThreadDefaultStream = unit.flags.hasPerThreadDefaultStream();
    FileSummary summary;
    summary.arch = architecture.name();
    parseAndEvaluate(unit, trace, summary, abandonTask);
    llvm::append_range(report.findings, runChecks(trace, options.checks, summary));
    combine(file, summary);
    if (options.dumpsTrace)
      dumped += dump(trace);
    if (options.command == Options::Command::Why)
      dumped += explainAccesses(trace, [&](const Location &at) {
        return at.line == options.askedLine && realPath(at.file) == options.askedFile;
      });
  }
  return dumped + '\0' + pack(report);
}

class Run {
public:
  Run(const Project &project, const Options &options) : options(options), current(realPath(".")) {
    for (const Unit &unit : project.units)
      unitPaths.emplace(unit.realPath, unit.path);
  }

  Report report;
  /// The real paths of the headers that some unit has included.
  std::set<fs::path> included;

  void lint(const std::vector<const Unit *> &units) {
    const std::vector<WorkerResult> results =
        runInWorkers(units.size(), options.limits,
                     [&](size_t index) { return lintUnit(*units[index], options); });
    for (const auto &[unit, result] : llvm::zip(units, results)) {
      const auto [dumped, packed] = llvm::StringRef(result.output).split('\0');
      std::optional<Report> part = result.failure.empty() ? unpack(packed) : std::nullopt;
      if (!part) {
        part.emplace().files.emplace_back().markFailed(
            result.failure.empty() ? "its worker gave no result" : result.failure);
      }
      llvm::outs() << dumped;
      add(*unit, *part);
    }
  }

private:
  bool isForeign(const Unit &unit, const fs::path &real) const {
    return !unitPaths.contains(real) && isThirdParty(real, unit.headers->root);
  }

  /// One spelling for a file, however it was reached.
  std::string spell(const fs::path &real) const {
    if (const auto unit = unitPaths.find(real); unit != unitPaths.end())
      return unit->second;
    return isInside(real, current) ? real.lexically_relative(current) : real;
  }

  /// With paths from the current folder, so that the project can be probed elsewhere.
  void prepareForProbe(FileSummary &file) {
    for (std::string &flag : file.flags)
      for (const llvm::StringRef option : {"-I", "-isystem", "-iquote", "-idirafter", "--include="})
        if (llvm::StringRef path = flag; path.consume_front(option) && path.starts_with("/"))
          flag = option.str() + spell(realPath(path.str()));
    for (const std::string &path : llvm::concat<const std::string>(llvm::ArrayRef(file.path),
                                                                   llvm::ArrayRef(file.includes))) {
      const auto [entry, isNew] = hashes.try_emplace(path);
      if (isNew)
        entry->second = hashOfFile(path);
      file.hashes[path] = entry->second;
    }
    for (KernelSummary &kernel : file.instances) {
      kernel.location.file = spell(realPath(kernel.location.file));
      for (auto &[location, threads] : kernel.launches)
        location.file = spell(realPath(location.file));
    }
  }

  void add(const Unit &unit, Report &part) {
    FileSummary &file = report.files.emplace_back(std::move(part.files.front()));
    file.path = unit.path;
    for (std::string &header : file.includes)
      header = spell(*included.insert(realPath(header)).first);
    llvm::erase_if(file.instances, [&](const KernelSummary &kernel) {
      return isForeign(unit, realPath(kernel.location.file));
    });
    if (file.status != FileStatus::Failed)
      prepareForProbe(file);
    for (Finding &finding : part.findings) {
      const fs::path real = realPath(finding.location.file);
      if (isForeign(unit, real))
        continue;
      if (finding.replay)
        finding.replay->source = unit.path;
      finding.location.file = spell(real);
      for (Note &note : finding.notes)
        note.location.file = spell(realPath(note.location.file));
      report.findings.push_back(std::move(finding));
    }
  }

  const Options &options;
  fs::path current;
  std::map<fs::path, std::string> unitPaths;
  std::map<std::string, std::string> hashes;
};

} // namespace

Report lintProject(const Project &project, const Options &options) {
  Run run(project, options);
  for (const bool areHeaders : {false, true}) {
    std::vector<const Unit *> units;
    for (const Unit &unit : project.units)
      if (unit.isFoundHeader == areHeaders && !(areHeaders && run.included.contains(unit.realPath)))
        units.push_back(&unit);
    run.lint(units);
  }
  for (const Check *check : options.checks)
    run.report.checks.emplace_back(check->name);
  std::ranges::sort(run.report.files, {}, &FileSummary::path);
  mergeFindings(run.report.findings);
  return std::move(run.report);
}

} // namespace warplint
