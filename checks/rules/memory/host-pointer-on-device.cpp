#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"
#include "rules/Check.h"

namespace warplint {
namespace {

/// Some systems let a GPU reach all of the host's memory, and the program has asked.
bool asksForPageableAccess(const Trace &trace, const Launch &launch) {
  return llvm::any_of(variablesOf(launch.condition, trait::unknown),
                      [&](Term value) { return llvm::is_contained(trace.pageableAccess, value); });
}

/// The kernel's access through a parameter, or through a pointer that it loads from `parameter`.
const Access *accessThrough(const Trace &trace, Reporter &reporter, const Launch &launch,
                            Term parameter, bool isStored) {
  constexpr unsigned mostQuestions = 4;
  const Walk &kernel = *trace.kernelOf(launch);
  BoundLaunch bound(trace, launch, kernel);
  unsigned questions = 0;
  for (const Access &access : kernel.all<Access>()) {
    if (isStored && access.writes() && access.object == parameter->value &&
        access.offset == parameter[0])
      break;
    const bool isThrough = isStored ? trace.objects[access.object].foundAt == parameter
                                    : access.object == parameter->value;
    if (isThrough && ++questions <= mostQuestions &&
        reporter.solver.isPossible(bound.domain && bound(surelyReachable(access.condition))))
      return &access;
  }
  return nullptr;
}

void checkBinding(const Trace &trace, Reporter &reporter, const Launch &launch,
                  const Binding &binding, bool isStored) {
  for (const Target &target : certainTargets(binding.argument, launch.condition)) {
    const Object &object = trace.objects[target.object];
    if (object.space != Space::Host || !binding.parameter.is(Op::Pointer) ||
        reporter.hasReported(launch.site) || asksForPageableAccess(trace, launch))
      continue;
    if (const Access *access = accessThrough(trace, reporter, launch, binding.parameter, isStored))
      reporter
          .report(Severity::Error, launch.site,
                  "kernel '{0}' follows {1}'{2}', which points to pageable host memory",
                  launch.kernel, isStored ? "a pointer stored in " : "", binding.name)
          .callChain(launch)
          .note(object.site, "the memory is made here")
          .note(access->site, "the kernel {0} it here", access->writes() ? "writes" : "reads")
          .note(launch.site,
                "give the kernel a copy in device memory, or use managed or pinned memory")
          .evidence("parameter", binding.name);
  }
}

void checkHostPointerOnDevice(const Trace &trace, Reporter &reporter) {
  for (const Launch &launch : allLaunches(trace)) {
    if (trace.kernelOf(launch) == nullptr)
      continue;
    for (const Binding &binding : launch.bindings)
      checkBinding(trace, reporter, launch, binding, false);
    for (const Binding &binding : launch.stored)
      checkBinding(trace, reporter, launch, binding, true);
  }
}

const RegisterCheck registration({"cuda-host-pointer-on-device", "memory",
                                  "A kernel that follows a pointer to pageable host memory",
                                  checkHostPointerOnDevice});

} // namespace
} // namespace warplint
