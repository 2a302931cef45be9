// Applies fixes in memory, lints again, and goes on until nothing is left to fix. Only then is
// anything written, so each file is written once and a fix that breaks the parse never is.
#pragma once

#include "report/EditedFile.h"
#include "run/Linter.h"

namespace warplint {

class Fixer {
public:
  Fixer(Linter &linter, bool takesUnsafe) : linter(linter), takesUnsafe(takesUnsafe) {}

  /// Why some files were left alone.
  std::vector<std::string> problems;
  unsigned applied = 0;

  /// `lint` gives the findings that the user sees.
  void fixInMemory(llvm::function_ref<Report()> lint);
  /// Gives the number of files that were written.
  unsigned write();
  void printDiff(llvm::raw_ostream &out) const;
  /// One round of fixes, as clang-apply-replacements reads them.
  std::string exportFixes(const Report &report);

private:
  /// The fixes that can be made together, each with its finding.
  std::vector<std::pair<const Finding *, std::vector<Edit>>> choose(const Report &report);
  EditedFile *open(const std::string &path, const Report &report);
  void leaveAlone(const std::string &path, const std::string &why);

  Linter &linter;
  bool takesUnsafe;
  std::map<std::string, EditedFile> files;
  std::set<std::string> leftAlone;
};

} // namespace warplint
