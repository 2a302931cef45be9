// One line on a terminal that says how far a run is, and is gone afterwards.
#pragma once

#include "report/SourceLines.h"

#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

namespace warplint {

class Progress {
public:
  /// Shows nothing for fewer than two files.
  explicit Progress(size_t files) : files(files) { draw(""); }
  ~Progress() {
    if (files > 1)
      llvm::errs() << clearLine;
  }
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;

  void advance(llvm::StringRef path) {
    ++done;
    draw(path);
  }

private:
  static constexpr const char *clearLine = "\r\x1B[K";

  void draw(llvm::StringRef path) const {
    // A line that wraps cannot be cleared.
    constexpr size_t counterWidth = 16;
    const size_t columns = std::max<size_t>(llvm::sys::Process::StandardErrColumns(), 60);
    if (files > 1)
      llvm::errs() << clearLine << '[' << done << '/' << files << "] "
                   << show(path.take_back(columns - counterWidth)).text;
  }

  size_t files;
  size_t done = 0;
};

} // namespace warplint
