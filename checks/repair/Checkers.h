// Finds the macro or function with which a project checks a status.
#pragma once

#include "repair/Outline.h"

#include <llvm/ADT/StringSet.h>

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {

class Checkers {
public:
  Checkers(Outline &outline, clang::Preprocessor &preprocessor, llvm::ArrayRef<Note> checkedCalls,
           llvm::ArrayRef<ProjectFunction> projectFunctions);

  struct Checker {
    /// Empty if the project has none that fits.
    std::string name;
    /// It makes the call once, in every build, and does nothing more unless that fails.
    bool isSafe = false;
  };
  /// What to wrap a call of `api` in, at that spot. `variables` are the names that the call uses.
  Checker find(const Spot &spot, llvm::StringRef api,
               llvm::ArrayRef<llvm::StringRef> variables = {});
  /// The function of that name at file scope, or null.
  const clang::FunctionDecl *functionNamed(llvm::StringRef name) const;

private:
  struct Candidate {
    /// The prefixes of the calls that it takes, such as "cuda" and "cublas".
    llvm::StringSet<> libraries;
    /// The functions that use it.
    llvm::DenseSet<const clang::FunctionDecl *> users;
    int uses = 0;
    bool isConfigured = false;
    /// Every word of its body, and of the macros in that.
    llvm::StringSet<> words;

    bool jumps() const;
  };

  void addUse(const Location &call, llvm::StringRef api);
  void addDefinitions();
  void study(llvm::StringRef name, Candidate &candidate) const;
  /// Invalid unless it is the project's, is known at that place and takes one argument.
  clang::SourceLocation definitionAt(llvm::StringRef name, clang::SourceLocation place) const;
  bool fits(llvm::StringRef name, const Candidate &candidate, const Spot &spot) const;
  bool isSafe(llvm::StringRef name, const Candidate &candidate) const;

  Outline &outline;
  clang::Preprocessor &preprocessor;
  std::map<std::string, Candidate> candidates;
};

} // namespace warplint
