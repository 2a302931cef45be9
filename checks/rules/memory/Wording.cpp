#include "rules/memory/Wording.h"

#include "engine/decide/Leaks.h"

namespace warplint {
namespace {

const char *const addToCleanUp = "buffers allocated with it are freed here; add its '{0}'";

const char *describe(Lose::Way way) {
  switch (way) {
  case Lose::Return:
    return "the function returns here, and no pointer to it is left";
  case Lose::Iteration:
    return "the iteration ends here, and no pointer to it is left";
  case Lose::ProgramExit:
    return "the program ends here";
  case Lose::Destructor:
    return "the destructor does not free it";
  }
  return "";
}

std::string describeFault(const LostPointer &lost, bool isMemory) {
  if (lost.overwrite != nullptr)
    return isMemory ? "is lost when its pointer is overwritten" : "is lost when it is overwritten";
  return llvm::formatv(lost.missed == nullptr && !lost.isHandedOn ? "is never {0}"
                                                                  : "is not {0} on every path",
                       isMemory ? "freed" : "destroyed");
}

std::pair<SiteId, const char *> endOf(const LostPointer &lost) {
  if (lost.overwrite != nullptr)
    return {lost.overwrite->site, "the pointer is overwritten here"};
  return {lost.loss->site, describe(lost.loss->way)};
}

Diagnostic report(const Trace &trace, Reporter &reporter, const Allocate &made,
                  const LostPointer &lost, Provenance provenance) {
  const Object &object = trace.objects[made.object];
  const Lose &loss = *lost.loss;
  Diagnostic finding =
      reporter.report(provenance, made.site, "{0} {1}", reporter.describe(made.object),
                      describeFault(lost, !isHandle(object.space)));
  finding.callChain(made).evidence("allocator", std::string(made.allocator));
  for (const Status *status : lost.failures)
    finding.note(status->site, "suppose that '{0}' fails here", status->function);
  const auto [last, how] = endOf(lost);
  finding.note(last, how);
  if (lost.overwrite != nullptr)
    finding.callChain(*lost.overwrite);
  if (lost.missed != nullptr)
    finding.note(lost.missed->site, "that path does not reach this '{0}'", lost.missed->function);
  if (lost.ofSibling != nullptr)
    finding.note(lost.ofSibling->site, addToCleanUp, made.releasedBy);
  else
    finding.note(last, "release it with '{0}' first, or give it to an owner that does",
                 made.releasedBy);
  if (lost.isStillHeld)
    finding.remedy(loss.way == Lose::Destructor ? Remedy::ReleaseField : Remedy::Release, loss.site,
                   {.subject = object.name, .operand = std::string(made.releasedBy)}, made.site);
  return finding;
}

void report(const Trace &trace, Reporter &reporter, const Allocate &made, const KeptBuffer &kept,
            Provenance provenance) {
  Diagnostic finding =
      reporter.report(provenance, made.site, "{0} is never freed", reporter.describe(made.object));
  finding.evidence("allocator", std::string(made.allocator));
  if (const Object &keeper = trace.objects[kept.keeper]; keeper.isGlobal)
    finding.note(keeper.site, "it is kept in this variable, and nothing frees that");
  if (kept.cleanUp != nullptr)
    finding.note(kept.cleanUp->site, addToCleanUp, made.releasedBy);
  else
    finding.note(made.site, "unless it is allocated once for the whole run, release it with '{0}'",
                 made.releasedBy);
}

void reportEach(const Trace &trace, Reporter &reporter, Leaks &leaks, const Walk &walk,
                bool (*isWanted)(Space)) {
  for (const Allocate &made : walk.all<Allocate>()) {
    if (!isWanted(trace.objects[made.object].space) ||
        reporter.hasReported(made.site, {Harm::Risk}))
      continue;
    const auto verdict = leaks.decide(walk, made);
    const auto *leak = reporter.weigh(made.site, verdict);
    if (leak == nullptr || reporter.hasReported(made.site, leak->provenance))
      continue;
    if (const auto *kept = std::get_if<KeptBuffer>(&leak->witness)) {
      report(trace, reporter, made, *kept, leak->provenance);
      continue;
    }
    Diagnostic finding =
        report(trace, reporter, made, std::get<LostPointer>(leak->witness), leak->provenance);
    for (const LostPointer &lost : leaks.allLosses(walk, made))
      finding.cause(endOf(lost).first, endOf(lost).second);
  }
}

} // namespace

void reportLeaks(const Trace &trace, Reporter &reporter, bool (*isWanted)(Space)) {
  Leaks leaks(trace, reporter.solver);
  for (const Walk &walk : trace.walks)
    reportEach(trace, reporter, leaks, walk, isWanted);
}

void reportLeaks(const Trace &trace, Reporter &reporter, const Walk &walk,
                 bool (*isWanted)(Space)) {
  Leaks leaks(trace, reporter.solver);
  reportEach(trace, reporter, leaks, walk, isWanted);
}

void noteLifetime(const Trace &trace, Diagnostic &finding, const Release &release) {
  finding.note(trace.objects[release.object].site, "it is made here")
      .note(release.site, "'{0}' releases it here", release.function)
      .callChain(release);
}

} // namespace warplint
