#include "run/Linter.h"

#include "project/Files.h"
#include "report/Combine.h"
#include "report/Progress.h"

#include <llvm/Support/xxhash.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;

/// Workers between two trims of the cache, so that one long run keeps to its size too.
constexpr size_t trimInterval = 16;

uintmax_t sizeOf(const Unit *unit) {
  std::error_code error;
  return fs::file_size(unit->realPath, error);
}

} // namespace

Linter::Linter(const Project &project, const LintOptions &options)
    : project(project), options(options) {
  for (const Unit &unit : project.units)
    unitAt.emplace(unit.realPath, &unit);
  if (!options.cacheFolder.empty())
    if (llvm::Error error =
            Store::open(options.cacheFolder, options.cacheMiB << 20).moveInto(store))
      llvm::errs() << "warplint: going on without a cache, as '" << options.cacheFolder.native()
                   << "' cannot be used: " << toString(std::move(error)) << '\n';
  if (options.since.empty())
    return;
  changes.emplace(
      projectRootOf(realPath(options.project.paths.empty() ? "." : options.project.paths.front())),
      options.since);
  const std::set<fs::path> changed = changes->files();
  affected = changed;
  std::set<HeaderIndex *> indices;
  for (const Unit &unit : project.units)
    if (indices.insert(unit.headers).second)
      affected.merge(unit.headers->includersOf(changed));
}

/// By a hash of the path, so that a new file moves no other to a machine that has not cached it.
bool Linter::isInShard(const Unit &unit) const {
  if (!options.shard)
    return true;
  // A header goes with a file that may include it, whose shard can then tell that it is covered.
  const Unit *leader = &unit;
  for (const fs::path &includer :
       unit.isFoundHeader ? unit.headers->includersOf({unit.realPath}) : std::set<fs::path>())
    if (const auto found = unitAt.find(includer);
        leader == &unit && found != unitAt.end() && !found->second->isFoundHeader)
      leader = found->second;
  const std::string path = leader->realPath.lexically_relative(leader->headers->root);
  return llvm::xxh3_64bits(path) % options.shard->second == options.shard->first - 1;
}

std::vector<const Unit *> Linter::chooseUnits(bool areHeaders) const {
  Coverage coverage;
  for (const auto &[unit, result] : results)
    if (!unit->isFoundHeader)
      coverage.add(result.report.files.front().includes, unit->isHostOnly);
  std::vector<const Unit *> units;
  for (const Unit &unit : project.units) {
    const bool isCovered = unit.isFoundHeader && coverage.has(unit.realPath, unit.isHostOnly);
    const bool isUnchanged = changes && !affected.contains(unit.realPath);
    if (unit.isFoundHeader == areHeaders && !isCovered && !isUnchanged && isInShard(unit))
      units.push_back(&unit);
  }
  return units;
}

void Linter::lint(const std::vector<const Unit *> &units) {
  std::vector<const Unit *> due;
  Inputs::Validator validator;
  for (const Unit *unit : units) {
    if (results.contains(unit))
      continue;
    if (std::optional<UnitResult> known =
            store ? cachedResult(*unit, options, *store, validator) : std::nullopt) {
      results[unit] = std::move(*known);
      ++cacheHits;
    } else {
      due.push_back(unit);
    }
  }
  // With the large files first, no core waits long for the last one.
  std::ranges::stable_sort(due, std::greater(), sizeOf);
  Progress progress(options.showsProgress ? due.size() : 0);
  // A crash in a preamble, which Clang reads unchecked, is not the file's.
  for (const Store *cache = store ? &*store : nullptr; !due.empty(); cache = nullptr) {
    std::vector<const Unit *> crashed;
    size_t ended = 0;
    runInWorkers(
        due.size(), options.limits,
        [&](size_t index) { return analyseUnit(*due[index], options, cache); },
        [&](size_t index, const WorkerResult &result) {
          results[due[index]] = UnitResult::from(result);
          if (result.hasCrashed && cache != nullptr)
            crashed.push_back(due[index]);
          else
            progress.advance(due[index]->path);
          ++ended;
          if (cache != nullptr && (ended % trimInterval == 0 || ended == due.size()))
            cache->trim();
        });
    due = crashed;
  }
}

const std::string &Linter::spell(const std::string &path) {
  const auto [entry, isNew] = spellings.try_emplace(path);
  if (isNew) {
    const fs::path real = realPath(path);
    const auto unit = unitAt.find(real);
    entry->second = unit != unitAt.end() ? unit->second->path : spellPath(real).native();
  }
  return entry->second;
}

void Linter::add(const Unit &unit, Report &report) {
  UnitResult result = results.at(&unit);
  llvm::outs() << result.printed;
  const auto respell = [&](Location &at) { at.file = spell(at.file); };
  std::map<std::string, bool> foreign;
  const auto isForeign = [&](const Location &at) {
    const auto [entry, isNew] = foreign.try_emplace(at.file);
    if (const fs::path real = isNew ? realPath(at.file) : fs::path(); isNew)
      entry->second = !unitAt.contains(real) && isThirdParty(real, unit.headers->root);
    return entry->second;
  };
  FileSummary &file = report.files.emplace_back(std::move(result.report.files.front()));
  file.path = unit.path;
  file.isProvisional = unit.isFoundHeader && options.shard;
  file.isHostOnly = unit.isHostOnly;
  for (std::string &header : file.includes)
    header = spell(header);
  // With paths from the current folder, the project can be probed elsewhere.
  for (std::string &flag : file.flags)
    for (const llvm::StringRef option : {"-I", "-isystem", "-iquote", "-idirafter", "--include="})
      if (llvm::StringRef path = flag; path.consume_front(option) && path.starts_with("/"))
        flag = option.str() + spell(path.str());
  for (const auto &[path, hash] : std::exchange(file.hashes, {}))
    file.hashes[spell(path)] = hash;
  llvm::erase_if(file.instances,
                 [&](const KernelSummary &kernel) { return isForeign(kernel.location); });
  for (KernelSummary &kernel : file.instances) {
    respell(kernel.location);
    llvm::for_each(llvm::make_first_range(kernel.launches), respell);
  }
  for (std::vector<PlacedVerdict> *list : {&file.unknowns, &file.verdicts}) {
    // One that has no place is about the whole file.
    for (PlacedVerdict &one : *list)
      one.location.file = one.location.file.empty() ? unit.path : spell(one.location.file);
    mergeVerdicts(*list);
  }
  for (Note &shape : file.launchShapes)
    respell(shape.location);
  for (Finding &finding : result.report.findings) {
    if (isForeign(finding.location))
      continue;
    finding.source = unit.path;
    if (finding.replay)
      finding.replay->source = unit.path;
    if (finding.fix && isForeign(finding.fix->edits.front().range))
      finding.fix.reset();
    respell(finding.location);
    if (finding.inMacro)
      respell(*finding.inMacro);
    for (Note &note : finding.notes)
      respell(note.location);
    if (finding.fix)
      for (Edit &edit : finding.fix->edits)
        respell(edit.range);
    report.findings.push_back(std::move(finding));
  }
}

Report Linter::run() {
  Report report;
  report.shard = options.shard;
  CheckSet checks;
  for (const Unit &unit : project.units)
    checks.insert(unit.checks.begin(), unit.checks.end());
  report.checks.assign(checks.begin(), checks.end());
  for (const bool areHeaders : {false, true}) {
    const std::vector<const Unit *> units = chooseUnits(areHeaders);
    lint(units);
    for (const Unit *unit : units)
      add(*unit, report);
  }
  std::ranges::sort(report.files, {}, &FileSummary::path);
  mergeFindings(report.findings);
  return report;
}

void Linter::forget(const std::string &path) {
  const fs::path real = realPath(path);
  if (changes)
    changes->refresh(real);
  std::erase_if(results, [&](const auto &entry) {
    return entry.first->realPath == real ||
           llvm::is_contained(entry.second.report.files.front().includes, real.native());
  });
}

} // namespace warplint
