#include "engine/symbolic/Logic.h"
#include "rules/memory/Wording.h"

namespace warplint {
namespace {

void checkDeviceMalloc(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    if (!walk.isDevice())
      continue;
    reportLeaks(trace, reporter, walk, [](Space space) { return space == Space::Heap; });
    for (const Access &access : walk.all<Access>()) {
      const Object &object = trace.objects[access.object];
      if (object.space != Space::Heap || reporter.hasReported(object.site))
        continue;
      // A test through memory or another thread is not followed, but it does leave a condition.
      const Term isPresent = trace.terms.isPresent(access.object);
      if (!implies(access.condition, isPresent) &&
          llvm::none_of(atomsOf(access.condition), [&](Term atom) {
            return atom->id > isPresent->id && atom.hasDirectly(trait::unknown);
          }))
        reporter
            .report(Severity::Warning, object.site,
                    "this allocation may fail, and its result is used unchecked")
            .note(access.site, "it is {0} here", access.writes() ? "written" : "read")
            .callChain(access)
            .note(object.site, "all threads share a heap of 8 MiB by default, and get null past "
                               "it; test the pointer");
    }
  }
}

const RegisterCheck registration({"cuda-device-malloc", "kernel",
                                  "An allocation in a kernel that is unchecked or never freed",
                                  checkDeviceMalloc});

} // namespace
} // namespace warplint
