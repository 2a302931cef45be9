#include "rules/Check.h"

namespace warplint {
namespace {

void checkDevicePointerOnHost(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    if (walk.isDevice())
      continue;
    for (const Access &access : walk.all<Access>()) {
      const Object &object = trace.objects[access.object];
      if ((object.space != Space::Device && object.space != Space::Pool) || access.isByMpi ||
          access.isDoubtful || reporter.hasReportedLine(access.site) ||
          !reporter.solver.isPossible(access.condition))
        continue;
      reporter
          .report(Severity::Error, access.site, "the host {0} {1}, which is in device memory",
                  access.writes() ? "writes" : "reads", reporter.quote(access))
          .callChain(access)
          .note(object.site, "it is allocated here")
          .note(access.site, "copy it with 'cudaMemcpy', or allocate it with 'cudaMallocManaged'");
    }
  }
}

const RegisterCheck registration({"cuda-device-pointer-on-host", "memory",
                                  "Host code that follows a pointer to device memory",
                                  checkDevicePointerOnHost});

} // namespace
} // namespace warplint
