#include "report/Profile.h"

#include "report/SourceLines.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint {

void printProfile(llvm::raw_ostream &out, const Report &report, unsigned cacheHits) {
  constexpr size_t mostPhases = 12;
  constexpr size_t mostFiles = 8;
  std::map<std::string, double> phases;
  std::multimap<double, const FileSummary *, std::greater<>> files;
  double total = 0;
  for (const FileSummary &file : report.files) {
    double own = 0;
    for (const auto &[phase, seconds] : file.seconds) {
      phases[phase] += seconds;
      own += seconds;
    }
    total += own;
    if (!file.seconds.empty())
      files.emplace(own, &file);
  }
  const double frontEnd = phases["parse"] + phases["preambles"];
  out << llvm::formatv("profile: {0} analysed, {1} from the cache; {2:F2} s of CPU time, {3:F2} s "
                       "in the front end and {4:F2} s in the analysis\n",
                       files.size(), cacheHits, total, frontEnd, total - frontEnd);
  std::multimap<double, std::string, std::greater<>> ranked;
  for (const auto &[phase, seconds] : phases)
    if (seconds > 0)
      ranked.emplace(seconds, phase);
  for (const auto &[seconds, phase] :
       llvm::drop_end(ranked, ranked.size() - std::min(ranked.size(), mostPhases)))
    out << llvm::formatv("{0,9:F2} s {1,6:P0}  {2}\n", seconds, seconds / total, phase);
  for (const auto &[seconds, file] :
       llvm::drop_end(files, files.size() - std::min(files.size(), mostFiles))) {
    const auto dearest =
        std::ranges::max_element(file->seconds, {}, [](const auto &entry) { return entry.second; });
    out << llvm::formatv("{0,9:F2} s {1,5} MiB  {2}, mostly {3}\n", seconds, file->peakMiB,
                         show(file->path).text, dearest->first);
  }
}

} // namespace warplint
