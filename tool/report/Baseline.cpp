#include "report/Baseline.h"

#include "project/Files.h"
#include "project/Source.h"
#include "system/AtomicFile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <nlohmann/json.hpp>

#include <set>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int formatVersion = 1;

/// A formatter changes the blanks, and a fix puts a check around the call.
std::string essenceOf(llvm::StringRef code) {
  std::string bare = code.str();
  std::erase(bare, ' ');
  llvm::StringRef inner = bare;
  inner = inner.drop_while([](char one) { return llvm::isAlnum(one) || one == '_'; });
  const bool isWrapped = inner.consume_front("(cu") && inner.consume_back("));");
  return isWrapped ? "cu" + inner.str() + ");" : bare;
}

} // namespace

Baseline::Baseline(std::string file, IfAbsent ifAbsent)
    : path(std::move(file)), folder(realPath(fs::absolute(path).parent_path())) {
  std::error_code error;
  if (ifAbsent == IfAbsent::StartEmpty && (!fs::exists(path, error) || fs::is_empty(path, error)))
    return;
  llvm::Expected<std::string> text = readSource(path);
  if (!text)
    throw std::runtime_error("the baseline '" + path + "': " + toString(text.takeError()) +
                             "; --write-baseline makes one");
  try {
    const Json json = Json::parse(*text, [](int depth, Json::parse_event_t, Json &) {
      return depth < 8 ? true : throw std::invalid_argument("it is nested too deeply");
    });
    if (!json.contains("warplint_baseline"))
      throw std::invalid_argument("it has no key 'warplint_baseline'");
    if (json["warplint_baseline"] != formatVersion)
      throw std::invalid_argument("its version is " + json["warplint_baseline"].dump() +
                                  ", and this program reads " + std::to_string(formatVersion));
    for (const Json &one : json.at("entries"))
      entries.push_back(
          {one.at("file"),
           one.at("check"),
           {one.at("function"), one.at("code"), one.at("surroundings")},
           severityNamed(one.at("severity").get<std::string>()).value_or(Severity::Error),
           one.value("source", one.at("file").get<std::string>())});
  } catch (const std::exception &problem) {
    const llvm::StringRef cause = problem.what();
    throw std::runtime_error("'" + path + "' is not a baseline: " +
                             (cause.starts_with("[") ? cause.split(' ').second : cause).str());
  }
}

std::string Baseline::stored(const std::string &file) const {
  const auto [entry, isNew] = storedPaths.try_emplace(file);
  if (isNew)
    entry->second = llvm::json::fixUTF8(realPath(file).lexically_relative(folder).native());
  return entry->second;
}

Baseline::Entry Baseline::entryOf(const Finding &finding) const {
  return {stored(finding.location.file), finding.check, finding.identity, finding.severity,
          stored(finding.source.empty() ? finding.location.file : finding.source)};
}

std::vector<bool> Baseline::judged(const Report &report) const {
  std::set<std::string> analysed;
  for (const FileSummary &file : report.files)
    if (file.status == FileStatus::Complete)
      analysed.insert(stored(file.path));
  std::vector<bool> isJudged;
  isJudged.reserve(entries.size());
  std::error_code error;
  for (const Entry &entry : entries)
    isJudged.push_back(
        (analysed.contains(entry.source) && llvm::is_contained(report.checks, entry.check)) ||
        !fs::exists(folder / entry.source, error) || !fs::exists(folder / entry.file, error));
  return isJudged;
}

std::vector<std::optional<size_t>> Baseline::match(const Report &report,
                                                   const std::vector<bool> &isJudged) const {
  // The closest likeness goes first, so that of two equal lines it is the new one that is left
  // over.
  enum Part : uint8_t {
    File = 1,
    Function = 2,
    Before = 4,
    After = 8,
    Surroundings = Before | After
  };
  std::vector<std::optional<size_t>> matches(report.findings.size());
  std::vector<bool> isTaken(entries.size());
  for (const int parts :
       {File | Function | Surroundings, File | Function | Before, File | Function | After,
        File | Function, File | Surroundings, Function | Surroundings}) {
    const auto keyOf = [&](const Entry &entry) {
      const auto [before, after] = llvm::StringRef(entry.identity.surroundings).split(':');
      return std::array{entry.check,
                        essenceOf(entry.identity.code),
                        (parts & File) != 0 ? entry.file : "",
                        (parts & Function) != 0 ? entry.identity.function : "",
                        (parts & Before) != 0 ? before.str() : "",
                        (parts & After) != 0 ? after.str() : ""};
    };
    std::multimap<std::array<std::string, 6>, size_t> free;
    for (const auto &[index, entry] : llvm::enumerate(entries))
      if (!isTaken[index] && ((parts & File) != 0 || isJudged[index]))
        free.emplace(keyOf(entry), index);
    for (const auto &[finding, matched] : llvm::zip(report.findings, matches)) {
      const auto [begin, end] =
          matched ? std::pair(free.end(), free.end()) : free.equal_range(keyOf(entryOf(finding)));
      const auto found =
          std::find_if(begin, end, [&, severity = finding.severity](const auto &one) {
            return entries[one.second].severity >= severity;
          });
      if (found == end)
        continue;
      matched = found->second;
      isTaken[found->second] = true;
      free.erase(found);
    }
  }
  return matches;
}

void Baseline::hide(Report &report, Hidden &hidden) const {
  std::vector<bool> isStale = judged(report);
  const std::vector<std::optional<size_t>> matches = match(report, isStale);
  std::vector<Finding> fresh;
  for (const auto &[finding, matched] : llvm::zip(report.findings, matches)) {
    if (matched)
      isStale[*matched] = false;
    else
      fresh.push_back(std::move(finding));
  }
  hidden.byBaseline = report.findings.size() - fresh.size();
  hidden.staleEntries = std::count(isStale.begin(), isStale.end(), true);
  report.findings = std::move(fresh);
  report.isFiltered = true;
}

size_t Baseline::prune(const Report &report) {
  std::vector<bool> isStale = judged(report);
  for (const std::optional<size_t> &matched : match(report, isStale))
    if (matched)
      isStale[*matched] = false;
  return std::erase_if(entries,
                       [&](const Entry &entry) { return isStale[&entry - entries.data()]; });
}

void Baseline::accept(const Report &report) {
  std::vector<bool> isReplaced = judged(report);
  for (const std::optional<size_t> &matched : match(report, isReplaced))
    if (matched)
      isReplaced[*matched] = true;
  std::erase_if(entries, [&](const Entry &entry) { return isReplaced[&entry - entries.data()]; });
  for (const Finding &finding : report.findings)
    entries.push_back(entryOf(finding));
}

void Baseline::save() const {
  // A sorted line for each entry keeps diffs and merges small.
  std::vector<std::string> lines;
  for (const Entry &entry : entries) {
    Json json{{"file", entry.file},
              {"function", entry.identity.function},
              {"check", entry.check},
              {"code", entry.identity.code},
              {"surroundings", entry.identity.surroundings},
              {"severity", nameOf(entry.severity)}};
    if (entry.source != entry.file)
      json["source"] = entry.source;
    lines.push_back("\n    " + json.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
  std::ranges::sort(lines);
  const std::string text = "{\n  \"warplint_baseline\": " + std::to_string(formatVersion) +
                           ",\n  \"entries\": [" + llvm::join(lines, ",") + "\n  ]\n}\n";
  if (const std::error_code error = replaceFile(path, {text}))
    throw std::runtime_error("the baseline '" + path + "' cannot be written: " + error.message());
}

} // namespace warplint
