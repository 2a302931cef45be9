#include "run/Analyses.h"

#include "finding/Json.h"
#include "project/Source.h"
#include "report/Progress.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;

/// With the large files first, no core waits long for the last one.
void sortBySize(std::vector<ParseTask> &tasks) {
  llvm::DenseMap<const Unit *, uintmax_t> sizes;
  std::error_code error;
  for (const ParseTask &task : tasks)
    sizes[task.part.unit] = fs::file_size(task.part.unit->realPath, error);
  std::ranges::stable_sort(tasks, std::greater(),
                           [&](const ParseTask &task) { return sizes[task.part.unit]; });
}

bool isAlone(const Unit &unit) { return unit.callees.empty() && unit.callers.empty(); }

std::vector<Part> partsOf(const Unit &unit) {
  std::vector<Part> parts;
  parts.reserve(unit.architectures.size());
  for (const Architecture &architecture : unit.architectures)
    parts.push_back({&unit, &architecture});
  return parts;
}

/// For the same architecture, if the unit is parsed for that.
Part counterpartIn(const Unit &unit, const Part &part) {
  const auto same = llvm::find(unit.architectures, *part.architecture);
  return {&unit, same != unit.architectures.end() ? &*same : &unit.architectures.back()};
}

PartResult passedOver(const Unit &unit) {
  PartResult result;
  if (llvm::Error error = readSource(unit.path).takeError())
    result.file().markFailed(toString(std::move(error)));
  else
    result.file().remarks = {"passed over, as there is no CUDA in it"};
  return result;
}

} // namespace

void addCallers(Units &units) {
  for (size_t next = 0; next < units.size(); ++next)
    units.insert_range(units[next]->callers);
}

void addCallees(Units &units) {
  for (size_t next = 0; next < units.size(); ++next)
    units.insert_range(llvm::make_first_range(units[next]->callees));
}

struct Analyses::Linked {
  Units units;
  llvm::MapVector<const ir::Module *, Part> parts;
  Links links;
  /// By the part's name: its module, and a hash of that module's links.
  llvm::StringMap<std::pair<const ir::Module *, uint64_t>> versions;
  llvm::DenseMap<const ir::Module *, PartResult *> done;
};

Analyses::Analyses(const LintOptions &options) : options(options) {
  if (!options.cacheFolder.empty())
    if (llvm::Error error =
            Store::open(options.cacheFolder, options.cacheMiB << 20).moveInto(store))
      llvm::errs() << "warplint: going on without a cache, as '" << options.cacheFolder.native()
                   << "' cannot be used: " << toString(std::move(error)) << '\n';
}

void Analyses::perform(size_t tasks, llvm::function_ref<std::string(size_t, const Store *)> task,
                       llvm::function_ref<bool(size_t, const WorkerResult &)> done) {
  auto due = llvm::to_vector(llvm::seq(tasks));
  // A crash in a preamble, which Clang reads unchecked, is not the file's.
  for (const Store *cache = store ? &*store : nullptr; !due.empty(); cache = nullptr) {
    decltype(due) again;
    runInWorkers(
        due.size(), options.limits, [&](size_t index) { return task(due[index], cache); },
        [&](size_t index, const WorkerResult &result) {
          if ((result.hasCrashed && cache != nullptr) || !done(due[index], result))
            again.push_back(due[index]);
          if (cache != nullptr)
            cache->trimIfGrown();
        });
    due = again;
  }
}

void Analyses::parseAll(const Units &units) {
  std::vector<ParseTask> due;
  Inputs::Validator validator;
  for (const Unit *unit : units) {
    for (const Part &part : partsOf(*unit)) {
      if (parses.contains(part) || (unit->hasNoCuda && unit->callers.empty()))
        continue;
      ParseTask task{part, isAlone(*unit), parseKeyOf(part)};
      if (task.isAlone)
        task.key = Store::keyOf({task.key, analysisKeyOf(part, options)});
      if ((task.isAlone && options.onlyLooks()) || (options.isForEditor && unit->isAsked))
        task.key.clear();
      if (std::optional<StoredParse> known = store && !task.key.empty()
                                                 ? findParse(*store, task.key, *unit, validator)
                                                 : std::nullopt)
        parses[part] = std::move(*known);
      else
        due.push_back(std::move(task));
    }
  }
  sortBySize(due);
  Progress progress(options.showsProgress ? due.size() : 0);
  perform(
      due.size(),
      [&](size_t index, const Store *cache) { return parsePart(due[index], options, cache); },
      [&](size_t index, const WorkerResult &result) {
        std::optional<StoredParse> parsed =
            readParse(due[index], result, store ? &*store : nullptr);
        if (!parsed)
          return false;
        parses[due[index].part] = std::move(*parsed);
        fresh.insert(due[index].part.unit);
        progress.advance(due[index].part.unit->path);
        return true;
      });
}

Analyses::Linked &Analyses::link(const Units &units) {
  if (latest && llvm::set_is_subset(units, latest->units)) {
    latest->done.clear();
    return *latest;
  }
  latest = std::make_shared<Linked>();
  latest->units = units;
  const auto moduleOf = [&](const Part &part) {
    const auto found = parses.find(part);
    return found == parses.end() || found->second.module.empty()
               ? nullptr
               : &ir::Module::in(found->second.module);
  };
  llvm::MapVector<const ir::Module *, std::vector<Links::Candidate>> candidates;
  for (const Unit *unit : units) {
    for (const Part &part : partsOf(*unit)) {
      const ir::Module *module = moduleOf(part);
      if (module == nullptr)
        continue;
      latest->parts[module] = part;
      std::vector<Links::Candidate> &others = candidates[module];
      for (const auto &[callee, rank] : unit->callees)
        if (const ir::Module *other = moduleOf(counterpartIn(*callee, part)))
          others.push_back({other, rank});
    }
  }
  latest->links = Links(candidates);
  for (const auto &[module, part] : latest->parts)
    latest->versions[part.name()] = {module, llvm::xxh3_64bits(latest->links.describe(*module))};
  return *latest;
}

std::optional<PartResult> Analyses::findResult(const std::string &key) const {
  if (const auto known = results.find(key); known != results.end())
    return known->second;
  const std::optional<Store::Entry> entry =
      store && !options.onlyLooks() ? store->get(Store::Shelf::Results, key, 1) : std::nullopt;
  return entry ? std::optional(PartResult::outlineOf(entry->parts.front())) : std::nullopt;
}

void Analyses::analyseRound(llvm::ArrayRef<Turn> round, Linked &linked) {
  struct Due {
    const ir::Module *module;
    std::vector<uint64_t> covered;
    bool areCallsChecked;
    std::string key;
  };
  std::vector<Due> due;
  const auto isCurrent = [&](const Dependency &other) {
    const auto [module, version] = linked.versions.lookup(other.part);
    return module != nullptr && version == other.version &&
           llvm::all_of(other.used, [&](uint64_t fingerprint) {
             return llvm::is_contained(module->fingerprints, fingerprint);
           });
  };
  for (const auto &[module, callers] : round) {
    const Part &part = linked.parts[module];
    if (part.unit->hasNoCuda)
      continue;
    const std::string name = part.name();
    std::set<uint64_t> covered;
    bool areCallsChecked = false;
    for (const ir::Module *caller : callers) {
      const PartResult *result = linked.done.lookup(caller);
      if (result == nullptr)
        continue;
      areCallsChecked = areCallsChecked || result->checksCalls;
      for (const Dependency &dependency : result->dependencies)
        if (dependency.part == name)
          covered.insert(dependency.covered.begin(), dependency.covered.end());
    }
    const std::string key =
        Store::keyOf({analysisKeyOf(part, options),
                      std::to_string(linked.versions[name].second ^ parses[part].result.moduleHash),
                      llvm::formatv("{0} {1}", areCallsChecked,
                                    llvm::make_range(covered.begin(), covered.end()))});
    if (std::optional<PartResult> known = findResult(key);
        known && llvm::all_of(known->dependencies, isCurrent))
      linked.done[module] = &(results[key] = std::move(*known));
    else
      due.push_back({module, {covered.begin(), covered.end()}, areCallsChecked, key});
  }
  const auto identify = [&](const ir::Module &other) {
    const std::string name = linked.parts[&other].name();
    return Dependency{name, linked.versions[name].second};
  };
  perform(
      due.size(),
      [&](size_t index, const Store *cache) {
        const auto &[module, covered, areCallsChecked, key] = due[index];
        PartResult result = analysePart(
            {linked.parts[module], *module, linked.links, covered, identify, areCallsChecked},
            options);
        if (cache != nullptr && !options.onlyLooks())
          cache->put(Store::Shelf::Results, key, {result.serializeWithProfile(false)});
        return result.serializeWithProfile(options.profiles);
      },
      [&](size_t index, const WorkerResult &result) {
        linked.done[due[index].module] = &(results[due[index].key] = PartResult::from(result));
        fresh.insert(linked.parts[due[index].module].unit);
        return true;
      });
}

llvm::MapVector<const Unit *, PartResult> Analyses::of(const Units &units) {
  if (units.empty())
    return {};
  const size_t freshBefore = fresh.size();
  Units needed = units;
  addCallers(needed);
  addCallees(needed);
  parseAll(needed);
  Linked &linked = link(needed);
  Links::Modules wanted;
  llvm::StringSet<> wantedNames;
  for (const auto &[module, part] : linked.parts) {
    if (units.contains(part.unit)) {
      wanted.insert(module);
      wantedNames.insert(part.name());
    }
  }
  for (const std::vector<Turn> &round :
       orderAnalyses(linked.links, llvm::to_vector(linked.parts.keys()), wanted))
    analyseRound(round, linked);
  if (store && fresh.size() > freshBefore)
    store->trim();

  llvm::MapVector<const Unit *, PartResult> all;
  for (const Unit *unit : units)
    all[unit] = unit->hasNoCuda ? passedOver(*unit) : parseOf(*unit);
  const auto isWanted = [&](const Dependency &other) { return wantedNames.contains(other.part); };
  for (const auto &[module, part] : linked.parts) {
    PartResult *result = linked.done.lookup(module);
    if (result == nullptr)
      continue;
    // Where all files reach each other, most have nothing to say of the wanted ones.
    if (wanted.contains(module) || result->hasFindings ||
        llvm::any_of(result->dependencies, isWanted))
      result->unpackReport();
    all[part.unit].add(*result);
  }
  return all;
}

PartResult Analyses::parseOf(const Unit &unit) const {
  PartResult all;
  for (const Part &part : partsOf(unit))
    if (const auto found = parses.find(part); found != parses.end())
      all.add(found->second.result);
  return all;
}

std::map<const Unit *, PartResult>
Analyses::repair(const std::map<const Unit *, std::vector<Report>> &jobs) {
  std::map<const Unit *, PartResult> repaired;
  std::vector<std::pair<Part, std::string>> due;
  for (const auto &[unit, requests] : jobs) {
    const Part part = partsOf(*unit).back();
    std::vector<std::string> words{parseKeyOf(part)};
    llvm::append_range(words, llvm::make_second_range(parses[part].result.file().hashes));
    llvm::transform(requests, std::back_inserter(words), pack);
    const std::string key = Store::keyOf(words);
    if (std::optional<PartResult> known = findResult(key))
      (repaired[unit] = std::move(*known)).unpackReport();
    else
      due.emplace_back(part, key);
  }
  perform(
      due.size(),
      [&](size_t index, const Store *cache) {
        const auto &[part, key] = due[index];
        PartResult result = repairPart(part, jobs.at(part.unit), cache);
        const auto isAsParsed = [](const auto &file) {
          return hashOfSource(file.first) == file.second;
        };
        if (cache != nullptr && llvm::all_of(parses[part].result.file().hashes, isAsParsed))
          cache->put(Store::Shelf::Results, key, {result.serializeWithProfile(false)});
        return result.serializeWithProfile(options.profiles);
      },
      [&](size_t index, const WorkerResult &result) {
        repaired[due[index].first.unit] = results[due[index].second] = PartResult::from(result);
        return true;
      });
  return repaired;
}

void Analyses::forget(const fs::path &real) {
  latest.reset();
  std::erase_if(parses, [&](const auto &entry) {
    return entry.first.unit->realPath == real ||
           llvm::is_contained(entry.second.result.file().includes, real.native());
  });
}

} // namespace warplint
