#include "engine/decide/FieldBuffers.h"

#include "engine/decide/Certainty.h"

namespace warplint {

FieldBuffers::FieldBuffers(const Trace &trace) : trace(trace) {
  std::set<std::pair<FrameId, std::string_view>> refilled;
  llvm::DenseSet<ObjectId> made;
  for (const Walk &walk : trace.walks) {
    for (const Release &release : walk.all<Release>()) {
      releases.try_emplace(release.object, &release);
      if (release.space != Space::Host)
        releasingFrames.insert_range(framesAround(release));
    }
    for (const Lose &loss : walk.all<Lose>())
      lost.insert(loss.object);
    for (const Keep &keep : walk.all<Keep>()) {
      keeps.emplace(keep.namedIn, &keep);
      made.insert(keep.object);
      refilled.emplace(keep.namedIn, fieldOf(keep));
    }
  }
  const auto isRefilled = [&](const Release &release) {
    return llvm::any_of(framesAround(release), [&](FrameId frame) {
      return refilled.contains({frame, trace.objects[release.object].field});
    });
  };
  for (const auto &[index, object] : llvm::enumerate(trace.objects)) {
    const auto id = static_cast<ObjectId>(index);
    const Release *release = releases.lookup(id);
    if (!object.field.empty() &&
        (release != nullptr ? !isRefilled(*release) : object.isHandedOn && !made.contains(id)))
      tended.insert(object.field);
  }
}

llvm::SmallVector<FrameId> FieldBuffers::framesAround(const Event &event) const {
  llvm::SmallVector<FrameId> frames;
  for (FrameId frame = event.frame; frame != 0; frame = trace.frames[frame].caller)
    frames.push_back(frame);
  return frames;
}

std::map<std::string_view, const Keep *> FieldBuffers::siblingsOf(const Keep &keep) const {
  std::map<std::string_view, const Keep *> siblings{{fieldOf(keep), &keep}};
  for (const auto &[frame, other] : llvm::make_range(keeps.equal_range(keep.namedIn)))
    if (recordOf(fieldOf(*other)) == recordOf(fieldOf(keep)))
      siblings.emplace(fieldOf(*other), other);
  return siblings;
}

/// Whether the old buffer may have another owner, or not be there at all.
bool FieldBuffers::mayOutlive(const Walk &walk, const Keep &keep, ObjectId replaced) const {
  const Object &old = trace.objects[replaced];
  if (old.site != 0 || old.isCopied || old.isHandedOn || releases.contains(replaced) ||
      excludes(keep.condition, trace.terms.isPresent(replaced)))
    return true;
  // Frames are numbered in the order of the calls.
  return old.isOpaque && llvm::any_of(walk.all<Unseen>(), [&](const Unseen &unseen) {
           return unseen.isUserCode && unseen.order < keep.order && unseen.frame >= keep.namedIn;
         });
}

const Release *FieldBuffers::findSiblingRelease(const Walk &walk, const Keep &keep) const {
  if (!keep.replaced || !walk.isComplete || releases.contains(*keep.replaced))
    return nullptr;
  const Release *example = nullptr;
  size_t freed = 0;
  const auto siblings = siblingsOf(keep);
  for (const Keep *other : llvm::make_second_range(siblings)) {
    const Release *release = other->replaced ? releases.lookup(*other->replaced) : nullptr;
    freed += release != nullptr ? 1 : 0;
    // Under a condition of its own, the field may be filled for the first time.
    if (example == nullptr &&
        implies(withoutStatuses(other->condition), withoutStatuses(keep.condition)))
      example = release;
  }
  return freed * 2 >= siblings.size() && !mayOutlive(walk, keep, *keep.replaced) ? example
                                                                                 : nullptr;
}

const Overwrite *FieldBuffers::findLoss(const Walk &walk, const Keep &keep, Solver &solver) const {
  // A function that frees nothing may be meant for a new structure.
  if (!releasingFrames.contains(keep.namedIn))
    return nullptr;
  for (const AnyEvent &event : llvm::reverse(llvm::ArrayRef(walk.events).take_front(keep.order))) {
    const auto *overwrite = std::get_if<Overwrite>(&event);
    if (overwrite == nullptr && !std::holds_alternative<Keep>(event))
      break;
    if (overwrite == nullptr || overwrite->frame != keep.frame)
      continue;
    const Object &old = trace.objects[overwrite->object];
    if (old.field == fieldOf(keep) && !old.isCopied && !releases.contains(overwrite->object) &&
        !lost.contains(overwrite->object) &&
        solver.isPossible(forSome(overwrite->condition, isOutOfSight)))
      return overwrite;
  }
  return nullptr;
}

const CleanUp *FieldBuffers::findForgetfulCleanUp(const Walk &walk, const Keep &keep) const {
  const std::string_view field = fieldOf(keep);
  if (!walk.isComplete || tended.contains(field) || trace.objects[keep.object].isCopied)
    return nullptr;
  const auto siblings = siblingsOf(keep);
  const CleanUp *found = nullptr;
  for (const CleanUp &cleanUp : trace.cleanUps) {
    if (cleanUp.record != recordOf(field))
      continue;
    if (cleanUp.mayFreeMore || cleanUp.released.contains(field) || cleanUp.released.contains({}))
      return nullptr;
    const auto freed = llvm::count_if(llvm::make_first_range(siblings), [&](std::string_view one) {
      return cleanUp.released.contains(one);
    });
    if (found == nullptr && freed * 2 >= std::ssize(siblings))
      found = &cleanUp;
  }
  return found;
}

} // namespace warplint
