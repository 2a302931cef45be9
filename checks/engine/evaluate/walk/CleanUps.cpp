// Learns which fields the project's clean-up functions free, for the structures that were filled.
#include "engine/evaluate/walk/Entries.h"

namespace warplint {
namespace {

/// Of the walk that has just ended, and whose objects begin at `firstObject`.
CleanUp describe(Walker &walker, const ir::Function &closer, size_t firstObject) {
  Trace &trace = walker.machine.trace;
  const Walk &walk = trace.walks.back();
  CleanUp cleanUp{closer.closes.view(), walk.name, walk.site, walker.program.isOwn(closer)};
  cleanUp.mayFreeMore = !walk.isComplete || walker.isHurried();
  for (const Reset &reset : walk.all<Reset>())
    cleanUp.mayFreeMore |= !reset.condition.isFalse();
  for (const Release &release : walk.all<Release>())
    if (release.space != Space::Host)
      cleanUp.released.insert(trace.objects[release.object].field);
  for (Object &object : llvm::drop_begin(trace.objects, firstObject)) {
    const bool isHandedOn = std::exchange(object.isHandedOn, false);
    cleanUp.mayFreeMore |= isHandedOn && object.record == cleanUp.record;
    if (!object.field.empty() && (isHandedOn || object.isCopied))
      cleanUp.released.insert(object.field);
  }
  return cleanUp;
}

} // namespace

void studyCleanUps(Walker &walker) {
  Trace &trace = walker.machine.trace;
  std::set<std::string_view> filled;
  for (const Walk &walk : trace.walks)
    for (const Keep &keep : walk.all<Keep>())
      filled.insert(recordOf(trace.objects[keep.object].field));
  for (const ir::Function *declared : walker.program.module.closers) {
    if (!filled.contains(declared->closes.view()) || !walker.program.touchesCuda(*declared))
      continue;
    const ir::Function &closer = walker.program.definitionOf(*declared);
    if (!closer.body || roleOf(walker.program, closer) != MethodRole::Closer)
      continue;
    const size_t firstObject = trace.objects.size();
    walker.runAside(Walk::Function, closer, [&] { callFromOutside(walker, closer, {}); });
    trace.cleanUps.push_back(describe(walker, closer, firstObject));
    trace.walks.pop_back();
  }
}

} // namespace warplint
