// Finds the macro or function with which a project checks a status.
#pragma once

#include "repair/Outline.h"
#include "trace/Trace.h"

#include <llvm/ADT/StringSet.h>

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {

class Checkers {
public:
  Checkers(Outline &outline, clang::Preprocessor &preprocessor, const Trace &trace);

  /// The name to wrap a call of `api` in, at that spot. Empty if the project has none that fits.
  std::string find(const Spot &spot, llvm::StringRef api);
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
    bool jumps = false;
  };

  void addUse(const Site &call, llvm::StringRef api);
  void addDefinitions();
  void study(llvm::StringRef name, Candidate &candidate, llvm::StringSet<> &seen) const;
  bool takesOneArgumentAt(llvm::StringRef name, clang::SourceLocation place) const;

  Outline &outline;
  clang::Preprocessor &preprocessor;
  std::map<std::string, Candidate> candidates;
};

} // namespace warplint
