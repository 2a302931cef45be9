// What can be read off the syntax tree without evaluating it: where walks start, which functions
// have anything to do with CUDA, and which variables are ever changed.
#pragma once

#include "engine/evaluate/models/Call.h"
#include "engine/evaluate/walk/Evaluate.h"
#include "engine/evaluate/walk/Syntax.h"

#include <llvm/ADT/SetVector.h>

namespace warplint {

class Program {
public:
  Program(const ParsedFile &file, llvm::ArrayRef<ProjectFunction> projectFunctions);

  const clang::Preprocessor &preprocessor;
  /// The definitions that belong to the linted file, templates as instantiated, in the order of the
  /// source.
  llvm::SetVector<const clang::FunctionDecl *> functions;
  /// The kernels of the linted file as they are written, so templates uninstantiated.
  llvm::SetVector<const clang::FunctionDecl *> writtenKernels;
  /// The classes whose destructor is written in the linted file.
  llvm::SetVector<const clang::CXXRecordDecl *> owners;
  /// Instantiated with guessed template arguments.
  llvm::DenseSet<const clang::FunctionDecl *> guessed;

  bool isReferenced(const clang::FunctionDecl &function) const;
  bool isEverModified(const clang::VarDecl &variable) const;
  /// Whether it, or anything that it calls, launches a kernel or calls CUDA.
  bool touchesCuda(const clang::FunctionDecl &function);
  using Functions = llvm::SmallSetVector<const clang::FunctionDecl *, 8>;
  /// The function, what it calls, and so on through the program's own code; each by its definition.
  Functions reachedFrom(const clang::FunctionDecl &definition) const;
  /// Whether it hands a buffer that the file keeps to code out of sight.
  static bool passesOnKeptPointer(const clang::FunctionDecl &definition);
  /// What the configuration says of it.
  const ProjectFunction *describedAs(const clang::FunctionDecl &function) const;
  /// An error check or an accessor: no loop, and only calls to its like.
  bool isSmall(const clang::FunctionDecl &definition);
  bool hasErrors() const { return !errors.empty(); }
  bool hasErrorIn(clang::SourceRange range) const;

  bool isLibrary(const clang::Decl &declaration) const;
  const Callee &calleeOf(const clang::FunctionDecl &function);
  /// Whether it is of a library with no models, and small. It is entered as the program's own
  /// functions are, so that what it does has its sites in the library, where findings are hidden.
  bool isSmallInLibrary(const clang::FunctionDecl &definition);

  /// The variables that a statement assigns to by name.
  llvm::ArrayRef<const clang::VarDecl *> assignedIn(const clang::Stmt &statement);

private:
  class Indexer;

  unsigned weightOf(const clang::FunctionDecl &definition);
  bool mayOrder(const clang::FunctionDecl &function);

  const clang::SourceManager &sources;
  llvm::ArrayRef<ProjectFunction> projectFunctions;
  std::vector<clang::SourceLocation> errors;
  llvm::DenseSet<const clang::Decl *> referenced;
  llvm::DenseSet<const clang::Decl *> modified;
  llvm::DenseMap<const clang::Decl *, bool> cudaUsers;
  llvm::DenseMap<const clang::Decl *, unsigned> weights;
  std::map<const clang::Decl *, Callee> callees;
  std::map<const clang::Stmt *, std::vector<const clang::VarDecl *>> assignments;
};

} // namespace warplint
