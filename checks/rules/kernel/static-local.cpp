#include "engine/symbolic/Logic.h"
#include "rules/Check.h"

namespace warplint {
namespace {

bool picksOneThread(Term condition) {
  const auto isPick = [](Term atom) {
    return atom.is(Op::Equal) && atom.hasDirectly(trait::anyThread);
  };
  return llvm::any_of(impliedLiterals(condition, isPick), std::mem_fn(&Literal::holds));
}

void checkStaticLocal(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    if (!walk.isDevice())
      continue;
    const bool isSerial = volumeOf(walk.threads.blockDim).equals(1);
    for (const Access &write : walk.all<Access>()) {
      const Object &variable = trace.objects[write.object];
      // Threads that each have an element of their own use it as the global array that it is.
      if (!variable.isStaticLocal || write.kind != Access::Write ||
          write.offset.has(trait::anyBlock))
        continue;
      const Severity severity =
          isSerial || picksOneThread(write.condition) ? Severity::Advice : Severity::Warning;
      if (!reporter.hasReported(variable.site, severity))
        reporter
            .report(severity, variable.site,
                    "{0} is 'static', so all threads of all blocks share one copy",
                    reporter.nameOf(write.object))
            .note(write.site,
                  "it is written here without an atomic, and keeps its value for the next launch")
            .callChain(write)
            .note(variable.site, "drop 'static' for a copy in each thread, or use '__shared__' for "
                                 "one in each block");
    }
  }
}

const RegisterCheck registration({"cuda-static-local", "kernel",
                                  "A mutable static variable in device code", checkStaticLocal});

} // namespace
} // namespace warplint
