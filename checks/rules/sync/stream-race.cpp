#include "engine/decide/Certainty.h"
#include "engine/decide/Ordering.h"
#include "engine/decide/Uses.h"
#include "engine/symbolic/Polynomial.h"
#include "rules/Check.h"

namespace warplint {
namespace {

constexpr unsigned mostQuestionsPerPair = 6;

Term streamOf(const AnyEvent &work) {
  if (const auto *launch = std::get_if<Launch>(&work))
    return launch->stream;
  if (const auto *copy = std::get_if<Copy>(&work))
    return copy->stream;
  const auto *operation = std::get_if<StreamOp>(&work);
  return operation != nullptr && operation->kind == StreamOp::Free ? operation->stream : Term();
}

/// A stream from a caller may be any other.
bool isKnown(const Trace &trace, Term stream) {
  return stream.is(Op::Constant) ||
         (stream.is(Op::Pointer) && trace.objects[stream.object()].space == Space::Stream);
}

std::string describeStream(const Reporter &reporter, Term stream) {
  return stream.is(Op::Constant) ? "the default stream" : reporter.describe(stream.object());
}

bool isContiguous(const AnyEvent &work) {
  const auto *copy = std::get_if<Copy>(&work);
  return copy == nullptr || copy->isContiguous;
}

/// Inputs may keep two stretches apart by a contract, unless both start at the same byte.
Term overlap(const Use &first, const Use &second, bool areContiguous) {
  const Term both = first.condition && second.condition;
  if (first.offset.has(trait::opaque) || second.offset.has(trait::opaque))
    return both.like(0);
  const Term meet = less(first.offset, second.offset + second.size) &&
                    less(second.offset, first.offset + first.size);
  const bool startTogether =
      (Polynomial(first.firstOffset) - Polynomial(second.firstOffset)).isZero();
  if (startTogether)
    return both && meet && equal(first.offset, first.firstOffset) &&
           equal(second.offset, second.firstOffset);
  const bool isBoundByInput = llvm::any_of(atomsOf(both), [](Term atom) {
    return atom.has(trait::input | trait::opaque) &&
           atom.has(trait::anyThread | trait::anyBlock | trait::iteration);
  });
  return areContiguous && !isBoundByInput
             ? (both && meet && isFixed({first.offset, second.offset, first.size, second.size}))
             : both.like(0);
}

void report(const Trace &trace, Reporter &reporter, const QueuedWork &earlier,
            const AnyEvent &later, ObjectId object, const Use &first, const Use &second,
            Term unfinished) {
  const Event &before = baseOf(*earlier.event);
  const Event &event = baseOf(later);
  Severity severity = withoutStatuses(unfinished).isTrue() ? Severity::Error : Severity::Warning;
  severity = earlier.isStaged ? Severity::Advice : severity;
  if (reporter.hasReported(event.site, severity))
    return;
  Diagnostic finding = reporter.report(
      severity, event.site, "{0} {1} {2} while {3} may still be {4} it on another stream",
      describeWork(later), second.writes ? "writes" : "reads", reporter.describe(object),
      describeWork(*earlier.event), first.writes ? "writing" : "reading");
  finding.callChain(event)
      .note(trace.objects[object].site, "it is allocated here")
      .note(before.site, "the earlier work is queued here, on {0}",
            describeStream(reporter, earlier.streams.front()))
      .callChain(before)
      .note(first.site, "its kernel {0} the buffer here", first.writes ? "writes" : "reads");
  if (earlier.isStaged)
    finding.note(before.site, "a copy from pageable memory may return before its data has arrived");
  finding
      .note(event.site, "this goes to {0}, with no wait between",
            describeStream(reporter, streamOf(later)))
      .note(second.site, "its kernel {0} the buffer here", second.writes ? "writes" : "reads")
      .note(event.site, "use one stream for both, or record an event on the first and wait for it "
                        "with 'cudaStreamWaitEvent'");
}

void checkPair(const Trace &trace, Reporter &reporter, const QueuedWork &earlier,
               const AnyEvent &later, ObjectId object) {
  const Term unfinished = earlier.isUnfinishedAt(baseOf(later));
  if (unfinished.isFalse() || together(earlier.condition, baseOf(later).condition).isFalse())
    return;
  const std::vector<Use> firsts = usesOf(trace, *earlier.event, object, false);
  unsigned questions = 0;
  for (const Use &second :
       usesOf(trace, later, object, llvm::none_of(firsts, std::mem_fn(&Use::writes)))) {
    for (const Use &first : firsts) {
      if ((!first.writes && !second.writes) || (first.isAtomic && second.isAtomic) ||
          first.isSystemWide || second.isSystemWide)
        continue;
      const Term clash =
          overlap(first, second, isContiguous(*earlier.event) && isContiguous(later));
      if (!clash.isFalse() && ++questions <= mostQuestionsPerPair &&
          reporter.solver.isPossible(withoutStatuses(unfinished) && withoutStatuses(clash)))
        return report(trace, reporter, earlier, later, object, first, second, unfinished);
    }
  }
}

void checkStreamRace(const Trace &trace, Reporter &reporter) {
  // Unrolled loops repeat a pair of calls many times over.
  constexpr unsigned mostRepeats = 3;
  std::map<std::pair<SiteId, SiteId>, unsigned> repeats;
  for (const Walk &walk : trace.walks) {
    if (walk.isDevice() || !walk.isComplete)
      continue;
    forEachWithQueuedWork(
        trace, walk, [&](const AnyEvent &event, llvm::ArrayRef<QueuedWork> queued) {
          const Term stream = streamOf(event);
          if (!stream.exists() || !isKnown(trace, stream))
            return;
          const SiteId site = baseOf(event).site;
          for (const QueuedWork &work : llvm::reverse(queued)) {
            if (!isKnown(trace, work.streams.front()) || work.precedes(trace, stream) ||
                reporter.hasReported(site, Severity::Warning))
              continue;
            for (const ObjectId object : objectsOf(event))
              if (!trace.objects[object].isOpaque &&
                  llvm::is_contained(objectsOf(*work.event), object) &&
                  ++repeats[{baseOf(*work.event).site, site}] <= mostRepeats)
                checkPair(trace, reporter, work, event, object);
          }
        });
  }
}

const RegisterCheck registration({"cuda-stream-race", "sync",
                                  "Two streams that use the same bytes in no order",
                                  checkStreamRace});

} // namespace
} // namespace warplint
