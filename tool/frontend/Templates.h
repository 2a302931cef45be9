// A template that nothing instantiates has no types to evaluate. Those of the linted file that have
// to do with CUDA are instantiated with typical arguments, so that a header can be linted alone.
#pragma once

#include "frontend/Errors.h"

namespace clang {
class Sema;
} // namespace clang

namespace warplint {

/// Gives the instantiations that it made, as C++ spells them.
std::vector<std::string> instantiateUnusedTemplates(clang::Sema &sema, ErrorCollector &collector);

} // namespace warplint
