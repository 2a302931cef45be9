// A `std::unique_ptr` whose deleter is an empty class of the program's is followed exactly: it is
// one pointer, and its deleter is walked. Other smart pointers just keep what they are given.
#include "engine/evaluate/walk/Walker.h"

namespace warplint {

void Walker::replaceOwned(const ir::Function &deleter, Term self, Term fresh, SiteId site) {
  Argument held;
  held.value = machine.peek(self, pointerType);
  held.type = &layout.of(*deleter.parameters[0].type);
  machine.poke(self, fresh);
  const Argument empty = objectArgument(self, *deleter.owner, !deleter.isConst, site);
  branch(toBool(held.value), [&] { call(deleter, empty, held, {}, site); }, [] {});
}

bool Walker::callOwner(const ir::Function &callee, Term self, ArrayRef<Argument> arguments,
                       SiteId site) {
  const ir::Function *deleter = callee.owner ? callee.owner->deleter.get() : nullptr;
  if (deleter == nullptr || machine.isDevice() || machine.state.isDead() ||
      (!callee.isConstructor && !llvm::is_contained({"operator=", "reset"}, callee.name.view())))
    return false;
  const Term null = terms.constant(0, pointerType);
  Term fresh = null;
  if (!arguments.empty() && arguments[0].type->scalar) {
    fresh = machine.memory.asPointer(scalarOf(machine, arguments[0]));
  } else if (!arguments.empty()) {
    fresh = machine.peek(arguments[0].value, pointerType);
    machine.poke(arguments[0].value, null);
  }
  if (callee.isConstructor)
    machine.poke(self, fresh);
  else
    replaceOwned(*deleter, self, fresh, site);
  return true;
}

} // namespace warplint
