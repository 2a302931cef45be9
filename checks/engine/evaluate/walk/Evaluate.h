// Walks a module into a trace, and follows its calls into other modules.
#pragma once

#include "engine/link/Links.h"
#include "engine/trace/Trace.h"

namespace warplint {

struct Evaluation {
  /// The functions of other modules that were walked whole, so that they need no walk of their own.
  std::vector<const ir::Function *> covered;
  /// The other modules that the trace depends on.
  Links::Modules used;
  /// The functions and variables that it took from those.
  llvm::DenseSet<const void *> usedDefinitions;
};

/// The trace's architecture must be set. `covered` are the module's functions that the walks of
/// other modules have been through.
Evaluation evaluate(const ir::Module &module, const Links &links,
                    llvm::ArrayRef<const ir::Function *> covered, Trace &trace);

} // namespace warplint
