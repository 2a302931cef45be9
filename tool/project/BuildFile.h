// What the readers of build files share. They read text and run nothing.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <array>
#include <filesystem>
#include <vector>

namespace warplint {

/// Stands in a string for a part that only a run of the build would tell.
inline constexpr const char *unknownPart = "\1";

inline bool isKnown(llvm::StringRef text) { return !text.contains(*unknownPart); }
inline bool isNameCharacter(char one) {
  return std::isalnum(static_cast<unsigned char>(one)) != 0 || one == '_';
}

enum Language : uint8_t { CudaLanguage, CxxLanguage, CLanguage, LanguageCount };

/// Files that a build compiles alike.
struct BuildTarget {
  std::filesystem::path origin;
  /// Absolute paths, or patterns. In one with `**`, a star also matches a slash.
  std::vector<std::string> sources;
  /// It may hold any other file under its build file's folder too.
  bool isOpen = false;
  /// The compiler's, with paths from the build file's folder.
  std::array<std::vector<std::string>, LanguageCount> words;

  void addSource(const std::filesystem::path &folder, llvm::StringRef name);
  void addWords(llvm::ArrayRef<std::string> more);
};

/// With plain line ends; empty if it is absent, no text, or too large to be written by hand.
std::string readBuildFile(const std::filesystem::path &path);

/// Whether a macro or a variable is named like `GPU`, `HAVE_CUDA` or `FOO_USE_CUDA`.
bool isNamedForCuda(llvm::StringRef name);

enum class Truth : uint8_t { No, Maybe, Yes };

inline Truth truthOf(bool value) { return value ? Truth::Yes : Truth::No; }
inline Truth operator!(Truth truth) {
  return truth == Truth::Maybe ? truth : truthOf(truth == Truth::No);
}

/// Follows `if`, `else if` and `end`, to tell whether a line takes effect.
class Branches {
public:
  Truth current() const { return levels.empty() ? Truth::Yes : levels.back().current; }
  void open(Truth condition);
  void turnTo(Truth condition);
  void close();

private:
  struct Level {
    Truth current;
    /// That a further branch is tried.
    Truth remaining;
  };
  std::vector<Level> levels;
};

/// Bounds the work on variables that multiply each other. Once it is spent, the reading is void.
class Budget {
public:
  static constexpr unsigned deepest = 40;

  bool spend(size_t bytes) { return (spent += bytes + stepCost) < most; }
  bool isSpent() const { return spent >= most; }

private:
  static constexpr size_t stepCost = 16;
  static constexpr size_t most = size_t{32} << 20;
  size_t spent = 0;
};

std::vector<BuildTarget> readMakefile(const std::filesystem::path &file);
/// Only one that PyTorch's cpp_extension wrote gives anything.
std::vector<BuildTarget> readNinjaFile(const std::filesystem::path &file);
std::vector<BuildTarget> readSetupScript(const std::filesystem::path &file);

} // namespace warplint
