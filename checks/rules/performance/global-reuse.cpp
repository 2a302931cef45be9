#include "engine/decide/kernel/GlobalTraffic.h"
#include "rules/Threads.h"

namespace warplint {
namespace {

void inspectReuse(const Execution &execution, Reporter &reporter) {
  for (const auto &[site, verdict] : decideReuse(execution)) {
    const auto *reuse = reporter.weigh(site, verdict);
    if (reuse == nullptr || reporter.hasReported(site))
      continue;
    const auto &[first, times] = reuse->witness;
    const Access &access = *first.step->as<Access>();
    Diagnostic finding = reporter.report(reuse->provenance, site,
                                         "a block loads each element of {0} about {1} times",
                                         reporter.nameOf(access.object), times);
    finding.callChain(access).evidence("loads", times);
    noteLaunch(finding, execution, first);
    finding.note(site, "load a tile into shared memory once, and read it from there");
  }
}

const RegisterCheck registration({"cuda-global-reuse", "performance",
                                  "Data that a block loads again and again; off by default",
                                  nullptr, inspectReuse, false});

} // namespace
} // namespace warplint
