// What linting a file yields. Plain values that outlive the syntax tree and need no LLVM.
#pragma once

#include "finding/Replay.h"

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace warplint {

enum class Severity : uint8_t { Advice, Warning, Error };

std::string_view nameOf(Severity severity);
std::optional<Severity> severityNamed(std::string_view name);
std::string_view nameOf(Verdict verdict);

/// Lines and columns count from 1. Columns count bytes of UTF-8, and the end is exclusive.
struct Location {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  unsigned endLine = 0;
  unsigned endColumn = 0;

  auto operator<=>(const Location &) const = default;
};

struct Note {
  Location location;
  std::string message;
};

using Evidence = std::variant<int64_t, std::string, std::vector<int64_t>>;

struct Finding {
  std::string check;
  Severity severity = Severity::Warning;
  std::string message;
  Location location;
  std::vector<Note> notes;
  std::map<std::string, Evidence> evidence;
  std::optional<Replay> replay;
  std::optional<ProbeResult> probe;

  bool isRefuted() const { return probe && probe->verdict == Verdict::Refuted; }
};

/// Sorts findings and leaves one a check and location: the first of the highest severity,
/// and among those of the strongest verdict.
void mergeFindings(std::vector<Finding> &findings);

enum class FileStatus : uint8_t { Complete, Partial, Failed };

std::string_view nameOf(FileStatus status);

/// One instantiation of a kernel, for the probe's compiler pass.
struct KernelSummary {
  std::string name;
  std::string symbol;
  Location location;
  /// Its launches whose block the code fixes, each with its number of threads.
  std::vector<std::pair<Location, int64_t>> launches;
};

struct FileSummary {
  std::string path;
  FileStatus status = FileStatus::Complete;
  /// Why the file is partial or failed.
  std::vector<std::string> reasons;
  /// What else a reader should know about how the file was analysed.
  std::vector<std::string> remarks;
  /// The headers of the project that it includes.
  std::vector<std::string> includes;
  std::string arch;
  unsigned kernels = 0;
  unsigned kernelsAnalysed = 0;
  unsigned accesses = 0;
  unsigned accessesDecided = 0;
  /// What the probe needs to compile it: flags as Clang spells them, and a hash of it and of each
  /// of `includes`.
  std::vector<std::string> flags;
  std::map<std::string, std::string> hashes;
  std::vector<KernelSummary> instances;

  void markPartial(std::string reason);
  void markFailed(std::string reason);
};

struct Report {
  /// The names of the checks that ran.
  std::vector<std::string> checks;
  std::vector<FileSummary> files;
  std::vector<Finding> findings;
};

/// Tells whether a file has changed. Empty if it cannot be read.
std::string hashOfFile(const std::string &path);

} // namespace warplint
