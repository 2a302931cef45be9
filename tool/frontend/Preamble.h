// Nearly all of a parse is headers, so they are precompiled and cached, in layers: what every file
// gets implicitly, the headers that it shares with many, and all the includes that it begins with.
#pragma once

#include "cache/Store.h"
#include "finding/Report.h"
#include "frontend/Compilation.h"
#include "frontend/Supervisor.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace warplint {

class Preamble {
public:
  /// Finds or builds the layers, and sets the compilation to go on from them. Headers with errors
  /// are left to the file's own parse, which must know where those are.
  void prepare(Compilation &compilation, const Store &store, Inputs &inputs, FileSummary &summary);

  /// The layers' outermost declarations that are in no system header.
  std::vector<clang::Decl *> loadDeclarations(clang::CompilerInstance &compiler,
                                              Supervisor &supervisor) const;

private:
  struct Recipe;
  struct Layer : Store::Entry {
    /// What was seen of its headers.
    FileSummary summary;
  };
  std::optional<Store::Entry> findOrBuild(const Recipe &recipe) const;
  /// One for all files, unless a folder of the project hides a header that it reads.
  std::optional<Store::Entry> findForLibraries(Recipe recipe) const;
  bool addLayer(const Recipe &recipe);
  bool addLeadingIncludes(Compilation &compilation, const Store &store);
  void build(const Recipe &recipe, const std::string &key) const;

  std::vector<Layer> layers;
};

} // namespace warplint
