#include "rules/AsyncFindings.h"

namespace warplint {
namespace {

const char *cureOf(const Overlap &overlap, bool isFirstAsync) {
  const SharedUse &use = *(isFirstAsync ? overlap.earlier : overlap.later);
  const SharedUse &other = *(isFirstAsync ? overlap.later : overlap.earlier);
  const bool isSameBlock = overlap.first.block == overlap.second.block;
  if (overlap.first.step->base().site == overlap.second.step->base().site &&
      overlap.first.thread != overlap.second.thread)
    return "give each thread's copy a place of its own";
  if (!isFirstAsync && (use.phase || !isSameBlock || other.start.act < use.start.act))
    return "let a barrier come between that access and the start of this one";
  if (use.phase > 0 && Clock::at(other.clock->phases, use.barrier) == use.phase)
    return "wait for this phase of its barrier; or, if the access is to the last one's data, "
           "free the stage only after it";
  if (use.phase)
    return "wait for the phase of its barrier before the other access";
  if (!use.isCommitted)
    return "it is never committed, so no wait covers it";
  if (use.end < other.start.act && isSameBlock)
    return "a wait covers only the thread's own work; put a barrier after the wait";
  return "no wait covers it by then; wait sooner, or leave fewer batches pending";
}

void noteFurtherUses(Diagnostic &finding, const Overlap &overlap, const Answers<Race> &all) {
  constexpr size_t mostNotes = 3;
  llvm::SmallDenseSet<SiteId> noted;
  for (const auto &[site, verdict] : all) {
    const auto *race = verdict.violation();
    const auto *other = race != nullptr ? std::get_if<Overlap>(&race->witness) : nullptr;
    if (other != nullptr && other->first.step->event == overlap.first.step->event &&
        site != overlap.first.step->base().site && site != overlap.second.step->base().site &&
        noted.size() < mostNotes && noted.insert(site).second)
      finding.note(site, "this access races with it too");
  }
}

} // namespace

const char *describeEngine(const Access &access) {
  constexpr std::array names{"a thread", "an asynchronous copy", "a bulk copy", "a 'wgmma'"};
  return names[static_cast<size_t>(access.engine)];
}

void reportOverlap(const Execution &execution, Reporter &reporter, const Overlap &overlap,
                   const Answers<Race> &all, Provenance provenance) {
  const Access &first = *overlap.first.step->as<Access>();
  const Access &second = *overlap.second.step->as<Access>();
  // One missing wait leaves every access to the data in a race.
  if (reporter.hasReportedLine(second.site, provenance) ||
      reporter.hasReportedLine(first.site, provenance)) {
    reporter.cover(first.site, provenance);
    return reporter.cover(second.site, provenance);
  }
  Diagnostic finding = reporter.report(
      provenance, second.site, "{0} {1} {2} while {3} may still be {4} it", describeEngine(second),
      verbOf(second), reporter.nameOf(second.object, "shared memory"), describeEngine(first),
      first.writes() ? "writing" : "reading");
  const auto noteAccess = [&](const Touch &touch, const Access &access) {
    finding.note(access.site,
                 access.isAsync() ? "{0} starts it here, which {1} byte {2}"
                                  : "{0} {1} byte {2} here",
                 describe(execution, touch), verbOf(access), overlap.byte);
  };
  finding.callChain(second).evidence("byte", overlap.byte);
  noteAccess(overlap.second, second);
  noteAccess(overlap.first, first);
  if (first.frame != second.frame)
    finding.callChain(first);
  noteFurtherUses(finding, overlap, all);
  noteLaunch(finding, execution, overlap.second);
  finding.note((first.isAsync() ? first : second).site, cureOf(overlap, first.isAsync()));
  reporter.cover(first.site, provenance);
}

void reportLapse(const Execution &execution, Reporter &reporter, const Lapse &lapse,
                 Provenance provenance) {
  constexpr std::array messages{
      "this uses the shared memory of a block that may not have started",
      "this uses the shared memory of a block that may have exited",
      "the block may exit while this bulk copy still reads its shared memory"};
  constexpr std::array cures{"let the cluster pass a barrier before its blocks reach each other",
                             "let the cluster pass a barrier before its blocks exit",
                             "commit the copy, and wait for it before the kernel ends"};
  const Event &event = lapse.touch.step->base();
  if (reporter.hasReportedLine(event.site, provenance))
    return;
  Diagnostic finding = reporter.report(provenance, event.site, messages[lapse.kind]);
  finding.callChain(event);
  if (lapse.kind != Lapse::OwnExit)
    finding.note(event.site, "{0} reaches into {1}", describe(execution, lapse.touch),
                 describeBlock(execution, *lapse.owner));
  noteLaunch(finding, execution, lapse.touch);
  finding.note(event.site, cures[lapse.kind]);
}

} // namespace warplint
