// Copies places in the source into the trace, so that events can outlive the tree.
#pragma once

#include "engine/evaluate/walk/Clang.h"
#include "engine/trace/Trace.h"

namespace warplint {

class Sites {
public:
  Sites(const clang::ASTContext &context, Trace &trace) : context(context), trace(trace) {}

  /// Code from a macro's argument is placed there; code from its body, where the macro is used.
  SiteId of(clang::SourceRange range);

private:
  Site describe(clang::SourceRange range) const;

  const clang::ASTContext &context;
  Trace &trace;
  llvm::DenseMap<std::pair<clang::SourceLocation, clang::SourceLocation>, SiteId> known;
};

} // namespace warplint
