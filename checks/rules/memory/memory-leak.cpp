#include "engine/decide/FieldBuffers.h"
#include "engine/decide/KeptBuffers.h"
#include "rules/memory/Wording.h"

namespace warplint {
namespace {

constexpr Provenance likely{Harm::Risk, Ground::OutOfSight};

void reportFields(const Trace &trace, Reporter &reporter, const FieldBuffers &buffers,
                  const Walk &walk, std::set<std::string_view> &forgotten) {
  llvm::DenseMap<ObjectId, const Allocate *> allocations;
  for (const Allocate &made : walk.all<Allocate>())
    allocations[made.object] = &made;
  for (const Keep &keep : walk.all<Keep>()) {
    const Allocate *made = allocations.lookup(keep.object);
    if (made == nullptr || reporter.hasReportedLine(keep.site))
      continue;
    const std::string_view field = trace.objects[keep.object].field;
    if (const Release *sibling = buffers.findSiblingRelease(walk, keep)) {
      reporter.report(likely, keep.site, "the buffer in '{0}' is replaced and not freed", field)
          .evidence("allocator", std::string(made->allocator))
          .note(sibling->site, "the one in '{0}' is freed first; do the same with '{1}'",
                trace.objects[sibling->object].field, made->releasedBy)
          .callChain(*sibling);
    } else if (const Overwrite *loss = buffers.findLoss(walk, keep, reporter.solver)) {
      reporter.report(likely, keep.site, "the buffer in '{0}' is replaced and not freed", field)
          .evidence("allocator", std::string(made->allocator))
          .note(trace.objects[loss->object].site, "the old one is made here; free it with '{0}'",
                made->releasedBy)
          .allocationChain(loss->object);
    } else if (const CleanUp *cleanUp = buffers.findForgetfulCleanUp(walk, keep);
               cleanUp != nullptr && !(cleanUp->isOwn && mayBeKept(trace, *made)) &&
               forgotten.insert(field).second) {
      reporter.report(likely, keep.site, "the buffer in '{0}' is never freed", field)
          .evidence("allocator", std::string(made->allocator))
          .note(cleanUp->site, "'{0}' frees buffers allocated with it; add its '{1}'",
                cleanUp->function, made->releasedBy);
    }
  }
}

void checkMemoryLeak(const Trace &trace, Reporter &reporter) {
  reportLeaks(trace, reporter, isCudaMemory);
  const FieldBuffers buffers(trace);
  std::set<std::string_view> forgotten;
  for (const Walk &walk : trace.walks)
    reportFields(trace, reporter, buffers, walk, forgotten);
}

const RegisterCheck registration({"cuda-memory-leak", "memory",
                                  "CUDA memory that is not freed on some path", checkMemoryLeak});

} // namespace
} // namespace warplint
