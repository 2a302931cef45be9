#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"
#include "engine/decide/Ordering.h"
#include "engine/decide/Uses.h"
#include "rules/Check.h"

#include <set>

namespace warplint {
namespace {

Term overlaps(const Use &use, const Access &access) {
  // Two unknown places in one buffer may be kept apart, as the halves of a double buffer are.
  if (use.offset.hasDirectly(trait::unknown) && access.offset.has(trait::opaque))
    return use.condition.like(0);
  const Term size = access.size.exists() ? access.size : access.offset.like(1);
  return use.condition && less(use.offset, access.offset + size) &&
         less(access.offset, use.offset + use.size) && !less(access.offset, 0);
}

void reportAccess(const Trace &trace, Reporter &reporter, const Access &access, const Event &work,
                  const std::string &what, const Use &use, Term unfinished) {
  const Object &object = trace.objects[access.object];
  const bool isCertain = isCudaMemory(object.space) || use.site != 0;
  Severity severity = withoutStatuses(unfinished).isTrue() ? Severity::Error : Severity::Warning;
  if (!isCertain)
    severity = Severity::Advice;
  Diagnostic finding =
      reporter.report(severity, access.site, "the host {0} {1} while {2} may still be {3} it",
                      access.writes() ? "overwrites" : "reads",
                      reporter.quote(access.site, reporter.nameOf(access.object)), what,
                      use.writes ? "writing" : "reading");
  finding.callChain(access).evidence("memory", std::string(nameOf(object.space)));
  if (isCertain)
    finding.note(object.site, "it is {0} memory", nameOf(object.space));
  finding.note(work.site, "the work is queued here, and nothing waits for it").callChain(work);
  finding.note(use.site, "the kernel {0} it here", use.writes ? "writes" : "reads");
  if (!isCertain)
    finding.note(
        work.site,
        "a copy to pageable memory is usually done on return, but CUDA does not promise it");
  finding.note(access.site, "synchronise the stream or the device first")
      .remedy(Remedy::Wait, access.site, {}, work.site);
}

void checkAccess(const Trace &trace, Reporter &reporter, const Access &access,
                 llvm::ArrayRef<QueuedWork> queued) {
  const Space space = trace.objects[access.object].space;
  // A volatile access is how a program polls a flag that the device sets.
  if (access.isVolatile || (!access.isByMpi && (space == Space::Device || space == Space::Pool)))
    return;
  for (const QueuedWork &work : llvm::reverse(queued)) {
    const auto *copy = std::get_if<Copy>(work.event);
    const auto *launch = std::get_if<Launch>(work.event);
    if (reporter.hasReported(access.site) || (copy == nullptr && launch == nullptr))
      continue;
    const Term unfinished = work.isUnfinishedAt(access);
    if (unfinished.isFalse())
      continue;
    if (launch != nullptr && !isCudaMemory(space) && !access.isByMpi)
      continue;
    const std::vector<Use> uses = usesOf(trace, *work.event, access.object, !access.writes());
    const auto clash = llvm::find_if(uses, [&](const Use &use) {
      return (use.writes || access.writes()) && !use.isSystemWide &&
             reporter.solver.isPossible(withoutStatuses(unfinished) && overlaps(use, access) &&
                                        inputsArePositive({use.offset, use.size, access.offset}));
    });
    if (clash != uses.end())
      reportAccess(trace, reporter, access, baseOf(*work.event), describeWork(*work.event), *clash,
                   unfinished);
  }
}

std::string nameOfEvent(const Trace &trace, const StreamOp &operation) {
  const auto targets = targetsOf(operation.event);
  return targets.size() == 1 ? trace.objects[targets.front().object].name : "";
}

void checkEventTime(const Trace &trace, Reporter &reporter, const StreamOp &reading,
                    llvm::ArrayRef<QueuedWork> queued) {
  for (const QueuedWork &work : llvm::reverse(queued)) {
    const auto *record = std::get_if<StreamOp>(work.event);
    if (record == nullptr || record->event != reading.event || reporter.hasReported(reading.site))
      continue;
    const Term unfinished = work.isUnfinishedAt(reading);
    if (reporter.solver.isPossible(unfinished))
      reporter
          .report(withoutStatuses(unfinished).isTrue() ? Severity::Error : Severity::Warning,
                  reading.site, "the time of an event is read before the event is known to be done")
          .callChain(reading)
          .note(record->site, "the event is recorded here, and nothing waits for it")
          .callChain(*record)
          .note(reading.site,
                "call 'cudaEventSynchronize' first, or this fails with 'cudaErrorNotReady'")
          .remedy(Remedy::Wait, reading.site, {.subject = nameOfEvent(trace, reading)},
                  record->site);
  }
}

void checkMissingSync(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    if (walk.isDevice() || !walk.isComplete)
      continue;
    forEachWithQueuedWork(
        trace, walk, [&](const AnyEvent &event, llvm::ArrayRef<QueuedWork> queued) {
          const auto *operation = std::get_if<StreamOp>(&event);
          if (const auto *access = std::get_if<Access>(&event))
            checkAccess(trace, reporter, *access, queued);
          else if (operation != nullptr && operation->kind == StreamOp::ReadEventTime)
            checkEventTime(trace, reporter, *operation, queued);
        });
  }
}

const RegisterCheck registration(
    {"cuda-missing-sync", "sync",
     "The host uses memory or an event that queued work is not done with", checkMissingSync});

} // namespace
} // namespace warplint
