// The module that is being walked together with those that it links to: which definition a
// declaration means, and what can be said of a function without walking it.
#pragma once

#include "engine/link/Links.h"

#include <llvm/ADT/DenseSet.h>

#include <map>
#include <set>

namespace warplint {

/// What the program's own code may change when it runs where the walk does not go: a callback that
/// a library is given, a function that is not entered.
struct SideEffects {
  using Variables = llvm::SmallSetVector<const ir::Variable *, 4>;
  Variables changed;
  Variables followed;
  bool writesThroughPointers = false;
  /// It calls code of the program's that has no body in sight.
  bool runsUnseenCode = false;
};

class Program {
public:
  Program(const ir::Module &module, const Links &links,
          llvm::ArrayRef<const ir::Function *> covered)
      : module(module), links(links), covered(covered) {}

  const ir::Module &module;
  const Links &links;
  /// Its functions that the walks of other modules have been through.
  const llvm::ArrayRef<const ir::Function *> covered;
  /// The others that definitions were taken from.
  Links::Modules usedModules;
  /// The functions and variables that were taken.
  llvm::DenseSet<const void *> usedDefinitions;

  bool isOwn(const ir::Function &function) const { return function.module == &module; }
  /// Itself, unless a link that is followed leads from it.
  const ir::Function &definitionOf(const ir::Function &function);
  const ir::Variable &definitionOf(const ir::Variable &variable);

  /// Whether it, or anything that it calls, launches a kernel or calls CUDA.
  bool touchesCuda(const ir::Function &function);
  using Functions = llvm::SmallSetVector<const ir::Function *, 8>;
  /// The function, what it calls, and so on through the program's own code; each by its definition.
  Functions reachedFrom(const ir::Function &function);
  /// Whether it, or what it calls, makes such a call of CUDA's.
  bool hasEffect(const ir::Function &function, Effect effect);
  /// With all that it calls.
  const SideEffects &sideEffectsOf(const ir::Function &function);
  const Callee &calleeOf(const ir::Function &function);

private:
  template <typename Definition> const Definition &use(const Definition &definition);

  llvm::DenseMap<const ir::Function *, bool> cudaUsers;
  std::map<const ir::Function *, std::set<Effect>> effects;
  std::map<const ir::Function *, SideEffects> sideEffects;
  std::map<const ir::Function *, Callee> callees;
};

} // namespace warplint
