// Buffers in the fields of a plain structure, which one function fills and another, in any file,
// refills or frees. Few walks see their whole life, so each is mostly compared with its siblings.
#pragma once

#include "engine/symbolic/Solver.h"
#include "engine/trace/Trace.h"

#include <llvm/ADT/DenseSet.h>

namespace warplint {

class FieldBuffers {
public:
  explicit FieldBuffers(const Trace &trace);

  /// If the buffer that `keep` replaces is not freed, and at least half of those that the function
  /// replaces are: the release of one of those.
  const Release *findSiblingRelease(const Walk &walk, const Keep &keep) const;
  /// If the walk has filled the field before, with a buffer that has no other pointer to it and is
  /// never freed.
  const Overwrite *findLoss(const Walk &walk, const Keep &keep, Solver &solver) const;
  /// A function that frees at least half of the fields that were filled with this one, if nothing
  /// in sight frees this one.
  const CleanUp *findForgetfulCleanUp(const Walk &walk, const Keep &keep) const;

private:
  std::string_view fieldOf(const Keep &keep) const { return trace.objects[keep.object].field; }
  /// One for each field that the same call fills in the same sort of structure, itself included.
  std::map<std::string_view, const Keep *> siblingsOf(const Keep &keep) const;
  llvm::SmallVector<FrameId> framesAround(const Event &event) const;
  bool mayOutlive(const Walk &walk, const Keep &keep, ObjectId replaced) const;

  const Trace &trace;
  llvm::DenseMap<ObjectId, const Release *> releases;
  llvm::DenseSet<FrameId> releasingFrames;
  /// A walk saw their end, so they are judged as any other allocation.
  llvm::DenseSet<ObjectId> lost;
  std::multimap<FrameId, const Keep *> keeps;
  /// Those whose buffer some walk frees for good, or gives away.
  std::set<std::string_view> tended;
};

} // namespace warplint
