#include "engine/evaluate/walk/Evaluate.h"

#include "engine/evaluate/walk/Entries.h"

namespace warplint {

void evaluate(const ParsedFile &file, Trace &trace) {
  Program program(file, trace.projectFunctions);
  Walker walker(file.context, program, trace);
  walkHostCode(walker);
  walkDeviceCode(walker);
}

SiteId addSite(const clang::ASTContext &context, clang::SourceRange range, Trace &trace) {
  return Sites(context, trace).of(range);
}

} // namespace warplint
