// Callers are analysed before their callees, which then need not walk what the callers have.
#pragma once

#include "engine/link/Links.h"

namespace warplint {

struct Turn {
  const ir::Module *module = nullptr;
  /// The earlier ones whose walks may enter it.
  std::vector<const ir::Module *> callers;
};

/// Rounds whose turns can run side by side, for `wanted` and all of `modules` that must go before
/// them. A module's callers are the same whatever is wanted.
std::vector<std::vector<Turn>> orderAnalyses(const Links &links,
                                             llvm::ArrayRef<const ir::Module *> modules,
                                             const Links::Modules &wanted);

} // namespace warplint
