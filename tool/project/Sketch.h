// What a source includes and defines and where its CUDA code is, each with the macros that it is
// under. It goes by the text alone, and knows only the plainest conditions.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>

#include <string>
#include <vector>

namespace warplint {

/// The macros that flags define, with their values.
using Macros = llvm::StringMap<std::string>;

Macros macrosOf(llvm::ArrayRef<std::string> arguments);

/// Such as `defined(A)`, `A == 1` or `!A`.
struct MacroTest {
  std::string name;
  bool isNegated = false;
  bool asksForValue = false;

  bool passes(const Macros &macros) const;
};

/// One of its tests must pass.
using Guard = std::vector<MacroTest>;

struct Sketch {
  struct Item {
    /// Of the header or the macro.
    std::string name;
    /// From the outermost in.
    std::vector<Guard> guards;

    /// The outermost guard that fails; null if none does.
    const Guard *hiddenBy(const Macros &macros) const;
  };
  std::vector<Item> includes;
  std::vector<Item> definitions;
  std::vector<Item> cudaCode;

  explicit Sketch(llvm::StringRef text);

  /// A guard that hides CUDA code, if all of that is hidden; otherwise null.
  const Guard *cudaHiddenBy(const Macros &macros) const;
};

} // namespace warplint
