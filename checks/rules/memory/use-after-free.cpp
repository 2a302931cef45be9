#include "engine/decide/Certainty.h"
#include "engine/decide/Lifetimes.h"
#include "engine/decide/Uses.h"
#include <llvm/ADT/DenseSet.h>

namespace warplint {
namespace {

class WalkInspector {
public:
  WalkInspector(const Trace &trace, Reporter &reporter, const Walk &walk)
      : trace(trace), reporter(reporter), lifetimes(trace, walk, reporter.solver) {}

  void inspect(const AnyEvent &event) {
    const Event &base = baseOf(event);
    if (const auto *access = std::get_if<Access>(&event))
      check(base, access->object, "it is accessed");
    else if (const auto *pass = std::get_if<Pass>(&event))
      check(base, pass->object, "it is given to '" + pass->function + "'");
    else if (const auto *operation = std::get_if<StreamOp>(&event))
      checkHandles(base, {operation->stream, operation->event, operation->graph});
    else if (const auto *copy = std::get_if<Copy>(&event))
      checkWork(event, copy->stream);
    else if (const auto *launch = std::get_if<Launch>(&event))
      checkWork(event, launch->stream);
  }

private:
  void checkHandles(const Event &event, std::initializer_list<Term> handles) {
    for (const Term handle : handles)
      for (const Target &target : certainTargets(handle, event.condition))
        if (isHandle(trace.objects[target.object].space))
          check(event, target.object, "it is used");
  }

  /// A kernel may be passed a stale pointer that it never follows.
  void checkWork(const AnyEvent &work, Term stream) {
    const Event &event = baseOf(work);
    checkHandles(event, {stream});
    for (const ObjectId object : objectsOf(work)) {
      if (lifetimes.releaseBefore(event, object) == nullptr)
        continue;
      const std::vector<Use> uses = usesOf(trace, work, object, false);
      const auto use = llvm::find_if(
          uses, [&](const Use &one) { return reporter.solver.isPossible(one.condition); });
      if (use != uses.end() || std::holds_alternative<Copy>(work))
        check(event, object, describeWork(work) + " uses it", use != uses.end() ? use->site : 0);
    }
  }

  void check(const Event &event, ObjectId object, const std::string &how, SiteId inKernel = 0) {
    const Release *release =
        reporter.hasReportedLine(event.site) ? nullptr : lifetimes.releaseBefore(event, object);
    if (release == nullptr || !reported.insert(release->site).second)
      return;
    Diagnostic finding =
        reporter.report(Lifetimes::severityOf(*release, event), event.site,
                        "{0} has been released when {1}", reporter.describe(object), how);
    finding.callChain(event);
    lifetimes.tellStory(finding, *release);
    finding.note(inKernel, "the kernel accesses it here")
        .note(release->site, "release it after its last use");
  }

  const Trace &trace;
  Reporter &reporter;
  const Lifetimes lifetimes;
  /// One early release is one fault, however many uses follow.
  llvm::DenseSet<SiteId> reported;
};

void checkUseAfterFree(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    WalkInspector inspector(trace, reporter, walk);
    for (const AnyEvent &event : walk.events)
      inspector.inspect(event);
  }
}

const RegisterCheck registration({"cuda-use-after-free", "memory",
                                  "Memory or a handle that is used after it was released",
                                  checkUseAfterFree});

} // namespace
} // namespace warplint
