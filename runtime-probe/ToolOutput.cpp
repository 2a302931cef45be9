#include "ToolOutput.h"

#include <algorithm>
#include <regex>

namespace warplint::probe {
namespace {

/// The library's regular expressions recurse once for each character.
constexpr size_t longestLine = 8192;

int64_t numberBefore(const std::string &line, const std::string &words) {
  const size_t end = line.find(" " + words);
  const size_t start =
      end == std::string::npos ? end : line.find_last_not_of("0123456789,", end - 1) + 1;
  std::string digits = start < end ? line.substr(start, end - start) : "";
  std::erase(digits, ',');
  return digits.empty() ? -1 : std::strtoll(digits.c_str(), nullptr, 10);
}

bool has(const std::string &line, std::string_view words) {
  return line.find(words) != std::string::npos;
}

Symptom symptomOf(const std::string &heading) {
  if (heading.starts_with("Invalid __"))
    return Symptom::Bounds;
  if (has(heading, "Race reported") || has(heading, "hazard detected"))
    return Symptom::SharedRace;
  return heading.starts_with("Barrier error") ? Symptom::Barrier : Symptom::None;
}

std::string headingOf(const std::string &line) {
  return symptomOf(line) == Symptom::SharedRace ? "a race between accesses to shared memory" : line;
}

std::vector<std::string> cellsOf(const std::string &line) {
  std::vector<std::string> cells(1);
  bool isQuoted = false;
  // Quotes in the source's text are not escaped, so only one before a comma closes a cell.
  for (size_t index = 0; index < line.size(); ++index) {
    const bool isEdge = isQuoted
                            ? index + 1 == line.size() || line.compare(index + 1, 2, ",\"") == 0
                            : cells.back().empty();
    if (line[index] == '"' && isEdge)
      isQuoted = !isQuoted;
    else if (line[index] == ',' && !isQuoted)
      cells.emplace_back();
    else
      cells.back() += line[index];
  }
  return cells;
}

} // namespace

std::vector<std::string> linesOf(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    lines.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

std::vector<CompiledKernel> parsePtxas(std::string_view output) {
  std::vector<CompiledKernel> kernels;
  bool isEntry = false;
  for (const std::string &line : linesOf(output)) {
    if (has(line, "Compiling entry function '")) {
      const size_t start = line.find('\'') + 1;
      kernels.push_back({line.substr(start, line.find('\'', start) - start)});
    } else if (has(line, "Function properties for ")) {
      isEntry = !kernels.empty() && line.ends_with(" " + kernels.back().symbol);
    } else if (isEntry) {
      CompiledKernel &kernel = kernels.back();
      kernel.registers = std::max(kernel.registers, numberBefore(line, "registers"));
      kernel.stackBytes = std::max({kernel.stackBytes, numberBefore(line, "bytes stack frame"),
                                    numberBefore(line, "bytes cumulative stack")});
      kernel.spillStores = std::max(kernel.spillStores, numberBefore(line, "bytes spill stores"));
      kernel.spillLoads = std::max(kernel.spillLoads, numberBefore(line, "bytes spill loads"));
    }
  }
  return kernels;
}

std::vector<SanitizerReport> parseSanitizer(std::string_view output) {
  static const std::regex place(R"( in (.+):(\d+)( \[\d+ hazards?\])?$)");
  constexpr std::string_view prefix = "========= ";
  std::vector<SanitizerReport> reports;
  bool isOpen = false;
  for (std::string line : linesOf(output)) {
    if (!line.starts_with(prefix) || line.size() > longestLine)
      continue;
    line.erase(0, prefix.size());
    if (!line.starts_with(' ')) {
      isOpen = symptomOf(line) != Symptom::None;
      if (isOpen)
        reports.push_back({symptomOf(line), headingOf(line)});
    }
    if (!isOpen || has(line, "Host Frame"))
      continue;
    SanitizerReport &report = reports.back();
    if (std::smatch match; std::regex_search(line, match, place))
      report.lines.push_back({match[1], std::strtoll(match[2].str().c_str(), nullptr, 10)});
    if (has(line, "is misaligned")) {
      report.symptom = Symptom::Alignment;
      report.heading += ", misaligned";
    }
    if (has(line, "the nearest allocation")) {
      report.allocationBytes = numberBefore(line.substr(line.rfind("allocation")), "bytes");
      report.distance = std::max<int64_t>(
          {numberBefore(line, "bytes after"), numberBefore(line, "bytes before"), 0});
    }
  }
  return reports;
}

std::vector<LineCounters> parseProfile(std::string_view output) {
  std::vector<LineCounters> counters;
  std::vector<std::string> columns;
  std::string file;
  for (const std::string &line : linesOf(output)) {
    const std::vector<std::string> cells = cellsOf(line);
    if (cells.size() == 2 && (cells[0] == "File Path" || cells[0] == "File Name"))
      file = cells[1];
    if (cells[0] == "Line No")
      columns = cells;
    const int64_t number = std::strtoll(cells[0].c_str(), nullptr, 10);
    if (number <= 0 || cells.size() < columns.size())
      continue;
    const auto value = [&](std::string_view name) {
      // Counted from the end, past any cells that the source's text was split into.
      const auto fromEnd = columns.end() - std::ranges::find(columns, name);
      std::string text = fromEnd > 0 ? *(cells.end() - fromEnd) : "";
      std::erase(text, ',');
      return std::strtod(text.c_str(), nullptr);
    };
    counters.push_back({{file, number},
                        value("L1 Wavefronts Shared"),
                        value("L1 Wavefronts Shared Ideal"),
                        value("L2 Theoretical Sectors Global"),
                        value("L2 Theoretical Sectors Global Ideal")});
  }
  return counters;
}

} // namespace warplint::probe
