#include "engine/decide/kernel/GlobalTraffic.h"
#include "rules/Threads.h"

namespace warplint {
namespace {

Diagnostic report(const Execution &execution, Reporter &reporter, const Request &request,
                  Provenance provenance) {
  const Access &access = *request.touch.step->as<Access>();
  Diagnostic finding = reporter.report(provenance, access.site,
                                       "{0} {1} takes {2} sectors a warp where {3} would do",
                                       access.writes() ? "writing" : "reading",
                                       reporter.quote(access), request.sectors, request.ideal);
  finding.callChain(access)
      .note(access.site, "lanes use {0} at a time, {1} bytes apart",
            counted(access.width(), "byte"), request.stride)
      .evidence("sectors", request.sectors)
      .evidence("ideal", request.ideal)
      .evidence("width", access.width())
      .evidence("lane_addresses", request.addresses);
  noteLaunch(finding, execution, request.touch, Symptom::Uncoalesced);
  finding.note(
      access.site,
      "let 'threadIdx.x' run along the innermost dimension, or stage the data in shared memory");
  return finding;
}

void inspectRequests(const Execution &execution, Reporter &reporter) {
  // One change of layout cures all accesses to a buffer with one stride.
  std::map<std::pair<ObjectId, int64_t>, Diagnostic> findings;
  for (const auto &[site, verdict] : decideCoalescing(execution)) {
    const auto *spread = reporter.weigh(site, verdict);
    if (spread == nullptr || reporter.hasReportedLine(site))
      continue;
    const Request &request = spread->witness;
    const std::pair key(request.touch.step->as<Access>()->object, request.stride);
    if (const auto earlier = findings.find(key); earlier != findings.end()) {
      earlier->second.note(site, "{0} has the same stride", reporter.quote(site, "this access"));
      reporter.cover(site, spread->provenance);
    } else {
      findings.emplace(key, report(execution, reporter, request, spread->provenance));
    }
  }
}

const RegisterCheck
    registration({"cuda-uncoalesced-access", "performance",
                  "A warp that spreads one access over many sectors of global memory", nullptr,
                  inspectRequests});

} // namespace
} // namespace warplint
