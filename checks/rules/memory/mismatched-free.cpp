#include "rules/Check.h"

namespace warplint {
namespace {

/// `cudaFree` and `cudaFreeAsync` each take what the other is for.
Space familyOf(Space space) {
  return space == Space::Managed || space == Space::Pool ? Space::Device : space;
}

void checkRelease(const Trace &trace, Reporter &reporter, const Release &release,
                  const Allocate *made) {
  const Object &object = trace.objects[release.object];
  const Space space = object.isRegistered ? Space::Unknown : object.space;
  const bool isWrongCall =
      (space == Space::Host || isCudaMemory(space)) && familyOf(space) != familyOf(release.space);
  const bool isInterior =
      made != nullptr && release.offset.is(Op::Constant) && !release.offset.equals(0);
  if (release.isDoubtful || (!isWrongCall && !isInterior) || reporter.hasReported(release.site) ||
      !reporter.solver.isPossible(release.condition))
    return;
  Diagnostic finding =
      isWrongCall ? reporter.report(Severity::Error, release.site, "'{0}' cannot release {1}",
                                    release.function, reporter.describe(release.object))
                  : reporter.report(Severity::Error, release.site,
                                    "'{0}' is given a pointer {1} bytes into {2}", release.function,
                                    toString(release.offset), reporter.describe(release.object));
  finding.callChain(release).evidence("function", release.function);
  if (made != nullptr)
    finding.note(made->site, "it comes from '{0}'", made->allocator)
        .callChain(*made)
        .note(release.site, "pass the pointer that was returned there to '{0}'", made->releasedBy);
  else
    finding.note(object.site, "it is made here, and not by CUDA")
        .note(release.site, "release only what CUDA has allocated this way");
}

void checkMismatchedFree(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    llvm::DenseMap<ObjectId, const Allocate *> allocations;
    for (const Allocate &made : walk.all<Allocate>())
      allocations[made.object] = &made;
    for (const Release &release : walk.all<Release>())
      if (!walk.isDevice())
        checkRelease(trace, reporter, release, allocations.lookup(release.object));
  }
}

const RegisterCheck registration({"cuda-mismatched-free", "memory",
                                  "Memory that is released by the wrong call",
                                  checkMismatchedFree});

} // namespace
} // namespace warplint
