// Which definition, in which module, each name that a module does not define stands for.
#pragma once

#include "engine/ir/Module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace warplint {

struct Link {
  enum Outcome : uint8_t {
    Followed,
    Ambiguous,
    /// The two files disagree on a parameter or a class's size, as their flags may differ.
    Mismatched,
    /// It reaches so much code that its own file's walks are left to cover it.
    TooLarge,
  };
  Outcome outcome = Followed;
  const ir::Function *definition = nullptr;
  /// It, or something that it calls in any module, launches a kernel or calls CUDA.
  bool touchesCuda = false;
};

class Links {
public:
  struct Candidate {
    const ir::Module *module = nullptr;
    /// Of the candidates that define a name, the one with the highest has it.
    uint64_t rank = 0;
  };
  using Modules = llvm::SmallSetVector<const ir::Module *, 4>;

  Links() = default;
  /// Each module comes with those that it may take definitions from. What is found for one depends
  /// only on what it can reach.
  explicit Links(const llvm::MapVector<const ir::Module *, std::vector<Candidate>> &candidates);

  /// Null if no candidate defines it.
  const Link *of(const ir::Function &wanted) const;
  const ir::Variable *of(const ir::Variable &wanted) const { return variables.lookup(&wanted); }

  /// The modules whose functions a walk can enter from this one, in one call.
  Modules calleesOf(const ir::Module &module) const;
  /// Changes with its links and with what holds for the whole program, but not with other code.
  std::string describe(const ir::Module &module) const;

private:
  void measure(Link &link) const;

  llvm::DenseMap<const ir::Function *, Link> functions;
  llvm::DenseMap<const ir::Variable *, const ir::Variable *> variables;
};

} // namespace warplint
