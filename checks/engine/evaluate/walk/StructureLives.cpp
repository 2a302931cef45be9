// C's classes: one function fills a structure with buffers and with pointers to the functions that
// work on it. Its users are mostly out of reach, behind a parser or a table, so a life is walked.
#include "engine/evaluate/walk/Entries.h"

#include "engine/symbolic/Pointers.h"

namespace warplint {
namespace {

const ir::Parameter *subjectOf(const ir::Function &function) {
  const bool isPlain = !function.hasObject && !function.isKernel && !function.isDeviceOnly &&
                       !function.parameters.empty();
  return isPlain && !function.parameters[0].record.empty() ? &function.parameters[0] : nullptr;
}

bool isByValue(const ir::Parameter &parameter) {
  return !parameter.type->scalar && !parameter.variable->type->isReference;
}

class StructureLife {
public:
  StructureLife(Walker &walker, const ir::Function &maker, const ir::Parameter &subject)
      : walker(walker), machine(walker.machine), program(walker.program), maker(maker),
        subject(subject) {}

  void walkAll() {
    walk(nullptr);
    if (!hasOperated)
      return;
    Program::Functions used;
    for (const ir::Function *named : maker.named)
      used.insert_range(program.reachedFrom(*named));
    for (const ir::Function *other : program.module.functions)
      if (other != &maker && !used.contains(other) && takesSubject(*other) &&
          !isByValue(other->parameters[0]) && program.hasEffect(*other, Effect::Allocate))
        walk(other);
  }

private:
  bool takesSubject(const ir::Function &function) const {
    const ir::Parameter *first = subjectOf(function);
    return function.body && first != nullptr && first->record.view() == subject.record.view() &&
           first->recordSize == subject.recordSize;
  }

  /// The structure's address: the maker's result, or else its first argument.
  Term make() {
    const Term slot = slotForResult(walker, maker);
    const auto arguments = inputsFor(walker, maker);
    const Term result = walker.enter(maker, {}, arguments, slot, 0);
    machine.use(result);
    const auto isSubject = [&](const Target &target) {
      const Term size = machine.trace.objects[target.object].size;
      return target.offset.equals(0) && size.exists() && size.equals(subject.recordSize);
    };
    if (const auto targets = targetsOf(result); targets.size() == 1 && isSubject(targets.front())) {
      machine.assume(targets.front().guard);
      return walker.terms.pointer(targets.front().object);
    }
    machine.escape(result, 0);
    return takesSubject(maker) && !isByValue(maker.parameters[0]) ? arguments[0].value : Term();
  }

  void callOn(Term structure, const ir::Function &function) {
    auto arguments = inputsFor(walker, function);
    if (isByValue(function.parameters[0]))
      machine.copy({arguments[0].value}, {structure}, *arguments[0].type);
    else
      arguments[0].value = structure;
    callFromOutside(walker, function, {}, arguments, slotForResult(walker, function));
  }

  llvm::SmallVector<Target> operationsIn(Term structure) {
    llvm::SmallVector<Target> operations;
    if (const Contents *contents = machine.state.find(structure.object()))
      for (const Cell &cell : contents->cells)
        for (const Target &target : targetsOf(cell.value))
          if (const ir::Function *function = walker.functionAt(target.object);
              function != nullptr && takesSubject(*function) && program.touchesCuda(*function) &&
              roleOf(program, *function) != MethodRole::Closer)
            operations.push_back(target);
    return operations;
  }

  /// `changer` comes between the making and the operations, as a function that resizes does.
  void walk(const ir::Function *changer) {
    walker.runAside(Walk::Lifecycle, changer != nullptr ? *changer : maker, [&] {
      const Term structure = make();
      if (!structure.exists() || !structure.is(Op::Pointer) || machine.state.isDead())
        return;
      // One on the heap is held by the made-up caller alone.
      machine.borrowed.push_back(structure);
      const auto operations = operationsIn(structure);
      if (changer != nullptr)
        callOn(structure, *changer);
      for (const Target &operation : operations)
        walker.branch(
            operation.guard, [&] { callOn(structure, *walker.functionAt(operation.object)); },
            [] {});
      hasOperated = hasOperated || !operations.empty();
      machine.borrowed.pop_back();
      machine.escape(structure, 0);
    });
  }

  Walker &walker;
  Machine &machine;
  Program &program;
  const ir::Function &maker;
  const ir::Parameter &subject;
  bool hasOperated = false;
};

} // namespace

void walkLivesFrom(Walker &walker, const ir::Function &maker) {
  if (maker.hasObject || maker.isKernel || maker.isDeviceOnly || maker.isMain || !maker.body)
    return;
  for (const ir::Function *named : maker.named)
    if (const ir::Parameter *subject = subjectOf(*named);
        subject != nullptr && !llvm::is_contained(maker.called, named) &&
        walker.program.touchesCuda(*named))
      return StructureLife(walker, maker, *subject).walkAll();
}

} // namespace warplint
