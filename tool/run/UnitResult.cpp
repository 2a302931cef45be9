#include "run/UnitResult.h"

#include "Analysis.h"
#include "LaunchShapes.h"
#include "Why.h"
#include "finding/Json.h"
#include "finding/Stopwatch.h"
#include "frontend/Parse.h"
#include "project/Files.h"
#include "project/Source.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint {
namespace {

using llvm::StringRef;

enum Part : uint8_t { InputsPart, LookupsPart, ReportPart, PartCount };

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
  for (const auto list : {&FileSummary::unknowns, &FileSummary::verdicts}) {
    llvm::append_range(all.*list, one.*list);
    mergeVerdicts(all.*list);
  }
  for (const std::string &header : one.includes)
    addNew(all.includes, {realPath(header)});
  addNew(all.flags, one.flags);
  all.instances = one.instances;
  all.arch += (all.arch.empty() ? "" : ",") + one.arch;
  for (const auto count :
       {&FileSummary::kernels, &FileSummary::kernelsAnalysed, &FileSummary::accesses,
        &FileSummary::accessesDecided, &FileSummary::parseErrors})
    all.*count = std::max(all.*count, one.*count);
  for (const auto &[phase, seconds] : one.seconds)
    all.seconds[phase] += seconds;
}

std::string hashOfSource(const std::string &path) {
  const std::optional<std::string> bytes = llvm::expectedToOptional(readBytes(path));
  return bytes ? hashOfBytes(*bytes) : "";
}

/// With the file's own contents in it, the results for two branches stay side by side.
std::string keyOf(const Unit &unit, const LintOptions &options) {
  std::vector<std::string> words{unit.path,
                                 unit.realPath,
                                 hashOfSource(unit.path),
                                 unit.headers->root,
                                 unit.toolkit ? unit.toolkit->includeFolder.native() : "",
                                 llvm::formatv("{0}{1}{2}{3}", unit.isPlainCxx,
                                               unit.isArchitectureStated, options.isForEditor,
                                               options.keepsVerdicts)};
  for (const std::vector<std::string> &list :
       {unit.flags.arguments, unit.flags.problems, unit.remarks,
        std::vector(unit.checks.begin(), unit.checks.end())})
    words.push_back(llvm::join(list, "\n"));
  for (const Architecture &architecture : unit.architectures)
    words.push_back(architecture.name());
  for (const std::optional<Extent> &extent : {options.assumed.block, options.assumed.grid})
    words.push_back(
        extent ? llvm::formatv("{0}", llvm::make_range(extent->begin(), extent->end())).str() : "");
  for (const ProjectFunction &function : unit.configuration->functions)
    words.push_back(llvm::formatv("{0} {1} {2} {3}", static_cast<int>(function.kind), function.name,
                                  nameOf(function.space), function.releasedBy));
  return Store::keyOf(words);
}

bool cachesResults(const LintOptions &options) {
  return !options.onlyLooks() && !options.isForEditor;
}

void analyseFor(const Architecture &architecture, const LintOptions &options, ParseJob job,
                UnitResult &result) {
  const Unit &unit = job.unit;
  // The worker ends before it would pay to free this.
  Trace &trace = *new Trace;
  trace.architecture = architecture;
  trace.isArchitectureStated = unit.isArchitectureStated;
  trace.assumed = options.assumed;
  trace.projectFunctions = unit.configuration->functions;
  trace.hasPerThreadDefaultStream = unit.flags.hasPerThreadDefaultStream();
  job.summary.arch = architecture.name();
  std::vector<const Check *> checks;
  for (const Check &check : allChecks())
    if (unit.checks.contains(check.name) && !options.dumpsTrace)
      checks.push_back(&check);
  llvm::append_range(result.report.findings, analyse(job, trace, [&] {
                       return runChecks(trace, checks, job.summary, options.keepsVerdicts);
                     }));
  FileSummary &file = result.report.files.front();
  combine(file, job.summary);
  if (options.isForEditor)
    file.launchShapes = describeLaunches(trace);
  if (options.dumpsTrace)
    result.printed += dump(trace);
  if (options.askedLine == 0)
    return;
  const auto isAsked = [&](const Location &at) {
    return at.line == options.askedLine && realPath(at.file) == options.askedFile;
  };
  result.printed += explainAccesses(trace, isAsked);
  for (std::vector<PlacedVerdict> *list : {&file.unknowns, &file.verdicts})
    llvm::erase_if(*list, [&](const PlacedVerdict &one) { return !isAsked(one.location); });
}

} // namespace

UnitResult UnitResult::from(const WorkerResult &worker) {
  const auto [printed, packed] = StringRef(worker.output).split('\0');
  if (std::optional<Report> report = worker.failure.empty() ? unpack(packed) : std::nullopt)
    return {printed.str(), std::move(*report)};
  UnitResult failed;
  failed.report.files.emplace_back().markFailed(worker.failure.empty() ? "its worker gave no result"
                                                                       : worker.failure);
  return failed;
}

std::string analyseUnit(const Unit &unit, const LintOptions &options, const Store *store) {
  UnitResult result;
  FileSummary &file = result.report.files.emplace_back();
  file.remarks = unit.remarks;
  file.flags = unit.flags.arguments;
  for (const std::string &problem : unit.flags.problems)
    file.markPartial("in its compile command, " + problem);
  const bool isCached = store != nullptr && cachesResults(options);
  Inputs inputs(isCached);
  inputs.note(unit.path);
  if (llvm::Error error = readSource(unit.path).takeError())
    abandonTask(toString(std::move(error)));
  if (unit.hasNoCuda) {
    file.remarks = {"passed over, as there is no CUDA in it"};
    return '\0' + pack(result.report);
  }
  std::vector<std::pair<std::string, std::string>> lookups;
  for (const Architecture &architecture : unit.architectures) {
    FileSummary summary;
    analyseFor(architecture, options, {unit, summary, inputs, lookups, store, options.isForEditor},
               result);
  }
  file.hashes[unit.realPath] = hashOfSource(unit.path);
  for (const std::string &header : file.includes)
    file.hashes[header] = hashOfSource(header);
  const auto seconds = std::exchange(file.seconds, {});
  if (!inputs.areSteady()) {
    file.markPartial("it or a header changed during the analysis");
    file.hashes.clear();
  } else if (isCached && file.status != FileStatus::Failed) {
    std::string asked;
    for (const auto &[name, folder] : lookups)
      asked += llvm::join_items('\0', name, folder, "");
    store->put(Store::Shelf::Results, keyOf(unit, options),
               {inputs.serialize(), asked, pack(result.report)});
  }
  if (options.profiles) {
    file.seconds = seconds;
    for (const int who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
      rusage usage{};
      getrusage(who, &usage);
      file.peakMiB = std::max<int64_t>(file.peakMiB, usage.ru_maxrss >> 10);
    }
  }
  return result.printed + '\0' + pack(result.report);
}

std::optional<UnitResult> cachedResult(const Unit &unit, const LintOptions &options,
                                       const Store &store, Inputs::Validator &validator) {
  const std::optional<Store::Entry> entry =
      cachesResults(options) && !unit.hasNoCuda
          ? store.get(Store::Shelf::Results, keyOf(unit, options), PartCount)
          : std::nullopt;
  if (!entry || !validator.areUnchanged(entry->parts[InputsPart]))
    return std::nullopt;
  for (StringRef rest = entry->parts[LookupsPart]; !rest.empty();) {
    const auto [name, afterName] = rest.split('\0');
    const auto [folder, afterFolder] = afterName.split('\0');
    if (unit.headers->folderFor(name.str(), unit.realPath).native() != folder)
      return std::nullopt;
    rest = afterFolder;
  }
  std::optional<Report> report = unpack(entry->parts[ReportPart]);
  return report ? std::optional(UnitResult{{}, std::move(*report)}) : std::nullopt;
}

} // namespace warplint
