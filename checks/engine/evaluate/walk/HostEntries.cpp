#include "engine/evaluate/walk/Entries.h"

#include "engine/evaluate/walk/Allowance.h"

namespace warplint {

namespace {

// For the instantiations of one function template that are entries.
constexpr size_t assuredInstantiations = 12;
constexpr uint64_t stepsPerTemplate = 200'000;

} // namespace

void walkHostCode(Walker &walker) {
  Program &program = walker.program;
  llvm::DenseMap<const ir::Function *, Allowance> allowances;
  const auto isLeft = [&](const ir::Function &function) {
    return !function.isKernel && !function.isDeviceOnly && !walker.entered.contains(&function) &&
           (program.touchesCuda(function) || function.passesOnKeptPointer);
  };
  const auto walkIfLeft = [&](const ir::Function &function) {
    if (!isLeft(function))
      return;
    Allowance &allowance =
        allowances
            .try_emplace(function.written, walker.steps, assuredInstantiations, stepsPerTemplate)
            .first->second;
    if (allowance.allowsAnother())
      allowance.spendOn([&] { walkFunction(walker, function); });
  };
  for (const ir::Function *function : program.module.functions)
    if (function->isMain)
      walkIfLeft(*function);
  for (const ir::Function *function : program.module.functions)
    if (!function->isReferenced)
      walkIfLeft(*function);
  for (const ir::Owner &owner : program.module.owners)
    if (owner.type->destructor && owner.type->destructor->isUserProvided)
      walkLivesOf(walker, owner);
  // What is left is called from where no walk went: a callback, a function that a binding names, or
  // code behind a budget. Callers come first, and mostly follow their callees in a file.
  llvm::DenseSet<const ir::Function *> called;
  for (const ir::Function *function : program.module.functions)
    if (isLeft(*function))
      called.insert_range(function->called);
  for (const bool isRoot : {true, false})
    for (const ir::Function *function : llvm::reverse(program.module.functions))
      if (!function->isLambda && (!isRoot || !called.contains(function)))
        walkIfLeft(*function);
  for (const ir::Function *function : llvm::reverse(program.module.functions))
    walkIfLeft(*function);
  for (const ir::Function *function : program.module.functions)
    walkLivesFrom(walker, *function);
  for (const ir::Owner &owner : program.module.owners)
    walkSequenceOf(walker, owner);
  if (!program.module.hasMain)
    walkEndsOfStatics(walker);
  for (const auto &[function, site] : walker.streamCallbacks.takeVector())
    if (function->body && program.touchesCuda(*function))
      walker
          .runAside(Walk::Function, *function,
                    [&, function = function] { callFromOutside(walker, *function, {}); })
          .calledBackAt = site;

  llvm::MapVector<const ir::Function *, std::vector<const ir::Function *>> skipped;
  llvm::DenseMap<const ir::Function *, size_t> totals;
  for (const ir::Function *function : program.module.functions) {
    ++totals[function->written];
    if (isLeft(*function))
      skipped[function->written].push_back(function);
  }
  for (const auto &[written, instantiations] : skipped)
    noteSkippedInstances(walker, instantiations, totals[written]);
}

} // namespace warplint
