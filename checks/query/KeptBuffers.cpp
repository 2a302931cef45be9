#include "query/KeptBuffers.h"

#include "query/Certainty.h"

namespace warplint {
namespace {

const Object &objectAt(const Trace &trace, Term place) { return trace.objects[place.object()]; }

/// Whether the pointer to `object` was read from where `made` is kept, in any walk.
bool isReadBack(const Trace &trace, const Object &object, const Allocate &made) {
  if (!object.foundAt.exists())
    return false;
  const Object &source = objectAt(trace, object.foundAt);
  const Object &keeper = objectAt(trace, made.keptAt);
  return keeper.isGlobal ? source.site == keeper.site
                         : source.record == keeper.record && object.foundAt[0] == made.keptAt[0];
}

bool mayBeReleased(const Trace &trace, const Allocate &made) {
  const Object &keeper = objectAt(trace, made.keptAt);
  const auto isItself = [&](const Object &object) {
    return object.site == made.site || isReadBack(trace, object, made);
  };
  const auto mayBeIt = [&](const Release &release) {
    const Object &object = trace.objects[release.object];
    return isItself(object) || (object.site == 0 && !object.foundAt.exists());
  };
  const auto isHandedOn = [&](const Object &object) {
    const bool isKeptInSight = keeper.isFileLocal && object.site == made.site;
    const bool isLikeKeeper = !keeper.record.empty() && object.record == keeper.record;
    return object.isHandedOn && !isKeptInSight && (isItself(object) || isLikeKeeper);
  };
  return llvm::any_of(trace.objects, isHandedOn) ||
         llvm::any_of(trace.walks, [&](const Walk &walk) {
           return !walk.isComplete || !walk.all<Reset>().empty() ||
                  llvm::any_of(walk.all<Release>(), mayBeIt);
         });
}

/// The first release in a function that frees most of the buffers in `kept` that are like `made`.
const Release *findCleanUp(const Trace &trace, llvm::ArrayRef<const Allocate *> kept,
                           const Allocate &made) {
  std::vector<const Allocate *> siblings;
  llvm::copy_if(kept, std::back_inserter(siblings), [&](const Allocate *other) {
    return objectAt(trace, other->keptAt).record == objectAt(trace, made.keptAt).record;
  });
  for (const Walk &walk : trace.walks) {
    const auto releases = walk.all<Release>();
    std::vector<const Release *> found;
    for (const Allocate *sibling : siblings) {
      const auto release = llvm::find_if(releases, [&](const Release &one) {
        return isReadBack(trace, trace.objects[one.object], *sibling);
      });
      if (release != releases.end())
        found.push_back(&release->get());
    }
    if (found.size() * 2 > siblings.size())
      return found.front();
  }
  return nullptr;
}

} // namespace

void adviseOnKeptBuffers(const Trace &trace, Reporter &reporter, const Walk &walk) {
  std::vector<const Allocate *> kept;
  for (const Allocate &made : walk.all<Allocate>()) {
    if (!made.keptAt.exists() || !isCudaMemory(trace.objects[made.object].space) ||
        !withoutStatuses(made.condition).isTrue())
      continue;
    const Object &keeper = objectAt(trace, made.keptAt);
    if (keeper.isGlobal ? keeper.isFileLocal || walk.kind == Walk::Main
                        : !keeper.record.empty() && made.keptAt[0].is(Op::Constant))
      kept.push_back(&made);
  }
  for (const Allocate *made : kept) {
    if (reporter.hasReported(made->site) || mayBeReleased(trace, *made))
      continue;
    const Object &keeper = objectAt(trace, made->keptAt);
    const Release *cleanUp = findCleanUp(trace, kept, *made);
    if (cleanUp == nullptr && !keeper.isGlobal)
      continue;
    Diagnostic finding = reporter.report(Severity::Advice, made->site, "{0} is never freed",
                                         reporter.describe(made->object));
    finding.evidence("allocator", std::string(made->allocator));
    if (keeper.isGlobal)
      finding.note(keeper.site, "it is kept in this variable, and nothing frees that");
    if (cleanUp != nullptr)
      finding.note(cleanUp->site, "buffers allocated with it are freed here; add its '{0}'",
                   made->releasedBy);
    else
      finding.note(made->site,
                   "unless it is allocated once for the whole run, release it with '{0}'",
                   made->releasedBy);
  }
}

} // namespace warplint
