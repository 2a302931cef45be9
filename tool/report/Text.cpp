#include "report/Text.h"

#include "Check.h"
#include "project/Source.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

namespace warplint {
namespace {

using llvm::raw_ostream;
using llvm::StringRef;

constexpr size_t tabWidth = 8;
constexpr int64_t mostRemarks = 8;
constexpr size_t longestShownLine = 400;

/// Text made safe for a terminal, and how many columns it takes.
struct Shown {
  std::string text;
  size_t columns = 0;
};

Shown show(StringRef bytes) {
  Shown shown;
  while (!bytes.empty()) {
    const StringRef character = bytes.take_front(llvm::getNumBytesForUTF8(bytes.front()));
    const int width = llvm::sys::unicode::columnWidthUTF8(character);
    if (character == "\t") {
      const size_t spaces = tabWidth - (shown.columns % tabWidth);
      shown.text.append(spaces, ' ');
      shown.columns += spaces;
    } else {
      shown.text += width < 0 ? "\uFFFD" : character;
      shown.columns += width < 0 ? 1 : width;
    }
    bytes = bytes.drop_front(width < 0 ? 1 : character.size());
  }
  return shown;
}

class SourceLines {
public:
  std::optional<StringRef> at(const Location &location) {
    if (location.file != path)
      load(location.file);
    if (location.line == 0 || location.line > lines.size())
      return std::nullopt;
    return lines[location.line - 1];
  }

private:
  void load(const std::string &file) {
    path = file;
    text = llvm::expectedToOptional(readSource(file)).value_or("");
    lines.clear();
    for (StringRef rest = text; !rest.empty();) {
      lines.push_back(rest.take_until([](char one) { return one == '\n' || one == '\r'; }));
      rest = rest.drop_front(lines.back().size());
      if (!rest.consume_front("\r\n"))
        rest = rest.substr(1);
    }
  }

  std::string path;
  std::string text;
  std::vector<StringRef> lines;
};

void printHeading(raw_ostream &out, const Location &at, StringRef label,
                  raw_ostream::Colors colour) {
  out.changeColor(raw_ostream::SAVEDCOLOR, true);
  out << show(at.file).text << ':' << at.line << ':' << at.column << ": ";
  out.changeColor(colour, true) << label << ": ";
  out.resetColor();
}

void printSnippet(raw_ostream &out, const Location &at, StringRef line) {
  const size_t begin = show(line.take_front(std::max(at.column, 1U) - 1)).columns;
  const size_t end =
      show(at.endLine == at.line ? line.take_front(at.endColumn - 1) : line.rtrim()).columns;
  const std::string number = llvm::formatv("{0,5}", at.line);
  out << number << " | " << show(line).text << '\n';
  out.indent(number.size()) << " | ";
  out.indent(begin).changeColor(raw_ostream::GREEN, true);
  out << '^' << std::string(end > begin ? end - begin - 1 : 0, '~');
  out.resetColor() << '\n';
}

void printFinding(raw_ostream &out, const Finding &finding, SourceLines &sources) {
  constexpr std::array colours{raw_ostream::BLUE, raw_ostream::MAGENTA, raw_ostream::RED};
  printHeading(out, finding.location,
               finding.severity == Severity::Advice ? "remark" : nameOf(finding.severity),
               colours[static_cast<size_t>(finding.severity)]);
  out.changeColor(raw_ostream::SAVEDCOLOR, true);
  out << show(finding.message).text << " [" << finding.check << ']';
  out.resetColor() << '\n';
  if (const std::optional<StringRef> line = sources.at(finding.location);
      line && line->size() <= longestShownLine)
    printSnippet(out, finding.location, *line);
  for (const Note &note : finding.notes) {
    printHeading(out, note.location, "note", raw_ostream::CYAN);
    out << show(note.message).text << '\n';
  }
  if (const std::optional<ProbeResult> &probe = finding.probe) {
    printHeading(out, finding.location, "note", raw_ostream::CYAN);
    const std::string card = probe->card.empty() ? "" : " on " + probe->card;
    const std::string verdict =
        probe->verdict == Verdict::Skipped ? "not probed" : std::string(nameOf(probe->verdict));
    out << show(verdict + card + ": " + probe->detail +
                (probe->method.empty() ? "" : " (" + probe->method + ")"))
               .text
        << '\n';
  }
}

} // namespace

void printFindings(raw_ostream &out, const std::vector<Finding> &findings) {
  SourceLines sources;
  for (const Finding &finding : findings)
    printFinding(out, finding, sources);
}

void printReasons(raw_ostream &out, const Report &report) {
  for (const FileSummary &file : report.files) {
    const char *state = file.status == FileStatus::Failed ? "not analysed" : "partly analysed";
    for (const std::string &reason : file.reasons)
      out << show(file.path).text << ": " << state << ": " << show(reason).text << '\n';
  }
}

void printSummary(raw_ostream &out, const Report &report) {
  printReasons(out, report);
  int64_t kernels = 0;
  int64_t analysed = 0;
  int64_t remarks = 0;
  std::array<int64_t, 3> files{};
  for (const FileSummary &file : report.files) {
    kernels += file.kernels;
    analysed += file.kernelsAnalysed;
    ++files[static_cast<size_t>(file.status)];
    remarks += std::ssize(file.remarks);
  }
  if (remarks > mostRemarks)
    out << "'warplint doctor' has " << remarks << " notes on how the files were analysed\n";
  else
    for (const FileSummary &file : report.files)
      for (const std::string &remark : file.remarks)
        out << show(file.path).text << ": " << show(remark).text << '\n';
  const auto findings = [&](Severity severity, std::string_view noun) {
    return counted(std::ranges::count(report.findings, severity, &Finding::severity), noun);
  };
  out << findings(Severity::Error, "error") << ", " << findings(Severity::Warning, "warning")
      << " and " << findings(Severity::Advice, "remark") << " in "
      << counted(std::ssize(report.files), "file");
  for (const FileStatus status : {FileStatus::Partial, FileStatus::Failed})
    if (const int64_t count = files[static_cast<size_t>(status)]; count > 0)
      out << ", " << count << ' ' << nameOf(status);
  out << "; " << analysed << " of " << counted(kernels, "kernel") << " analysed\n";
  std::map<Verdict, int64_t, std::greater<>> verdicts;
  for (const Finding &finding : report.findings)
    if (finding.probe)
      ++verdicts[finding.probe->verdict];
  llvm::ListSeparator separator;
  for (const auto &[verdict, count] : verdicts)
    out << separator << count << ' ' << nameOf(verdict);
  out << (verdicts.empty() ? "" : " by the probe\n");
}

} // namespace warplint
