// A file as it is parsed for one architecture, and what a worker hands back about it.
#pragma once

#include "finding/Report.h"
#include "run/LintOptions.h"

namespace warplint {

struct Part {
  const Unit *unit = nullptr;
  const Architecture *architecture = nullptr;

  std::string name() const { return architecture->name() + ":" + unit->path; }
  auto operator<=>(const Part &) const = default;
};

/// Another part that an analysis took code from.
struct Dependency {
  std::string part;
  /// Of its module's links.
  uint64_t version = 0;
  /// By their fingerprints: what was taken, and the functions that need no walk of their own.
  std::vector<uint64_t> used;
  std::vector<uint64_t> covered;
};

struct PartResult {
  /// For `--dump-trace` and `why`.
  std::string printed;
  /// Of one file, with real paths.
  Report report{.files = {{}}};
  std::vector<Dependency> dependencies;
  /// It looks at the last error after calls that it did not follow.
  bool checksCalls = false;
  /// Of a parse. Hashing a large module again would be most of a run with nothing changed.
  uint64_t moduleHash = 0;
  /// Only from outlineOf(): the report, which is most of the work of reading a result.
  std::string packedReport;
  bool hasFindings = false;

  FileSummary &file() { return report.files.front(); }
  const FileSummary &file() const { return report.files.front(); }
  /// Adds what another step, or another architecture, showed of the same file.
  void add(const PartResult &more);

  std::string serialize() const;
  /// Its file has failed if the bytes are no result.
  static PartResult from(llvm::StringRef bytes);
  static PartResult from(const WorkerResult &worker);
  /// The same, but it has no report before unpackReport().
  static PartResult outlineOf(llvm::StringRef bytes);
  void unpackReport();
  /// For a worker's result: keeps its times and adds its memory if they are wanted, or drops them.
  std::string serializeWithProfile(bool isWanted);
};

} // namespace warplint
