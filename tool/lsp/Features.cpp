#include "lsp/Features.h"

#include "lsp/KernelHover.h"
#include "project/Source.h"
#include "report/EditedFile.h"
#include "report/Formats.h"
#include "report/Suppressions.h"
#include "report/Text.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint {
namespace {

namespace json = llvm::json;
using llvm::StringRef;

enum Level : uint8_t { Error = 1, Warning, Information, Hint };
constexpr int unnecessaryTag = 1;

StringRef wordAt(StringRef line, unsigned column) {
  const auto isOfName = [](char one) {
    return llvm::isAlnum(one) || one == '_' || !llvm::isASCII(one);
  };
  size_t begin = std::min<size_t>(std::max(column, 1U) - 1, line.size());
  while (begin > 0 && isOfName(line[begin - 1]))
    --begin;
  return line.substr(begin).take_while(isOfName);
}

const FileSummary *failedFileOf(const Report &report) {
  const auto found = std::ranges::find(report.files, FileStatus::Failed, &FileSummary::status);
  return found != report.files.end() ? &*found : nullptr;
}

/// In a block of code, text from the source stays text.
std::string verbatim(const std::string &text, bool takesMarkdown) {
  std::string fence = "```";
  while (text.find(fence) != std::string::npos)
    fence += '`';
  return takesMarkdown ? fence + "text\n" + text + "\n" + fence : text;
}

} // namespace

Features::Features(const Documents &documents, std::string file, CodeUnit unit)
    : documents(documents), path(std::move(file)), positions(unit) {
  for (const auto &[own, document] : documents.open) {
    if (!document.isCurrent)
      continue;
    llvm::copy_if(document.report.findings, std::back_inserter(findings),
                  [&](const Finding &finding) { return finding.location.file == path; });
    for (const FileSummary &summary : document.report.files)
      llvm::copy_if(summary.launchShapes, std::back_inserter(launches),
                    [&](const Note &shape) { return shape.location.file == path; });
  }
  mergeFindings(findings);
}

std::string Features::uriOf(const std::string &file) const {
  const auto found = documents.open.find(file);
  return found != documents.open.end() ? found->second.buffers.back().uri : uriOfFile(file);
}

json::Value Features::diagnosticOf(const Finding &finding) {
  constexpr std::array levels{Information, Warning, Error};
  json::Array related;
  for (const Note &note : finding.notes)
    related.push_back(
        json::Object{{"location", json::Object{{"uri", uriOf(note.location.file)},
                                               {"range", positions.rangeOf(note.location)}}},
                     {"message", show(note.message).text}});
  json::Object diagnostic{
      {"range", positions.rangeOf(finding.location)},
      {"severity", static_cast<int>(levels[static_cast<size_t>(finding.severity)])},
      {"code", finding.check},
      {"source", "warplint"},
      {"message", show(finding.message).text},
      {"relatedInformation", std::move(related)}};
  if (finding.check == unusedSuppressionCheck)
    diagnostic["tags"] = json::Array{unnecessaryTag};
  return diagnostic;
}

json::Array Features::diagnostics() {
  json::Array all;
  for (const Finding &finding : findings)
    all.push_back(diagnosticOf(finding));
  const auto own = documents.open.find(path);
  if (own == documents.open.end() || own->second.isHalfTyped)
    return all;
  const auto addOnFirstLine = [&](Level level, std::string_view code, const std::string &message) {
    all.push_back(json::Object{{"range", positions.rangeOf({path, 1, 1, 1, 1})},
                               {"severity", static_cast<int>(level)},
                               {"code", std::string(code)},
                               {"source", "warplint"},
                               {"message", message}});
  };
  for (const FileSummary &file : own->second.report.files)
    if (file.status != FileStatus::Complete)
      addOnFirstLine(file.status == FileStatus::Failed ? Warning : Hint, nameOf(file.status),
                     describeStatus(file));
  if (own->second.preview.isShown)
    addOnFirstLine(Hint, "preview", "the files that it is linked with are still being analysed");
  return all;
}

json::Value Features::actionOf(const Finding &finding, const std::string &title,
                               llvm::ArrayRef<Edit> edits, bool isPreferred) {
  const std::string &file = edits.front().range.file;
  const std::string text = llvm::expectedToOptional(readSource(file)).value_or("");
  json::Array changes;
  for (const Edit &edit : edits)
    changes.push_back(json::Object{{"range", positions.rangeOf(edit.range)},
                                   {"newText", withLineEndsOf(text, edit.text)}});
  return json::Object{
      {"title", show(title).text},
      {"kind", "quickfix"},
      {"isPreferred", isPreferred},
      {"diagnostics", json::Array{diagnosticOf(finding)}},
      {"edit", json::Object{{"changes", json::Object{{uriOf(file), std::move(changes)}}}}}};
}

std::optional<Edit> Features::suppressionOf(const Finding &finding) {
  constexpr StringRef comment = "NOLINTNEXTLINE(";
  const unsigned line = finding.location.line;
  const StringRef above = positions.sources.at(path, line - 1);
  if (const size_t at = above.find(comment); at != StringRef::npos) {
    const auto column = static_cast<unsigned>(at + comment.size() + 1);
    return Edit{{path, line - 1, column, line - 1, column}, finding.check + ", "};
  }
  // A line comment would end a macro's definition.
  if (above.ends_with("\\") || finding.check == unusedSuppressionCheck)
    return std::nullopt;
  const StringRef indent = positions.sources.at(path, line).take_while(llvm::isSpace);
  return Edit{{path, line, 1, line, 1}, (indent + "// " + comment + finding.check + ")\n").str()};
}

json::Array Features::codeActions(const json::Object *range) {
  json::Array actions;
  if (range == nullptr)
    return actions;
  const unsigned first = positions.read(path, range->getObject("start")).first;
  const unsigned last = positions.read(path, range->getObject("end")).first;
  for (const Finding &finding : findings) {
    if (finding.location.line > last || finding.location.endLine < first)
      continue;
    if (const std::optional<Fix> &fix = finding.fix)
      actions.push_back(
          actionOf(finding, "Fix: " + fix->message + (fix->isSafe ? "" : " (changes behaviour)"),
                   fix->edits, fix->isSafe));
    if (const std::optional<Edit> edit = suppressionOf(finding))
      actions.push_back(
          actionOf(finding, "Suppress " + finding.check + " on this line", *edit, false));
  }
  return actions;
}

std::vector<std::string> Features::figuresAt(const Cursor &cursor) const {
  std::vector<DescribedKernel> kernels;
  std::string caveat;
  for (const auto &[own, document] : documents.open) {
    if (!document.isCurrent)
      continue;
    const std::optional<Report> &figures = document.figures;
    const FileSummary *failed = figures ? failedFileOf(*figures) : nullptr;
    const bool isThorough = figures && failed == nullptr;
    const std::vector<DescribedKernel> more =
        describedKernels(isThorough ? *figures : document.report);
    if (!isThorough && !describeFigures(more, cursor).empty())
      caveat = failed != nullptr
                   ? "No proofs or size limits: " + show(llvm::join(failed->reasons, "; ")).text
                   : "Proofs and size limits are on their way.";
    std::ranges::copy(more, std::back_inserter(kernels));
  }
  std::vector<std::string> texts = describeFigures(kernels, cursor);
  if (!texts.empty() && !caveat.empty())
    texts.push_back(caveat);
  return texts;
}

json::Value Features::hover(const json::Object *position, bool takesMarkdown) {
  const auto [line, column] = positions.read(path, position);
  const Cursor cursor{path, line, column, wordAt(positions.sources.at(path, line), column)};
  std::vector<std::string> parts;
  for (const Note &launch : launches)
    if (const std::string text = verbatim(json::fixUTF8(launch.message), takesMarkdown);
        cursor.isIn(launch.location) && !llvm::is_contained(parts, text))
      parts.push_back(text);
  for (const std::string &text : figuresAt(cursor))
    parts.push_back(verbatim(text, takesMarkdown));
  for (Finding finding : findings) {
    if (!cursor.isIn(finding.location))
      continue;
    for (Note &note : finding.notes)
      note.location.file = std::filesystem::path(note.location.file).filename();
    parts.push_back(takesMarkdown ? "**" + finding.check + "**" : finding.check);
    parts.push_back(verbatim(describeWithNotes(finding), takesMarkdown));
    parts.emplace_back(sectionOf(pageOf(finding.check), "Why"));
  }
  if (parts.empty())
    return nullptr;
  return json::Object{{"contents", json::Object{{"kind", takesMarkdown ? "markdown" : "plaintext"},
                                                {"value", llvm::join(parts, "\n\n")}}}};
}

} // namespace warplint
