#include "run/Tasks.h"

#include "Analysis.h"
#include "LaunchShapes.h"
#include "Why.h"
#include "engine/decide/Statuses.h"
#include "engine/evaluate/walk/Evaluate.h"
#include "finding/Stopwatch.h"
#include "frontend/Parse.h"
#include "project/Files.h"
#include "project/Source.h"
#include "repair/Repair.h"
#include "report/SourceLines.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>
#include <sys/mman.h>

namespace warplint {
namespace {

using llvm::StringRef;

/// In a worker's output, instead of the size of a module that follows.
constexpr StringRef inStore = "stored";

const ir::Span *spanAt(const Location &place, llvm::ArrayRef<const ir::Module *> modules) {
  const std::pair<uint32_t, uint32_t> wanted(place.line, place.column);
  for (const ir::Module *module : modules)
    for (const ir::Span &span : module->spans)
      if (span.begin <= wanted && wanted <= span.end && span.file.view() == place.file)
        return &span;
  return nullptr;
}

AnalysisOptions analysisOptionsOf(const LintOptions &options,
                                  std::vector<const ir::Module *> modules) {
  using enum AnalysisOptions::Figures;
  const AnalysisOptions::Figures least = options.isForEditor ? Quick : None;
  return {options.keepsVerdicts, options.describesKernels ? Thorough : least,
          [modules = std::move(modules)](const Location &place) {
            const ir::Span *span = spanAt(place, modules);
            return span == nullptr ? place
                                   : Location{place.file, span->begin.first, span->begin.second,
                                              span->end.first, span->end.second + 1};
          }};
}

std::vector<Dependency> dependenciesOf(const Evaluation &evaluation, const AnalysisTask &task) {
  std::vector<Dependency> dependencies;
  for (const ir::Module *module : evaluation.used) {
    Dependency &dependency = dependencies.emplace_back(task.identify(*module));
    const uint64_t *fingerprint = module->fingerprints.begin();
    for (const ir::Function *function : module->functions) {
      if (evaluation.usedDefinitions.contains(function))
        dependency.used.push_back(*fingerprint);
      if (llvm::is_contained(evaluation.covered, function))
        dependency.covered.push_back(*fingerprint);
      ++fingerprint;
    }
    for (const ir::Variable *variable : module->variables) {
      if (evaluation.usedDefinitions.contains(variable))
        dependency.used.push_back(*fingerprint);
      ++fingerprint;
    }
  }
  return dependencies;
}

void answerWhy(const Trace &trace, const LintOptions &options, PartResult &result) {
  const auto isAsked = [&](const Location &at) {
    return at.line == options.askedLine && realPath(at.file) == options.askedFile;
  };
  const std::string explanation = explainAccesses(trace, isAsked);
  for (const llvm::StringRef line : llvm::split(explanation, '\n'))
    if (!line.empty())
      result.printed += show(line).text + '\n';
  for (const auto list : verdictLists)
    llvm::erase_if(result.file().*list,
                   [&](const PlacedVerdict &one) { return !isAsked(one.location); });
}

void noteSources(const Unit &unit, const Inputs &inputs, FileSummary &file) {
  for (const std::string &header : std::exchange(file.includes, {}))
    if (const std::string real = realPath(header);
        file.hashes.try_emplace(real, hashOfSource(real)).second)
      file.includes.push_back(real);
  file.hashes[unit.realPath] = hashOfSource(unit.path);
  if (inputs.areSteady())
    return;
  file.markPartial("it or a header changed during the analysis");
  file.hashes.clear();
}

void addFixes(const ParsedFile &parsed, const Unit &unit, const FileSummary &file,
              llvm::ArrayRef<Note> checkedCalls, std::vector<Finding> &findings) {
  const auto readSources = [&] {
    std::vector<std::string> texts;
    for (const std::string &path :
         llvm::concat<const std::string>(llvm::ArrayRef(unit.path), llvm::ArrayRef(file.includes)))
      texts.push_back(llvm::expectedToOptional(readSource(path)).value_or(""));
    return texts;
  };
  makeFixes({parsed, checkedCalls, unit.configuration->functions, readSources,
             kindOf(unit.path) == FileKind::Header},
            findings);
}

} // namespace

PartResult analysePart(const AnalysisTask &task, const LintOptions &options) {
  const Unit &unit = *task.part.unit;
  PartResult result;
  // The worker ends before it would pay to free this.
  Trace &trace = *new Trace;
  trace.architecture = *task.part.architecture;
  trace.areCallsChecked = task.areCallsChecked;
  trace.assumed = options.assumed;
  trace.largestInput =
      options.largestInput ? options.largestInput : unit.configuration->largestInput;
  trace.projectFunctions = unit.configuration->functions;
  trace.hasPerThreadDefaultStream = unit.flags.hasPerThreadDefaultStream();
  std::vector<const Check *> checks;
  // A kernel's verdicts, and whether the probe may launch it, must not hang on the configuration.
  for (const Check &check : allChecks())
    if ((unit.checks.contains(check.name) || (options.describesKernels && check.isOnByDefault)) &&
        !options.dumpsTrace)
      checks.push_back(&check);
  std::vector<const ir::Function *> covered;
  for (const auto &[function, fingerprint] :
       llvm::zip(task.module.functions, task.module.fingerprints))
    if (std::ranges::binary_search(task.covered, fingerprint))
      covered.push_back(function);
  {
    const Stopwatch stopwatch(result.file(), "evaluation");
    Evaluation evaluation = evaluate(task.module, task.links, covered, trace);
    std::vector<const ir::Module *> modules(evaluation.used.begin(), evaluation.used.end());
    modules.push_back(&task.module);
    Checked checked = runChecks(trace, checks, result.file(), analysisOptionsOf(options, modules));
    result.report.findings = std::move(checked.findings);
    // Without this file's conditions, their own walks may do better.
    std::erase_if(evaluation.covered, [&](const ir::Function *function) {
      return checked.unsimulatedIn.contains(function->module->path.view());
    });
    result.checksCalls = checksUnfollowedCalls(trace);
    result.dependencies = dependenciesOf(evaluation, task);
    for (Finding &finding : result.report.findings)
      if (const ir::Span *span = spanAt(finding.location, modules))
        finding.identity.function = span->function.str();
  }
  if (options.isForEditor)
    result.file().launchShapes = describeLaunches(trace);
  if (options.dumpsTrace && unit.isAsked)
    result.printed = dump(trace);
  if (options.askedLine != 0)
    answerWhy(trace, options, result);
  return result;
}

std::string parsePart(const ParseTask &task, const LintOptions &options, const Store *store) {
  const Unit &unit = *task.part.unit;
  const std::vector<ProjectFunction> &described = unit.configuration->functions;
  const bool isCached = store != nullptr && !task.key.empty();
  ParseInputs inputs{Inputs(isCached)};
  inputs.files.note(unit.path);
  if (llvm::Error error = readSource(unit.path).takeError())
    abandonTask(toString(std::move(error)));
  PartResult result;
  PartResult analysis;
  FileSummary &file = result.file();
  file.remarks = unit.remarks;
  file.flags = unit.flags.arguments;
  file.codeFlags = unit.flags.codeFlags;
  file.arch = task.part.architecture->name();
  for (const std::string &problem : unit.flags.problems)
    file.markPartial("in its flags, " + problem);
  ir::Image image;
  parse({unit, *task.part.architecture, file, inputs.files, inputs.lookups, store,
         options.isForEditor && unit.isAsked},
        [&](const ParsedFile &parsed) {
          const Stopwatch lowering(file, "lowering");
          const ir::Module &module = lower(parsed, unit.path, described, image);
          if (!task.isAlone)
            return;
          analysis = analysePart({task.part, module, Links()}, options);
          const Stopwatch fixes(file, "fixes");
          addFixes(parsed, unit, file, std::exchange(analysis.file().checkedCalls, {}),
                   analysis.report.findings);
        });
  noteSources(unit, inputs.files, file);
  result.add(analysis);
  const StringRef module = task.isAlone ? "" : image.bytes();
  result.moduleHash = llvm::xxh3_64bits(module);
  const bool isStored =
      isCached && !file.hashes.empty() && file.status != FileStatus::Failed &&
      storeParse(*store, task.key, inputs, result.serializeWithProfile(false), module);
  const std::string text = result.serializeWithProfile(options.profiles);
  // A large project's modules have gigabytes, which the system can page out if they are files.
  if (isStored && !module.empty())
    return (inStore + ":" + text).str();
  return (llvm::Twine(module.size()) + ":" + module + text).str();
}

std::optional<StoredParse> readParse(const ParseTask &task, const WorkerResult &worker,
                                     const Store *store) {
  auto [length, rest] = StringRef(worker.output).split(':');
  if (worker.failure.empty() && length == inStore) {
    StoredParse parsed{PartResult::from(rest)};
    return mapModule(*store, task.key, parsed) ? std::optional(std::move(parsed)) : std::nullopt;
  }
  size_t size = 0;
  if (!worker.failure.empty() || length.getAsInteger(10, size))
    return StoredParse{PartResult::from(worker)};
  StoredParse parsed{PartResult::from(rest.substr(size))};
  if (size == 0)
    return parsed;
  // Shared pages count towards a later worker's memory only if it reads them.
  void *pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    throw std::bad_alloc();
  parsed.memory.reset(pages, [size](void *held) { munmap(held, size); });
  parsed.module = {static_cast<const char *>(std::memcpy(pages, rest.data(), size)), size};
  return parsed;
}

PartResult repairPart(const Part &part, std::vector<Report> requests, const Store *store) {
  PartResult result;
  Inputs inputs(false);
  std::vector<std::pair<std::string, std::string>> lookups;
  parse({*part.unit, *part.architecture, result.file(), inputs, lookups, store},
        [&](const ParsedFile &parsed) {
          const Stopwatch fixes(result.file(), "fixes");
          for (Report &request : requests) {
            addFixes(parsed, *part.unit, result.file(), request.files.front().checkedCalls,
                     request.findings);
            llvm::append_range(result.report.findings, request.findings);
          }
        });
  return result;
}

} // namespace warplint
