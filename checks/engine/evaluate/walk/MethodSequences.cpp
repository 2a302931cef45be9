// One method of a class sizes its buffers and another fills them, and their caller is mostly out of
// reach. So its methods are walked on one object, in the order of their declarations.
#include "engine/evaluate/walk/Entries.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {
namespace {

/// `n` and `id` mean something else in each method.
constexpr size_t shortestSharedName = 3;

class Sequence {
public:
  explicit Sequence(Walker &walker) : walker(walker), machine(walker.machine) {}

  const Walk &walk(const ir::Owner &owner, ArrayRef<const ir::Function *> calls) {
    return walker.runAside(Walk::Lifecycle, *calls.back(), [&] {
      const Term self = callersObject(walker, "this", walker.layout.of(*owner.type));
      for (const ir::Function *function : calls) {
        if (machine.state.isDead())
          break;
        callFromOutside(walker, *function, self, argumentsFor(*function),
                        slotForResult(walker, *function));
        runCaller();
      }
    });
  }

private:
  /// A parameter is given what an earlier one of its name and type was.
  SmallVector<Argument, 4> argumentsFor(const ir::Function &function) {
    auto arguments = inputsFor(walker, function);
    for (const auto &[parameter, argument] : llvm::zip(function.parameters, arguments)) {
      const std::string_view name = parameter.variable->name.view();
      if (name.size() >= shortestSharedName &&
          (parameter.variable->type->isReference || !argument.isAddress))
        argument.value = given
                             .try_emplace({name, argument.type->size, parameter.record.view(),
                                           argument.isAddress, argument.value->type.kind},
                                          argument.value)
                             .first->second;
    }
    return arguments;
  }

  /// Between two calls, it may wait for the device and call what frees the buffers.
  void runCaller() {
    machine.runUnseenCode(0);
    for (Machine::Allocation &allocation : machine.allocations)
      allocation.isHeld = walker.terms.boolean(false);
  }

  Walker &walker;
  Machine &machine;
  std::map<std::tuple<std::string_view, int64_t, std::string_view, bool, ScalarType::Kind>, Term>
      given;
};

} // namespace

void walkSequenceOf(Walker &walker, const ir::Owner &owner) {
  Program &program = walker.program;
  const auto isWalkable = [&](const ir::Function *function) {
    return function->body && program.isOwn(*function);
  };
  std::vector<const ir::Function *> calls;
  if (const auto *first = llvm::find_if(owner.constructors, isWalkable);
      first != owner.constructors.end())
    calls.push_back(*first);
  std::vector<const ir::Function *> methods;
  Program::Functions helpers;
  for (const ir::Function *method : owner.methods)
    if (isWalkable(method) && program.touchesCuda(*method))
      methods.push_back(method);
  for (const ir::Function *caller : llvm::concat<const ir::Function *const>(calls, methods))
    helpers.insert_range(llvm::drop_begin(program.reachedFrom(*caller)));
  for (const ir::Function *method : methods)
    if (!helpers.contains(method) &&
        (method->isConst || roleOf(program, *method) != MethodRole::Closer))
      calls.push_back(method);
  if (calls.size() < 2 || llvm::none_of(llvm::drop_end(calls), [&](const ir::Function *call) {
        return program.hasEffect(*call, Effect::Allocate);
      }))
    return;
  const auto isInLoop = [](const Allocate &made) { return made.condition.has(trait::iteration); };
  if (llvm::any_of(Sequence(walker).walk(owner, calls).all<Allocate>(), isInLoop)) {
    const llvm::SaveAndRestore once(walker.choosesOneTrip, true);
    Sequence(walker).walk(owner, calls);
  }
}

} // namespace warplint
