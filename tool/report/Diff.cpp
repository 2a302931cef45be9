#include "report/Diff.h"

#include "report/SourceLines.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/LongestCommonSequence.h>

namespace warplint {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;
using Numbered = std::vector<std::pair<size_t, StringRef>>;

/// Lines that the other text lacks can match nothing, and would only slow the search.
Numbered sharedLines(ArrayRef<StringRef> lines, ArrayRef<StringRef> other, size_t first) {
  const llvm::DenseSet<StringRef> present(other.begin(), other.end());
  Numbered shared;
  for (const auto &[index, line] : llvm::enumerate(lines))
    if (present.contains(line))
      shared.emplace_back(first + index, line);
  return shared;
}

std::vector<StringRef> linesWithEnds(StringRef text) {
  std::vector<StringRef> lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

void printLines(llvm::raw_ostream &out, char sign, ArrayRef<StringRef> lines) {
  for (const StringRef line : lines) {
    if (out.is_displayed())
      out << sign << show(line.rtrim("\r\n")).text << '\n';
    else
      out << sign << line << (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
  }
}

} // namespace

std::vector<Hunk> diffLines(ArrayRef<StringRef> before, ArrayRef<StringRef> after) {
  const size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  ArrayRef<StringRef> oldRest = before.drop_front(head);
  ArrayRef<StringRef> newRest = after.drop_front(head);
  while (!oldRest.empty() && !newRest.empty() && oldRest.back() == newRest.back()) {
    oldRest = oldRest.drop_back();
    newRest = newRest.drop_back();
  }
  std::map<size_t, size_t> matches{{head + oldRest.size(), head + newRest.size()}};
  const Numbered oldShared = sharedLines(oldRest, newRest, head);
  const Numbered newShared = sharedLines(newRest, oldRest, head);
  llvm::longestCommonSequence<size_t, StringRef>(
      ArrayRef(oldShared), ArrayRef(newShared),
      [](StringRef left, StringRef right) { return left == right; },
      [&](size_t oldLine, size_t newLine) { matches[oldLine] = newLine; });
  std::vector<Hunk> hunks;
  Hunk next{head, 0, head, 0};
  for (const auto &[oldLine, newLine] : matches) {
    if (oldLine > next.oldBegin || newLine > next.newBegin)
      hunks.push_back({next.oldBegin, oldLine, next.newBegin, newLine});
    next = {oldLine + 1, 0, newLine + 1, 0};
  }
  return hunks;
}

void printUnifiedDiff(llvm::raw_ostream &out, StringRef path, StringRef before, StringRef after) {
  constexpr size_t context = 3;
  const std::vector<StringRef> oldLines = linesWithEnds(before);
  const std::vector<StringRef> newLines = linesWithEnds(after);
  const std::vector<Hunk> hunks = diffLines(oldLines, newLines);
  if (!hunks.empty())
    out << llvm::formatv("--- a/{0}{1}\n+++ b/{0}{1}\n",
                         out.is_displayed() ? show(path).text : path.str(),
                         path.contains(' ') ? "\t" : "");
  for (ArrayRef<Hunk> rest = hunks; !rest.empty();) {
    size_t count = 1;
    while (count < rest.size() && rest[count].oldBegin - rest[count - 1].oldEnd <= 2 * context)
      ++count;
    const Hunk &first = rest.front();
    const Hunk &last = rest[count - 1];
    const size_t lead = std::min(context, first.oldBegin);
    const size_t tail = std::min(context, oldLines.size() - last.oldEnd);
    out << llvm::formatv("@@ -{0},{1} +{2},{3} @@\n", first.oldBegin - lead + 1,
                         last.oldEnd - first.oldBegin + lead + tail, first.newBegin - lead + 1,
                         last.newEnd - first.newBegin + lead + tail);
    size_t printed = first.oldBegin - lead;
    for (const Hunk &hunk : rest.take_front(count)) {
      printLines(out, ' ', ArrayRef(oldLines).slice(printed, hunk.oldBegin - printed));
      printLines(out, '-', ArrayRef(oldLines).slice(hunk.oldBegin, hunk.oldEnd - hunk.oldBegin));
      printLines(out, '+', ArrayRef(newLines).slice(hunk.newBegin, hunk.newEnd - hunk.newBegin));
      printed = hunk.oldEnd;
    }
    printLines(out, ' ', ArrayRef(oldLines).slice(printed, tail));
    rest = rest.drop_front(count);
  }
}

} // namespace warplint
