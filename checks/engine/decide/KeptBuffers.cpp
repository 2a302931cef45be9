#include "engine/decide/KeptBuffers.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Exemptions.h"

namespace warplint {

bool mayBeKept(const Trace &trace, const Allocate &made) {
  if (!made.keptAt.exists() || !isCudaMemory(trace.objects[made.object].space))
    return false;
  const Object &keeper = trace.objects[made.keptAt.object()];
  return keeper.isGlobal || (!keeper.record.empty() && made.keptAt[0].is(Op::Constant));
}

KeptBuffers::KeptBuffers(const Trace &trace) : trace(trace) {
  for (const Walk &walk : trace.walks) {
    std::vector<const Release *> &own = releases.emplace_back();
    for (const Release &release : walk.all<Release>())
      if (release.space != Space::Host)
        own.push_back(&release);
    if (!walk.isComplete)
      mayReleaseAll = gapOf(walk);
    // The reset in an error handler is on no path that goes on.
    for (const Reset &reset : walk.all<Reset>())
      if (!reset.condition.isFalse())
        mayReleaseAll = {Reason::Opaque, "it is kept, and a reset may release it", reset.site};
  }
  for (const Object &object : trace.objects)
    if (object.isHandedOn)
      handedOn.push_back(&object);
}

std::optional<KeptBuffer> KeptBuffers::findUnreleased(const Walk &walk, const Allocate &made,
                                                      Doubts &doubts) const {
  if (mayBeReleased(made)) {
    doubts.add(Reason::Opaque, "it is kept, and a release elsewhere may be for it");
    return std::nullopt;
  }
  const Object &keeper = keeperOf(made);
  const Release *cleanUp = findCleanUp(walk, made);
  const bool isFilesOwn = keeper.isGlobal && (keeper.isFileLocal || walk.kind == Walk::Main);
  // Any call out of sight may reach a global; a clean-up that is here says that none frees it.
  const bool isKeptInSight = keeper.isFileLocal || (keeper.isGlobal && cleanUp != nullptr);
  if (cleanUp == nullptr && !isFilesOwn)
    doubts.add(Reason::Opaque, "it is kept where another file may release it");
  else if (isHandedOn(made, isKeptInSight))
    doubts.add(Reason::Opaque, "it is handed to code out of sight, which may release it");
  else if (mayReleaseAll)
    doubts.add(mayReleaseAll);
  else if (cleanUp == nullptr && !withoutStatuses(made.condition).isTrue())
    doubts.add(exempt(Exemption::LazyCache));
  else
    return KeptBuffer{made.keptAt.object(), cleanUp};
  return std::nullopt;
}

/// Whether it is the buffer, or was read from where that is kept, in any walk.
bool KeptBuffers::isSame(const Object &object, const Allocate &made) const {
  if (object.site == made.site || !object.foundAt.exists())
    return object.site == made.site;
  const Object &source = trace.objects[object.foundAt.object()];
  const Object &keeper = keeperOf(made);
  return (keeper.isGlobal ? source.site == keeper.site : source.record == keeper.record) &&
         (object.foundAt[0] == made.keptAt[0] || !made.keptAt[0].is(Op::Constant));
}

bool KeptBuffers::mayBeReleased(const Allocate &made) const {
  const auto mayBeIt = [&](const Release *release) {
    const Object &object = trace.objects[release->object];
    return isSame(object, made) || (object.site == 0 && !object.foundAt.exists());
  };
  return llvm::any_of(releases, [&](const auto &own) { return llvm::any_of(own, mayBeIt); });
}

bool KeptBuffers::isHandedOn(const Allocate &made, bool isKeptInSight) const {
  const std::string_view record = keeperOf(made).record;
  return llvm::any_of(handedOn, [&](const Object *object) {
    return (!isKeptInSight || object->site != made.site) &&
           (isSame(*object, made) || (!record.empty() && object->record == record));
  });
}

/// The first release in a function that frees most of the walk's kept buffers that are like `made`.
const Release *KeptBuffers::findCleanUp(const Walk &walk, const Allocate &made) const {
  const Term when = withoutStatuses(made.condition);
  std::vector<const Allocate *> siblings;
  for (const Allocate &other : walk.all<Allocate>())
    if (mayBeKept(trace, other) && keeperOf(other).record == keeperOf(made).record &&
        withoutStatuses(other.condition) == when)
      siblings.push_back(&other);
  for (const std::vector<const Release *> &own : releases) {
    std::vector<const Release *> found;
    for (const Allocate *sibling : siblings) {
      const auto release = llvm::find_if(
          own, [&](const Release *one) { return isSame(trace.objects[one->object], *sibling); });
      if (release != own.end())
        found.push_back(*release);
    }
    if (found.size() * 2 > siblings.size())
      return found.front();
  }
  return nullptr;
}

} // namespace warplint
