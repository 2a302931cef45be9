// What linking needs to know of a module, gathered in a few pages of it.
#pragma once

#include "engine/ir/Module.h"

namespace warplint::ir {

/// Once its functions and variables are complete.
void addExports(Module &module, Image &image);

/// Null if the module does not define the symbol.
template <typename Item> const Item *findExport(const List<Export<Item>> &exports, uint64_t hash) {
  const auto *found = std::ranges::lower_bound(exports, hash, {}, &Export<Item>::symbolHash);
  return found != exports.end() && found->symbolHash == hash ? found->item.get() : nullptr;
}

uint64_t hashOfSymbol(const Text &symbol);

} // namespace warplint::ir
