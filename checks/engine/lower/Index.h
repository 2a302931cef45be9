// What can be read off the syntax tree without evaluating it: where walks start, which functions
// have anything to do with CUDA, and which variables are ever changed.
#pragma once

#include "cuda/Callee.h"
#include "engine/lower/Lower.h"
#include "engine/lower/Syntax.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include <map>

namespace warplint {

class Index {
public:
  Index(const ParsedFile &file, llvm::ArrayRef<ProjectFunction> projectFunctions);

  /// The definitions that belong to the linted file, templates as instantiated, in the order of the
  /// source.
  llvm::SetVector<const clang::FunctionDecl *> functions;
  /// The kernels of the linted file as they are written, so templates uninstantiated.
  llvm::SetVector<const clang::FunctionDecl *> writtenKernels;
  /// The classes whose destructor, or a constructor, is written in the linted file.
  llvm::SetVector<const clang::CXXRecordDecl *> owners;
  /// Free functions whose only parameter is a plain structure, or leads to one.
  llvm::MapVector<const clang::FunctionDecl *, const clang::RecordDecl *> closers;
  /// The variables that the file defines, and that others can name.
  llvm::SetVector<const clang::VarDecl *> sharedVariables;
  /// Those outside functions that have a destructor.
  llvm::SetVector<const clang::VarDecl *> destructibles;
  /// Instantiated with guessed template arguments.
  llvm::DenseSet<const clang::FunctionDecl *> guessed;

  bool isReferenced(const clang::FunctionDecl &function) const;
  bool isEverModified(const clang::VarDecl &variable) const;
  /// Whether it, or anything that it calls, launches a kernel or calls CUDA.
  bool touchesCuda(const clang::FunctionDecl &function);
  /// Whether it hands a buffer that the file keeps to code out of sight.
  static bool passesOnKeptPointer(const clang::FunctionDecl &definition);
  /// What the configuration says of it.
  const ProjectFunction *describedAs(const clang::FunctionDecl &function) const;
  /// An error check or an accessor: no loop, and only calls to its like.
  bool isSmall(const clang::FunctionDecl &definition);
  bool hasErrors() const { return !errors.empty(); }
  bool hasErrorIn(clang::SourceRange range) const;
  /// The range is part of one macro's body, and that use of the macro has no error, even if a macro
  /// around it has.
  bool isInSoundMacro(clang::SourceRange range) const;

  bool isLibrary(const clang::Decl &declaration) const;
  /// One of the program's, with no destructor of its own.
  bool isPlain(const clang::RecordDecl &record) const;
  const Callee &calleeOf(const clang::FunctionDecl &function);
  /// Whether it is of a library with no models, and small.
  bool isSmallInLibrary(const clang::FunctionDecl &definition);

private:
  class Indexer;

  unsigned weightOf(const clang::FunctionDecl &definition);
  bool mayOrder(const clang::FunctionDecl &function);

  const clang::SourceManager &sources;
  llvm::ArrayRef<ProjectFunction> projectFunctions;
  std::vector<clang::SourceLocation> errors;
  llvm::DenseSet<clang::FileID> expansionsWithErrors;
  llvm::DenseSet<const clang::Decl *> referenced;
  llvm::DenseSet<const clang::Decl *> modified;
  llvm::DenseMap<const clang::Decl *, bool> cudaUsers;
  llvm::DenseMap<const clang::Decl *, unsigned> weights;
  std::map<const clang::Decl *, Callee> callees;
};

} // namespace warplint
