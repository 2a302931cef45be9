#include "rules/Check.h"

namespace warplint {
namespace {

void checkExecutionSpace(const Trace &trace, Reporter &reporter) {
  for (const Misuse &misuse : trace.misuses) {
    const std::string function = reporter.quote(misuse.site, "this function");
    switch (misuse.kind) {
    case Misuse::HostCallFromDevice:
      reporter
          .report(Provenance{Harm::Fault}, misuse.site,
                  "device code calls {0}, which runs only on the host", function)
          .note(misuse.declaration, "it is declared here, without '__device__'")
          .note(misuse.site,
                "mark it '__host__ __device__', or call it before the launch and pass the result");
      break;
    case Misuse::KernelReturnsValue:
      reporter
          .report(Provenance{Harm::Fault}, misuse.site, "the kernel {0} does not return 'void'",
                  function)
          .note(misuse.site, "write the result through a pointer parameter");
      break;
    case Misuse::KernelCalledPlainly:
      reporter
          .report(Provenance{Harm::Fault}, misuse.site, "the kernel {0} is called without a launch",
                  function)
          .note(misuse.site, "add '<<<grid, block>>>' before the arguments");
      break;
    }
  }
}

const RegisterCheck registration({"cuda-execution-space", "kernel",
                                  "A call or a kernel that breaks the rules on where code runs",
                                  checkExecutionSpace});

} // namespace
} // namespace warplint
