#include "run/Part.h"

#include "finding/Json.h"

#include <nlohmann/json.hpp>

#include <sys/resource.h>

namespace warplint {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dependency, part, version, used, covered)

namespace {

constexpr const char *noResult = "its worker gave no result";

void addNew(std::vector<std::string> &all, const std::vector<std::string> &more) {
  for (const std::string &item : more)
    if (!llvm::is_contained(all, item))
      all.push_back(item);
}

PartResult failure(const std::string &reason) {
  PartResult failed;
  failed.file().markFailed(reason);
  return failed;
}

} // namespace

void PartResult::add(const PartResult &more) {
  if (printed != more.printed)
    printed += more.printed;
  llvm::append_range(report.findings, more.report.findings);
  FileSummary &all = file();
  const FileSummary &one = more.file();
  all.status = std::max(all.status, one.status);
  for (const auto list :
       {&FileSummary::reasons, &FileSummary::remarks, &FileSummary::includes, &FileSummary::flags})
    addNew(all.*list, one.*list);
  for (const auto list : verdictLists) {
    llvm::append_range(all.*list, one.*list);
    mergeVerdicts(all.*list);
  }
  all.hashes.insert(one.hashes.begin(), one.hashes.end());
  all.codeFlags = one.codeFlags.empty() ? all.codeFlags : one.codeFlags;
  // The probe compiles what the last architecture has, but each has its own figures.
  for (KernelSummary &kernel : std::exchange(all.instances, one.instances))
    if (!kernel.reports.empty())
      all.addKernel(std::move(kernel));
  all.launchShapes = one.launchShapes;
  all.checkedCalls = one.checkedCalls.empty() ? all.checkedCalls : one.checkedCalls;
  all.arch += (all.arch.empty() || one.arch.empty() ? "" : ",") + one.arch;
  for (const auto count :
       {&FileSummary::kernels, &FileSummary::kernelsAnalysed, &FileSummary::accesses,
        &FileSummary::accessesDecided, &FileSummary::parseErrors})
    all.*count = std::max(all.*count, one.*count);
  for (const auto &[phase, seconds] : one.seconds)
    all.seconds[phase] += seconds;
  all.peakMiB = std::max(all.peakMiB, one.peakMiB);
}

std::string PartResult::serialize() const {
  std::string bytes;
  nlohmann::json::to_msgpack(
      nlohmann::json::array(
          {printed, pack(report), dependencies, checksCalls, moduleHash, !report.findings.empty()}),
      bytes);
  return bytes;
}

std::string PartResult::serializeWithProfile(bool isWanted) {
  for (const int who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    file().peakMiB = std::max<int64_t>(file().peakMiB, usage.ru_maxrss >> 10);
  }
  if (isWanted)
    return serialize();
  const auto seconds = std::exchange(file().seconds, {});
  std::string bytes = serialize();
  file().seconds = seconds;
  return bytes;
}

PartResult PartResult::outlineOf(llvm::StringRef bytes) {
  const auto json = nlohmann::json::from_msgpack(bytes, true, false);
  if (!json.is_array())
    return failure(noResult);
  return {.printed = json[0],
          .dependencies = json[2],
          .checksCalls = json[3],
          .moduleHash = json[4],
          .packedReport = json[1],
          .hasFindings = json[5]};
}

void PartResult::unpackReport() {
  if (!packedReport.empty())
    report = unpack(std::exchange(packedReport, {})).value_or(failure(noResult).report);
}

PartResult PartResult::from(llvm::StringRef bytes) {
  PartResult result = outlineOf(bytes);
  result.unpackReport();
  return result;
}

PartResult PartResult::from(const WorkerResult &worker) {
  return worker.failure.empty() ? from(worker.output) : failure(worker.failure);
}

} // namespace warplint
