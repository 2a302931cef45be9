#include "engine/decide/FieldBuffers.h"

#include "engine/decide/Certainty.h"

namespace warplint {

FieldBuffers::FieldBuffers(const Trace &trace) : trace(trace) {
  llvm::DenseSet<ObjectId> replaced;
  llvm::DenseSet<ObjectId> made;
  for (const Walk &walk : trace.walks) {
    for (const Release &release : walk.all<Release>())
      releases.try_emplace(release.object, &release);
    for (const Keep &keep : walk.all<Keep>()) {
      keeps.emplace(keep.namedIn, &keep);
      made.insert(keep.object);
      if (keep.replaced)
        replaced.insert(*keep.replaced);
    }
  }
  for (const auto &[index, object] : llvm::enumerate(trace.objects)) {
    const auto id = static_cast<ObjectId>(index);
    if (!object.field.empty() && !replaced.contains(id) &&
        (releases.contains(id) || (object.isHandedOn && !made.contains(id))))
      tended.insert(object.field);
  }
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
