#include "engine/decide/Uses.h"
#include "engine/decide/runtime/Dangling.h"
#include "rules/HostFaults.h"

namespace warplint {
namespace {

std::string describeUser(const AnyEvent &event) {
  if (const auto *made = std::get_if<Allocate>(&event))
    return "'" + std::string(made->allocator) + "'";
  const auto *release = std::get_if<Release>(&event);
  return release != nullptr ? "'" + release->function + "'" : describeWork(event);
}

std::string describePointer(const Trace &trace, const Reporter &reporter, ObjectId holder) {
  const Object &object = trace.objects[holder];
  const bool holdsMore =
      !object.name.empty() && object.size.exists() && object.size->range.low > pointerType.bytes();
  return (holdsMore ? "a pointer in " : "") + reporter.nameOf(holder, "a pointer");
}

void reportNoMemory(const Trace &trace, Reporter &reporter, SiteId site,
                    const Violated<DanglingUse> &found) {
  const DanglingUse &use = found.witness;
  const std::string user = describeUser(*use.event);
  Diagnostic finding =
      use.object ? reporter.report(found.provenance, site, "{0} is given {1}, which was never set",
                                   user, describePointer(trace, reporter, *use.object))
                 : reporter.report(
                       found.provenance, site, "{0} is given a null pointer{1}", user,
                       use.parameter.empty() ? "" : " as '" + std::string(use.parameter) + "'");
  finding.callChain(baseOf(*use.event))
      .note(use.inKernel, "the kernel follows it here")
      .note(site, std::holds_alternative<Allocate>(*use.event)
                      ? "pass the address of the pointer, with '&'"
                      : "allocate its memory first");
}

void reportEnded(const Trace &trace, Reporter &reporter, SiteId site,
                 const Violated<DanglingUse> &found) {
  const DanglingUse &use = found.witness;
  const std::string user = describeWork(*use.event);
  if (use.kind == DanglingUse::EndedBefore) {
    reporter
        .report(found.provenance, trace.objects[*use.object].site,
                "this tensor is gone when {0} is given a pointer into it", user)
        .note(use.end->site, "its last handle ends here, and the next tensor may get its memory")
        .note(site, "the work is queued here")
        .callChain(baseOf(*use.event))
        .note(use.inKernel, "the kernel follows the pointer here")
        .note(use.end->site, "keep the tensor in a variable until then");
    reporter.cover(site, found.provenance);
    return;
  }
  const bool isGraph = use.graphLaunch != nullptr;
  reporter
      .report(found.provenance, site,
              isGraph ? "a graph repeats {0} after the end of {1}"
                      : "{0} may still be queued at the end of {1}",
              user, reporter.describe(*use.object))
      .callChain(baseOf(*use.event))
      .note(use.end->site, "the memory ends here")
      .note(isGraph ? use.graphLaunch->site : 0,
            "the graph is launched here, and it has kept the address, not the contents")
      .note(trace.objects[*use.object].site,
            isGraph ? "keep it as long as the graph" : "keep it until the stream is done");
}

void checkDanglingPointers(const Trace &trace, Reporter &reporter) {
  reportHostFaults(
      trace, reporter,
      [&](const Walk &walk) { return decideDangling(trace, walk, reporter.solver); },
      [&](SiteId site, const Violated<DanglingUse> &found) {
        if (found.witness.end == nullptr)
          reportNoMemory(trace, reporter, site, found);
        else
          reportEnded(trace, reporter, site, found);
      });
}

const RegisterCheck
    registration({"cuda-dangling-pointer", "memory",
                  "A pointer that was never set, or whose memory ends while work needs it",
                  checkDanglingPointers});

} // namespace
} // namespace warplint
