#include "run/Fixer.h"

#include "project/Files.h"
#include "report/Diff.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/YAMLParser.h>

namespace warplint {
namespace {

/// A fix can uncover a finding that its line or its neighbour was hiding.
constexpr int mostRounds = 24;

auto beginOf(const Edit &edit) {
  return std::tie(edit.range.file, edit.range.line, edit.range.column);
}
auto endOf(const Edit &edit) {
  return std::tie(edit.range.file, edit.range.endLine, edit.range.endColumn);
}

/// Whole lines that go in at one place can follow each other.
bool canJoin(const Edit &first, const Edit &second) {
  return first.range == second.range && beginOf(first) == endOf(first) &&
         first.text != second.text && llvm::StringRef(first.text).contains('\n') &&
         llvm::StringRef(second.text).contains('\n');
}

bool collide(const Edit &first, const Edit &second) {
  return beginOf(first) <= endOf(second) && beginOf(second) <= endOf(first);
}

/// The files of the units that parse worse than they did.
std::set<std::string> brokenFiles(const Report &before, const Report &after) {
  std::set<std::string> broken;
  for (const FileSummary &file : after.files) {
    const auto old = std::ranges::lower_bound(before.files, file.path, {}, &FileSummary::path);
    if (old != before.files.end() && old->path == file.path && old->status != FileStatus::Failed &&
        (file.parseErrors > old->parseErrors || file.status == FileStatus::Failed)) {
      broken.insert(file.path);
      broken.insert(old->includes.begin(), old->includes.end());
    }
  }
  return broken;
}

} // namespace

void Fixer::leaveAlone(const std::string &path, const std::string &why) {
  if (leftAlone.insert(path).second)
    problems.push_back(path + ": not fixed: " + why);
}

EditedFile *Fixer::open(const std::string &path, const Report &report) {
  if (!files.contains(path) && !leftAlone.contains(path)) {
    llvm::Expected<EditedFile> file = EditedFile::open(path);
    const auto hasSeenIt = [&, hash = file ? hashOfBytes(file->originalBytes)
                                           : ""](const FileSummary &unit) {
      return unit.hashes.contains(path) && unit.hashes.at(path) == hash;
    };
    if (!file)
      leaveAlone(path, toString(file.takeError()));
    else if (llvm::none_of(report.files, hasSeenIt) && llvm::none_of(report.linkedFiles, hasSeenIt))
      leaveAlone(path, "it has changed since it was analysed");
    else
      files.emplace(path, std::move(*file));
  }
  return leftAlone.contains(path) ? nullptr : &files.at(path);
}

std::vector<std::pair<const Finding *, std::vector<Edit>>> Fixer::choose(const Report &report) {
  std::vector<std::pair<const Finding *, std::vector<Edit>>> chosen;
  std::map<std::string, std::vector<size_t>> byFile;
  std::set<std::tuple<std::string, std::string, std::string>> statements;
  for (const Finding &finding : report.findings) {
    if (!finding.fix || finding.isRefuted() || (!finding.fix->isSafe && !takesUnsafe))
      continue;
    const std::vector<Edit> &edits = finding.fix->edits;
    const std::string &path = edits.front().range.file;
    // One wait or guard may cure several findings, so the next round decides on the others.
    const bool addsStatement = !finding.fix->isSafe && llvm::any_of(edits, [](const Edit &edit) {
      return edit.text.find(';') != std::string::npos;
    });
    if (open(path, report) == nullptr ||
        (addsStatement &&
         !statements.emplace(path, finding.identity.function, finding.fix->message).second))
      continue;
    Edit *obstacle = nullptr;
    for (const size_t index : byFile[path])
      for (Edit &taken : chosen[index].second)
        if (llvm::any_of(edits, [&](const Edit &edit) { return collide(taken, edit); }))
          obstacle = &taken;
    const bool joins = obstacle != nullptr && edits.size() == 1 &&
                       canJoin(*obstacle, edits.front()) &&
                       obstacle->text.find(edits.front().text) == std::string::npos;
    if (joins)
      obstacle->text += edits.front().text;
    if (obstacle != nullptr && !joins)
      continue;
    byFile[path].push_back(chosen.size());
    chosen.emplace_back(&finding, joins ? std::vector<Edit>() : edits);
  }
  return chosen;
}

void Fixer::fixInMemory(llvm::function_ref<Report()> lint) {
  Report report = lint();
  const auto show = [&](const std::string &path) {
    setUnsaved(path, files.at(path).bytes());
    linter.forget(path);
  };
  for (int round = 0; round < mostRounds; ++round) {
    std::map<std::string, std::vector<Edit>> edits;
    std::map<std::string, unsigned> counts;
    for (const auto &[finding, own] : choose(report)) {
      const std::string &path = finding->fix->edits.front().range.file;
      llvm::append_range(edits[path], own);
      ++counts[path];
    }
    if (edits.empty())
      break;
    std::map<std::string, std::string> earlier;
    for (const auto &[path, own] : edits) {
      earlier[path] = files.at(path).text;
      files.at(path).apply(own);
      show(path);
    }
    Report next = lint();
    const std::set<std::string> broken = brokenFiles(report, next);
    for (const auto &[path, text] : earlier) {
      if (broken.contains(path)) {
        leaveAlone(path, "it would not parse after the remaining fixes");
        files.at(path).text = text;
        show(path);
      } else {
        applied += counts[path];
      }
    }
    report = broken.empty() ? std::move(next) : lint();
  }
}

unsigned Fixer::write() {
  unsigned written = 0;
  for (const auto &[path, file] : files) {
    setUnsaved(path, std::nullopt);
    if (file.text == file.originalText)
      continue;
    if (llvm::Error error = file.save()) {
      problems.push_back(path + ": not fixed: " + toString(std::move(error)));
      linter.forget(path);
    } else {
      ++written;
    }
  }
  return written;
}

void Fixer::printDiff(llvm::raw_ostream &out) const {
  for (const auto &[path, file] : files) {
    // `patch` works on bytes, and wide encodings have no lines for it.
    const bool isWide = llvm::StringRef(file.originalBytes).contains('\0');
    printUnifiedDiff(out, path, isWide ? file.originalText : file.originalBytes,
                     isWide ? file.text : file.bytes());
  }
}

std::string Fixer::exportFixes(const Report &report) {
  const auto quote = [](llvm::StringRef text) { return "\"" + llvm::yaml::escape(text) + "\""; };
  std::string yaml;
  for (const auto &[finding, edits] : choose(report)) {
    const std::string &path = finding->fix->edits.front().range.file;
    const EditedFile &file = files.at(path);
    if (llvm::StringRef(file.originalBytes).contains('\0')) {
      leaveAlone(path, "clang-apply-replacements cannot edit UTF-16 or UTF-32; use --fix");
      continue;
    }
    const std::string real = quote(realPath(path).native());
    const Location &first = finding->fix->edits.front().range;
    yaml += llvm::formatv("\n  - DiagnosticName: {0}\n    Level: Warning\n    DiagnosticMessage:\n "
                          "     Message: {1}\n"
                          "      FilePath: {2}\n      FileOffset: {3}\n      Replacements:{4}",
                          finding->check, quote(finding->message), real,
                          file.savedOffsetOf(first.line, first.column), edits.empty() ? " []" : "");
    for (const Edit &edit : edits) {
      const size_t begin = file.savedOffsetOf(edit.range.line, edit.range.column);
      yaml += llvm::formatv("\n        - FilePath: {0}\n          Offset: {1}\n          Length: "
                            "{2}\n          ReplacementText: {3}",
                            real, begin,
                            file.savedOffsetOf(edit.range.endLine, edit.range.endColumn) - begin,
                            quote(withLineEndsOf(file.text, edit.text)));
    }
  }
  return "---\nMainSourceFile: ''\nDiagnostics:" + (yaml.empty() ? " []" : yaml) + "\n...\n";
}

} // namespace warplint
