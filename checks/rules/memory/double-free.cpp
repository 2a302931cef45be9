#include "engine/decide/Lifetimes.h"

namespace warplint {
namespace {

void checkDoubleFree(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    const Lifetimes lifetimes(trace, walk, reporter.solver);
    for (const Release &second : walk.all<Release>()) {
      const Release *first = second.offset.equals(0) && !reporter.hasReported(second.site)
                                 ? lifetimes.releaseBefore(second, second.object)
                                 : nullptr;
      if (first == nullptr)
        continue;
      Diagnostic finding =
          reporter.report(Lifetimes::severityOf(*first, second), second.site,
                          "{0} is released twice", reporter.describe(second.object));
      finding.callChain(second).evidence("function", second.function);
      lifetimes.tellStory(finding, *first);
      const bool isCopy =
          first->site == second.site && trace.frames[second.frame].function.starts_with("~");
      finding.note(second.site,
                   isCopy ? "two copies of one object own it; delete the copy constructor and "
                            "assignment, or make them copy the buffer"
                          : "release it once, or set the pointer to null after the first time");
    }
  }
}

const RegisterCheck registration({"cuda-double-free", "memory",
                                  "Memory or a handle that is released twice", checkDoubleFree});

} // namespace
} // namespace warplint
