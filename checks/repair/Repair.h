// The part of a finding that needs the syntax tree: the function that it is in, and its fix.
#pragma once

#include "engine/evaluate/walk/Evaluate.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {

/// Names each finding's function, and turns its remedy into a fix where the code allows one.
void completeFindings(const ParsedFile &file, clang::Preprocessor &preprocessor, const Trace &trace,
                      std::vector<Finding> &findings);

} // namespace warplint
