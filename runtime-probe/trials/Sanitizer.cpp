// Runs the kernel under compute-sanitizer, or without it beside an unmapped page.
#include "system/Text.h"
#include "trials/Edits.h"
#include "trials/Experiments.h"
#include "trials/ToolOutput.h"

#include <algorithm>

namespace warplint::probe {
namespace {

/// The unused bytes that the sanitizer puts after each buffer.
constexpr int64_t padding = 65'536;
constexpr size_t mostEarlierFaults = 3;
/// The sanitizer takes about a second for so many threads if they all fail.
constexpr double manyThreads = 10'000;

int64_t accusedBytes(const Replay &replay) {
  return replay.accusedBuffer() != nullptr ? replay.accusedBuffer()->size : -1;
}

ProbeResult runWithGuardPage(const Trial &trial, Data data) {
  if (trial.replay.symptom != Symptom::Bounds || accusedBytes(trial.replay) < 0)
    throw Obstacle("it needs compute-sanitizer");
  Pass pass = trial.pass();
  pass.data = data;
  const auto errorWith = [&](Job::Room room) {
    return trial.bench.carryOut(trial.job({pass}, room)).last().error();
  };
  if (const std::string error = errorWith(Job::AroundAll); !error.empty())
    return trial.stopped("guard page", error + ", even with room around its buffers");
  const std::string fault =
      errorWith(numberOf(trial.finding, "element") < 0 ? Job::PageBefore : Job::PageAfter);
  // Ending the buffer at the page can misalign it, and that error confirms nothing.
  return trial.onCard(fault == "CUDA_ERROR_ILLEGAL_ADDRESS", "guard page",
                      fault.empty()
                          ? "the kernel stays inside the buffer"
                          : "the kernel stops with " + fault +
                                " when an unmapped page is beside this buffer, and not otherwise");
}

/// Each report takes a while, and every thread may have one.
Tool toolFor(const std::string &program, const std::string &tool) {
  std::vector<std::string> command{program,         "--tool",        tool,
                                   "--print-limit", "100",           "--show-backtrace",
                                   "device",        "--strip-paths", "no"};
  if (tool == "memcheck")
    command.insert(command.end(), {"--padding", std::to_string(padding), "--report-api-errors",
                                   "no", "--destroy-on-device-error", "kernel"});
  // Now and then it waits for ever for a kernel that has ended.
  return {.command = command, .usualTime = std::chrono::seconds(5)};
}

std::string sanitizerOf(const Trial &trial) {
  return trial.bench.settings.usesSanitizer ? findTool("compute-sanitizer") : "";
}

bool isSameLine(const SourceLine &left, const SourceLine &right) {
  std::error_code error;
  return left.line == right.line && std::filesystem::equivalent(left.file, right.file, error);
}

/// By the finding about it, if there is one.
std::string describe(const Trial &trial, const SanitizerReport &fault) {
  for (const SourceLine &place : fault.lines)
    for (const Finding &other : trial.bench.report.findings)
      if (&other != &trial.finding && other.replay && other.replay->symptom == fault.symptom &&
          trial.isAt(place, other.location.file, other.location.line))
        return other.check + " at " + other.location.file + ':' +
               std::to_string(other.location.line);
  return fault.heading +
         (fault.lines.empty()
              ? ""
              : " at " + std::filesystem::path(fault.lines.front().file).filename().string() + ':' +
                    std::to_string(fault.lines.front().line));
}

/// Whether the launch is large, and one of its blocks may run with no others.
bool triesOneBlock(const Trial &trial) {
  if (trial.threads() < manyThreads || trial.replay.isCooperative)
    return false;
  const std::vector<Listing> listings = trial.listings();
  return !listensToOthers(listings) &&
         std::ranges::none_of(listings, [](const Listing &one) { return one.mentions("cluster"); });
}

std::vector<int64_t> witnessBlockOf(const Finding &finding) {
  const auto *index = evidenceOf<std::vector<int64_t>>(finding, "block_index");
  return index != nullptr ? *index : std::vector<int64_t>(3);
}

class Sanitizer {
public:
  Sanitizer(const Trial &trial, const std::string &program, Data data, bool isOneBlock)
      : trial(trial), replay(trial.replay), data(data), isOneBlock(isOneBlock),
        tool(replay.symptom == Symptom::SharedRace
                 ? "racecheck"
                 : (replay.symptom == Symptom::Barrier ? "synccheck" : "memcheck")),
        sanitizer(toolFor(program, tool)) {}

  /// The first fault ends the kernel, so one on another line is left out of the next run.
  ProbeResult run() {
    for (;;) {
      const Finished finished =
          trial.bench.carryOut(trial.job({pass()}, Job::AroundOthers), sanitizer);
      if (has(finished.outcome.output, "Device not supported"))
        return runWithGuardPage(trial, data);
      std::vector<SanitizerReport> reports = parseSanitizer(finished.outcome.output);
      if (tool == "racecheck" && !reports.empty())
        addCallers(reports);
      const auto isOwn = [&](const SanitizerReport &seen) { return confirms(seen); };
      if (const auto own = std::ranges::find_if(reports, isOwn); own != reports.end())
        return resultOf(own->heading, std::ranges::count_if(reports, isOwn));
      if (reports.empty()) {
        finished.requireClean();
        return resultOf("nothing was reported");
      }
      const SanitizerReport &first = reports.front();
      if (tool != "memcheck")
        return resultOf("only another fault was reported: " + describe(trial, first));
      if (!canLeaveOut(first))
        return trial.stopped("compute-sanitizer memcheck", describe(trial, first));
      earlier.push_back(first);
    }
  }

private:
  Pass pass() const {
    const auto edit = [&](Listing &listing) {
      if (isOneBlock)
        keepOnlyBlock(listing, witnessBlockOf(trial.finding));
      listing.replace([&](const Instruction &one) {
        return isMemoryAccess(one) && !trial.isAtFinding(one.lines) && isAtEarlier(one.lines)
                   ? leftOut(one)
                   : "";
      });
    };
    Pass made = earlier.empty() && !isOneBlock ? trial.pass() : trial.pass(edit);
    made.data = data;
    return made;
  }

  /// Of a race the tool gives only the innermost lines, which may be a library's.
  void addCallers(std::vector<SanitizerReport> &reports) const {
    std::vector<SourceLine> inlined;
    for (const Listing &listing : trial.listings())
      for (const Instruction &one : listing.instructions())
        if (isMemoryAccess(one) && !one.with("global") && trial.isAtFinding(one.lines))
          inlined.push_back(one.lines.front());
    for (SanitizerReport &report : reports)
      if (std::ranges::find_first_of(report.lines, inlined, isSameLine) != report.lines.end())
        report.lines.push_back({trial.finding.location.file, trial.finding.location.line});
  }

  bool isAtEarlier(const std::vector<SourceLine> &lines) const {
    return !lines.empty() && std::ranges::any_of(earlier, [&](const SanitizerReport &fault) {
      return isSameLine(lines.front(), fault.lines.front());
    });
  }

  bool canLeaveOut(const SanitizerReport &fault) const {
    return earlier.size() < mostEarlierFaults && !fault.lines.empty() &&
           !trial.isAtFinding(fault.lines) && !isAtEarlier(fault.lines);
  }

  /// Some data is zeros in a replay, so a null pointer or a wild index there proves nothing.
  bool confirms(const SanitizerReport &seen) const {
    const bool isGlobal = has(seen.heading, "__global__");
    const bool isOtherBuffer =
        seen.symptom == Symptom::Bounds &&
        (replay.accused >= 0
             ? !isGlobal || seen.allocationBytes != accusedBytes(replay) || seen.distance > padding
             : isGlobal && seen.distance > padding);
    return seen.symptom == replay.symptom && !isOtherBuffer && trial.isAtFinding(seen.lines);
  }

  ProbeResult resultOf(std::string detail, int64_t reports = 0) const {
    detail += isOneBlock ? ", with only one block running" : "";
    for (const SanitizerReport &fault : earlier)
      detail +=
          "; an earlier fault, which stops the kernel, was left out: " + describe(trial, fault);
    ProbeResult result = trial.onCard(reports > 0, "compute-sanitizer " + tool, detail);
    result.numbers["reports"] = static_cast<double>(reports);
    return result;
  }

  const Trial &trial;
  const Replay &replay;
  Data data;
  bool isOneBlock;
  std::string tool;
  Tool sanitizer;
  std::vector<SanitizerReport> earlier;
};

} // namespace

std::string nameFirstFault(const Trial &trial) {
  try {
    const std::string program = sanitizerOf(trial);
    if (program.empty())
      return {};
    const Job job = trial.job({trial.pass()}, Job::AroundAll);
    Tool tool = toolFor(program, "memcheck");
    // The first report is whole once another has begun.
    tool.hasSaidEnough = [](const std::string &text) { return parseSanitizer(text).size() > 1; };
    const std::vector<SanitizerReport> reports =
        parseSanitizer(trial.bench.carryOut(job, tool).outcome.output);
    return reports.empty() ? "" : describe(trial, reports.front());
  } catch (const Obstacle &) {
    return {};
  }
}

ProbeResult sanitize(const Trial &trial) {
  const Replay &replay = trial.replay;
  trial.bench.card();
  if (replay.symptom == Symptom::Bounds && replay.accused >= 0 && accusedBytes(replay) < 0)
    throw Obstacle("the buffer's size is out of sight, so a replay has no end to pass");
  const std::string program = sanitizerOf(trial);
  if (program.empty())
    return trial.withEachData([&](Data data) { return runWithGuardPage(trial, data); });
  const bool startsWithOneBlock = triesOneBlock(trial);
  return trial.withEachData([&](Data data) {
    if (startsWithOneBlock)
      if (ProbeResult alone = Sanitizer(trial, program, data, /*isOneBlock=*/true).run();
          alone.verdict == ProbeVerdict::Confirmed || isStopped(alone))
        return alone;
    return Sanitizer(trial, program, data, /*isOneBlock=*/false).run();
  });
}

} // namespace warplint::probe
