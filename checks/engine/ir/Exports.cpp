#include "engine/ir/Exports.h"

#include <llvm/Support/xxhash.h>

namespace warplint::ir {
namespace {

template <typename Item>
llvm::ArrayRef<Export<Item>> exportsOf(const Refs<Item> &items, Image &image) {
  std::vector<std::pair<uint64_t, const Item *>> visible;
  for (const Item *item : items)
    if (item->isVisibleElsewhere && !item->symbol.empty())
      visible.emplace_back(hashOfSymbol(item->symbol), item);
  llvm::stable_sort(visible, llvm::less_first());
  return image.map<Export<Item>>(visible, [](Export<Item> &copy, const auto &one) {
    copy.symbolHash = one.first;
    copy.item = one.second;
  });
}

bool setsKernelAttribute(const Function *function) {
  return llvm::any_of(function->called, [](const Function *callee) {
    const ApiCall *api = callee->isLibrary ? findApiCall(callee->name.view()) : nullptr;
    return api != nullptr && api->effect == Effect::SetKernelAttribute;
  });
}

} // namespace

uint64_t hashOfSymbol(const Text &symbol) { return llvm::xxh3_64bits(symbol.view()); }

void addExports(Module &module, Image &image) {
  module.exportedFunctions = exportsOf(module.functions, image);
  module.exportedVariables = exportsOf(module.variables, image);
  module.attributeSetters =
      image.refs<Function>(llvm::make_filter_range(module.functions, setsKernelAttribute));
  module.hasMain = llvm::any_of(module.functions, [](const Function *one) { return one->isMain; });
}

} // namespace warplint::ir
