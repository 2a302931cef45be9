#include "evaluate/Evaluate.h"

#include "evaluate/walk/Entries.h"

namespace warplint {

void evaluate(clang::ASTContext &context, llvm::ArrayRef<clang::SourceLocation> errors,
              llvm::ArrayRef<const clang::FunctionDecl *> guessed, Trace &trace) {
  Program program(context, errors);
  program.guessed.insert_range(guessed);
  Walker walker(context, program, trace);
  walkHostCode(walker);
  walkDeviceCode(walker);
}

SiteId addSite(const clang::ASTContext &context, clang::SourceRange range, Trace &trace) {
  return Sites(context, trace).of(range);
}

} // namespace warplint
