#include "engine/link/Links.h"

#include "engine/ir/Exports.h"

namespace warplint {
namespace {

/// In nodes of the syntax tree, of a host function and all that it names. Cutting here keeps one
/// `main` from pulling a whole project into its analysis, which no edit could then spare.
constexpr uint64_t mostFollowedNodes = 40'000;

/// Those of the highest rank.
template <typename Item>
llvm::SmallVector<const Item *, 1>
findDefinitions(const Item &wanted, llvm::ArrayRef<Links::Candidate> candidates,
                ir::List<ir::Export<Item>> ir::Module::*exports) {
  llvm::SmallVector<const Item *, 1> best;
  const uint64_t hash = ir::hashOfSymbol(wanted.symbol);
  uint64_t bestRank = 0;
  for (const auto &[module, rank] : candidates) {
    const Item *definition = ir::findExport(module->*exports, hash);
    if (definition == nullptr || rank < bestRank)
      continue;
    if (std::exchange(bestRank, rank) < rank)
      best.clear();
    best.push_back(definition);
  }
  return best;
}

bool agree(const ir::Type *one, const ir::Type *other) {
  return one == nullptr || other == nullptr
             ? one == other
             : one->size == other->size && one->scalar.has_value() == other->scalar.has_value();
}

bool agree(const ir::Function &wanted, const ir::Function &definition) {
  const auto parametersAgree = [](const ir::Parameter &one, const ir::Parameter &other) {
    return agree(one.variable->type, other.variable->type) &&
           (one.recordSize == 0 || other.recordSize == 0 || one.recordSize == other.recordSize);
  };
  return agree(wanted.result, definition.result) && agree(wanted.owner, definition.owner) &&
         wanted.isKernel == definition.isKernel &&
         std::ranges::equal(wanted.parameters, definition.parameters, parametersAgree);
}

} // namespace

Links::Links(const llvm::MapVector<const ir::Module *, std::vector<Candidate>> &candidates) {
  for (const auto &[module, others] : candidates) {
    for (const ir::Function *wanted : module->wantedFunctions) {
      const auto found = findDefinitions(*wanted, others, &ir::Module::exportedFunctions);
      if (found.empty())
        continue;
      // Every instance of a template is the same code.
      if (found.size() > 1 && found.front()->written == found.front())
        functions[wanted] = {Link::Ambiguous};
      else
        functions[wanted] = agree(*wanted, *found.front()) ? Link{Link::Followed, found.front()}
                                                           : Link{Link::Mismatched};
    }
    for (const ir::Variable *wanted : module->wantedVariables)
      if (const auto found = findDefinitions(*wanted, others, &ir::Module::exportedVariables);
          found.size() == 1 &&
          (wanted->type->size == 0 || agree(wanted->type, found.front()->type)))
        variables[wanted] = found.front();
  }
  llvm::DenseMap<const ir::Function *, Link> measured;
  for (Link &link : llvm::make_second_range(functions)) {
    if (link.definition == nullptr)
      continue;
    const auto [entry, isNew] = measured.try_emplace(link.definition, link);
    if (isNew)
      measure(entry->second);
    link = entry->second;
  }
}

void Links::measure(Link &link) const {
  const bool runsOnDevice = link.definition->isKernel || link.definition->isDeviceOnly;
  llvm::SmallSetVector<const ir::Function *, 32> reached;
  reached.insert(link.definition);
  uint64_t nodes = 0;
  for (size_t next = 0; next < reached.size() && nodes <= mostFollowedNodes; ++next) {
    const ir::Function &function = *reached[next];
    nodes += function.size;
    link.touchesCuda = link.touchesCuda || function.usesCuda;
    for (const ir::Function *named : function.named) {
      const Link *further = of(*named);
      reached.insert(further != nullptr && further->definition != nullptr ? further->definition
                                                                          : named);
    }
  }
  if (nodes > mostFollowedNodes && !runsOnDevice)
    link = {Link::TooLarge, link.definition};
}

const Link *Links::of(const ir::Function &wanted) const {
  const auto found = wanted.isDefined ? functions.end() : functions.find(&wanted);
  return found != functions.end() ? &found->second : nullptr;
}

Links::Modules Links::calleesOf(const ir::Module &module) const {
  Modules callees;
  for (const ir::Function *wanted : module.wantedFunctions)
    if (const Link *link = of(*wanted); link != nullptr && link->outcome == Link::Followed)
      callees.insert(link->definition->module);
  return callees;
}

std::string Links::describe(const ir::Module &module) const {
  std::string text;
  for (const ir::Function *wanted : module.wantedFunctions) {
    if (const Link *link = of(*wanted)) {
      text += {static_cast<char>('a' + link->outcome), link->touchesCuda ? '+' : '-'};
      text += link->definition != nullptr ? link->definition->module->path.view() : "";
    }
    text += '\n';
  }
  for (const ir::Variable *wanted : module.wantedVariables)
    text.append(of(*wanted) != nullptr ? of(*wanted)->module->path.view() : "").push_back('\n');
  for (const auto &[function, fingerprint] : llvm::zip(module.functions, module.fingerprints))
    if (llvm::is_contained(module.attributeSetters, function.get()))
      text += std::to_string(fingerprint);
  return text;
}

} // namespace warplint
