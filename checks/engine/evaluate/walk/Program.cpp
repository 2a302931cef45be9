#include "engine/evaluate/walk/Program.h"

namespace warplint {

template <typename Definition> const Definition &Program::use(const Definition &definition) {
  if (definition.module != &module) {
    usedModules.insert(definition.module);
    usedDefinitions.insert(&definition);
  }
  return definition;
}

const ir::Function &Program::definitionOf(const ir::Function &function) {
  const Link *link = links.of(function);
  return use(link != nullptr && link->outcome == Link::Followed ? *link->definition : function);
}

const ir::Variable &Program::definitionOf(const ir::Variable &variable) {
  const ir::Variable *definition = links.of(variable);
  return definition != nullptr ? use(*definition) : variable;
}

bool Program::touchesCuda(const ir::Function &function) {
  if (function.usesCuda)
    return true;
  if (const Link *link = links.of(function))
    return link->touchesCuda;
  if (const auto [entry, isNew] = cudaUsers.try_emplace(&function, false); !isNew)
    return entry->second;
  const bool touches =
      llvm::any_of(function.named, [&](const ir::Function *named) { return touchesCuda(*named); });
  return cudaUsers[&function] = touches;
}

Program::Functions Program::reachedFrom(const ir::Function &function) {
  Functions reached;
  reached.insert(&definitionOf(function));
  for (size_t next = 0; next < reached.size(); ++next)
    for (const ir::Function *callee : reached[next]->called)
      reached.insert(&definitionOf(*callee));
  return reached;
}

bool Program::hasEffect(const ir::Function &function, Effect effect) {
  const auto [entry, isNew] = effects.try_emplace(&function);
  if (isNew)
    for (const ir::Function *callee : reachedFrom(function))
      if (const ApiCall *api = findApiCall(callee->name.view()))
        entry->second.insert(api->effect);
  return entry->second.contains(effect);
}

const SideEffects &Program::sideEffectsOf(const ir::Function &function) {
  const auto [entry, isNew] = sideEffects.try_emplace(&function);
  SideEffects &all = entry->second;
  if (!isNew)
    return all;
  const ir::Function *start = &definitionOf(function);
  if (!start->isDefined)
    start = start->written;
  if (!start->isDefined) {
    all.runsUnseenCode = function.isUserProvided;
    return all;
  }
  for (const ir::Function *reached : reachedFrom(*start)) {
    const ir::Effects &own = reached->effects;
    all.changed.insert_range(own.changed);
    all.followed.insert_range(own.followed);
    all.writesThroughPointers |= own.writesThroughPointers;
    const bool mayBeAnother = reached != start && !reached->isLibrary && !reached->isTrivial &&
                              (!reached->isDefined || reached->isVirtual);
    all.runsUnseenCode |= own.callsIndirectly || mayBeAnother;
  }
  return all;
}

const Callee &Program::calleeOf(const ir::Function &function) {
  const auto [entry, isNew] = callees.try_emplace(&function);
  if (isNew)
    entry->second = {function.traits, function.libraryName.str(),
                     function.modelRow != 0 ? &libraryRows()[function.modelRow - 1].model
                                            : nullptr};
  return entry->second;
}

} // namespace warplint
