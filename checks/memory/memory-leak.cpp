#include "query/Certainty.h"
#include "query/Leaks.h"

namespace warplint {
namespace {

/// Whether anything in the file may give back what a global variable holds.
bool mayBeReleased(const Trace &trace, const Allocate &made, const Object &variable) {
  return llvm::any_of(trace.walks, [&](const Walk &walk) {
    const auto isOfVariable = [&](const Release &release) {
      const Object &object = trace.objects[release.object];
      const bool isReadFromIt =
          object.foundAt.exists() &&
          trace.objects[static_cast<ObjectId>(object.foundAt->value)].site == variable.site;
      return object.site == made.site || isReadFromIt ||
             (object.site == 0 && !object.foundAt.exists());
    };
    const auto isHandedOn = [&](const Escape &escape) {
      return escape.object == made.object && !variable.isFileLocal;
    };
    return !walk.isComplete || !walk.all<Reset>().empty() ||
           llvm::any_of(walk.all<Release>(), isOfVariable) ||
           llvm::any_of(walk.all<Escape>(), isHandedOn);
  });
}

/// A buffer for the life of the program may be meant, so this is only advice.
void adviseOnGlobals(const Trace &trace, Reporter &reporter, const Walk &walk) {
  for (const Allocate &made : walk.all<Allocate>()) {
    if (!made.keptAt.exists() || !isCudaMemory(trace.objects[made.object].space) ||
        reporter.hasReported(made.site) || !withoutStatuses(made.condition).isTrue())
      continue;
    const Object &variable = trace.objects[static_cast<ObjectId>(made.keptAt->value)];
    if (variable.isGlobal && (variable.isFileLocal || walk.kind == Walk::Main) &&
        !mayBeReleased(trace, made, variable))
      reporter
          .report(Severity::Advice, made.site, "{0} is never freed", reporter.describe(made.object))
          .note(variable.site, "it is kept in this variable, and nothing frees that")
          .note(made.site, "unless it is allocated once for the whole run, release it with '{0}'",
                made.releasedBy)
          .evidence("allocator", std::string(made.allocator));
  }
}

void checkMemoryLeak(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks)
    reportLeaks(trace, reporter, walk, isCudaMemory);
  for (const Walk &walk : trace.walks)
    adviseOnGlobals(trace, reporter, walk);
}

const RegisterCheck registration({"cuda-memory-leak", "memory",
                                  "CUDA memory that is not freed on some path", checkMemoryLeak});

} // namespace
} // namespace warplint
