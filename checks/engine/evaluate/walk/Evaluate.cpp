#include "engine/evaluate/walk/Evaluate.h"

#include "engine/evaluate/walk/Entries.h"

namespace warplint {
namespace {

/// An opt-in to more shared memory holds for the whole program. One that only another file's walks
/// meet may be for any kernel, and of any size.
void noteOptInsElsewhere(Walker &walker) {
  const Program &program = walker.program;
  bool isMissed = llvm::any_of(program.module.attributeSetters, [&](const ir::Function *setter) {
    return llvm::is_contained(program.covered, setter);
  });
  for (const ir::Module *module : program.usedModules)
    for (const ir::Function *setter : module->attributeSetters)
      isMissed = isMissed || !walker.entered.contains(setter);
  if (!isMissed || walker.machine.trace.walks.empty())
    return;
  SharedOptIn event;
  event.condition = walker.terms.boolean(true);
  event.order = static_cast<uint32_t>(walker.machine.walk().events.size());
  event.kernel = walker.machine.unknown(pointerType);
  event.bytes = walker.machine.unknown(intType);
  walker.machine.walk().events.emplace_back(event);
}

} // namespace

Evaluation evaluate(const ir::Module &module, const Links &links,
                    llvm::ArrayRef<const ir::Function *> covered, Trace &trace) {
  Program program(module, links, covered);
  Walker walker(program, trace);
  for (const ir::Misuse &misuse : module.misuses)
    trace.misuses.push_back({static_cast<Misuse::Kind>(misuse.kind), walker.ownSiteOf(misuse.site),
                             walker.ownSiteOf(misuse.declaration)});
  walker.entered.insert_range(covered);
  walkHostCode(walker);
  noteOptInsElsewhere(walker);
  const Links::Modules unfinished = walkDeviceCode(walker);
  studyCleanUps(walker);
  Evaluation result{{}, program.usedModules, program.usedDefinitions};
  for (const ir::Function *function : walker.entered)
    if (function->isListed && !program.isOwn(*function) &&
        walker.finishedAtEase.contains(function) && !unfinished.contains(function->module))
      result.covered.push_back(function);
  return result;
}

} // namespace warplint
