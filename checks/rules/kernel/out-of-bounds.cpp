#include "engine/decide/Surplus.h"
#include "engine/decide/simulate/Limits.h"
#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Polynomial.h"

#include <llvm/ADT/MapVector.h>
#include <set>

namespace warplint {
namespace {

/// A chosen input may have a contract that ties it to the buffer's size, unless that size is made
/// from the same input.
bool isEvidence(Basis rests, const Buffer &buffer) {
  const Basis size = buffer.size ? buffer.size->basis : 0;
  return (rests & basis::chosen & ~size) == 0 && (rests & basis::data) == 0;
}

void noteBuffer(Diagnostic &finding, const Execution &execution, const Access &access,
                const Buffer &buffer, int64_t element) {
  const Object &object = execution.trace.objects[buffer.object];
  finding.evidence("element", element);
  const int64_t elements = buffer.size->value / access.width();
  const bool isLaunchSized = object.isDynamicShared && execution.scenario.launch != nullptr;
  finding
      .note(isLaunchSized ? execution.scenario.launch->site : object.site, "{0} {1}",
            isLaunchSized ? "the launch gives it shared memory for" : "the buffer holds",
            counted(elements, "element"))
      .evidence("elements", elements);
}

/// That is cuda-missing-bounds-check's to report.
bool isSurplus(const Execution &execution, Reporter &reporter, const Access &access) {
  const Launch *launch = execution.scenario.launch;
  if (launch == nullptr || !execution.isGlobal(access) || unguardedAxes(access).empty())
    return false;
  BoundLaunch bound(execution.trace, *launch, execution.kernel);
  return findSurplus(execution.trace, reporter.solver, bound, access).has_value();
}

/// True if the step leaves its buffer, whoever reports that.
bool checkStep(const Execution &execution, Reporter &reporter, const Block &block, const Step &step,
               const Buffer &buffer) {
  const Access &access = *step.as<Access>();
  const Values &offset = step.offset();
  const int64_t first = -buffer.start->value;
  const int64_t last = buffer.size->value - buffer.start->value - access.width();
  if (offset.low >= first && offset.high <= last)
    return false;
  const auto isOutside = [&](size_t thread) {
    return isKnown(offset[thread]) && (offset[thread] < first || offset[thread] > last);
  };
  std::optional<size_t> thread = findThread(step.reach->sure, execution.threads, isOutside);
  if (!thread)
    thread = findThread(step.reach->likely, execution.threads, isOutside);
  if (!thread)
    return false;
  const bool isBefore = offset[*thread] < first;
  const bool isSure = step.reach->sure[*thread];
  Basis rests = offset.basis | step.reach->basis | buffer.start->basis;
  rests |= *thread != 0 && access.offset.has(trait::anyThread) ? execution.scenario.blockBasis : 0;
  rests |= &block != execution.blocks.data() && access.offset.has(trait::anyBlock)
               ? execution.scenario.gridBasis
               : 0;
  if (!isEvidence(rests, buffer))
    return false;
  // A size with an opaque part of its own may be larger in just the way that is needed.
  if (!isBefore && (buffer.size->basis & basis::opaque) != 0 &&
      (buffer.size->basis & basis::chosen & ~rests) != 0)
    return false;
  rests |= isBefore ? 0 : buffer.size->basis;
  const Severity severity = isSure ? severityOf(execution, rests, true) : Severity::Advice;
  if (reporter.hasReportedLine(access.site, severity) ||
      (!isBefore && isSurplus(execution, reporter, access)))
    return true;
  const Touch touch{&block, &step, *thread};
  const int64_t element = (offset[*thread] - first) / access.width();
  Diagnostic finding = reporter.report(severity, access.site, "{0} is {1} {2} of its buffer",
                                       reporter.quote(access), access.writes() ? "written" : "read",
                                       isBefore ? "before the start" : "past the end");
  finding.callChain(access).note(access.site, "{0} {1} element {2}{3}", describe(execution, touch),
                                 verbOf(access), element,
                                 isSure ? "" : ", if its data takes it here");
  noteBuffer(finding, execution, access, buffer, element);
  noteLaunch(finding, execution, touch, Symptom::Bounds);
  finding.note(access.site, "tighten the guard, clamp the index or enlarge the buffer");
  return true;
}

/// With no buffer in sight: `i <= n` on the thread's place in the grid. It is a contradiction if
/// the grid was made for `n` items.
void checkInclusiveGuard(const Execution &execution, Reporter &reporter, const Access &access) {
  const auto isOnIndex = [](Term atom) {
    return atom.is(Op::Less) && atom[1].hasDirectly(trait::anyBlock) &&
           atom[1].hasDirectly(trait::anyThread) && atom[0].is(Op::Symbol) &&
           atom[0].has(trait::parameter);
  };
  const Scenario &scenario = execution.scenario;
  for (const auto &[atom, holds] : impliedLiterals(access.condition, isOnIndex)) {
    const Term index = atom[1];
    const bool startsAtZero =
        Polynomial(index).constantPart() == 0 && Polynomial(access.offset).constantPart() >= 0;
    if (holds || !startsAtZero || reporter.hasReportedLine(access.site) ||
        partsOf(access.offset, trait::anyBlock, [&](Term part) { return part == index; }).empty())
      continue;
    const unsigned axis = std::countr_zero((index->traits & trait::anyBlock) / trait::blockX);
    const std::optional<Rounding> rounding =
        scenario.launch != nullptr ? roundingOf(scenario.launch->grid[axis]) : std::nullopt;
    const Number limit = scenario.parameters.lookup(atom[0]);
    if (rounding && scenario.inputs.evaluate(rounding->items) != limit.value)
      continue;
    Diagnostic finding = reporter.report(
        rounding ? severityOf(execution, limit.basis, false) : Severity::Advice, access.site,
        "the bound on the index of {0} {1} it pass the end of its data", reporter.quote(access),
        rounding ? "lets" : "may let");
    finding.callChain(access).note(access.site, "the guard admits an index equal to '{0}'",
                                   toString(atom[0]));
    if (rounding)
      finding.note(scenario.launch->gridSite,
                   "the grid is made for that many items, so the last index is one less");
    finding.note(access.site, "if that is the number of items, the index must stay below it");
  }
}

void checkGuard(const Execution &execution, Reporter &reporter, const Access &access,
                const Buffer &buffer) {
  if (!buffer.size)
    return checkInclusiveGuard(execution, reporter, access);
  const std::optional<Extreme> extreme =
      reporter.hasReportedLine(access.site) ? std::nullopt : extremeOf(execution, access);
  if (!extreme)
    return;
  const int64_t last = buffer.size->value - buffer.start->value - access.width();
  const bool isOffByOne =
      llvm::any_of(extreme->lowered, [&](int64_t offset) { return offset <= last; });
  if (extreme->offset[0] <= last || !(isOffByOne || extreme->isLoaded) ||
      !isEvidence(extreme->basis | buffer.start->basis, buffer))
    return;
  const Basis rests = extreme->basis | buffer.size->basis;
  // With fixed sizes, no thread was seen to get that far.
  const bool isLatent = (rests & basis::chosen) == 0 && !extreme->isLoaded;
  const int64_t element = (buffer.start->value + extreme->offset[0]) / access.width();
  Diagnostic finding = reporter.report(
      isLatent ? Severity::Advice : severityOf(execution, rests, false), access.site,
      "the bound on the index of {0} lets it pass the end of its buffer", reporter.quote(access));
  finding.callChain(access).note(access.site, "{0}it admits element {1}{2}",
                                 execution.scenario.chosenInputs, element,
                                 isLatent ? ", though no thread of this launch gets that far" : "");
  noteBuffer(finding, execution, access, buffer, element);
  finding.note(access.site, "the index must stay below the number of elements");
}

void inspectBounds(const Execution &execution, Reporter &reporter) {
  if (execution.kernel.isGuessed)
    return;
  std::set<std::pair<SiteId, ObjectId>> settled;
  llvm::MapVector<std::pair<SiteId, ObjectId>, const Access *> met;
  for (const Block &block : execution.blocks) {
    for (const Step &step : block.steps) {
      const auto *access = step.as<Access>();
      if (access == nullptr || access->width() == 0 ||
          settled.contains({access->site, access->object}))
        continue;
      const Buffer buffer = execution.bufferOf(*access);
      if (buffer.size && buffer.size->value >= 0 &&
          checkStep(execution, reporter, block, step, buffer))
        settled.emplace(access->site, access->object);
      met[{access->site, access->object}] = access;
    }
  }
  for (const auto &[key, access] : met)
    if (!settled.contains(key))
      checkGuard(execution, reporter, *access, execution.bufferOf(*access));
}

const RegisterCheck registration({"cuda-out-of-bounds", "kernel",
                                  "An access outside its array, though it may have a guard",
                                  nullptr, inspectBounds});

} // namespace
} // namespace warplint
