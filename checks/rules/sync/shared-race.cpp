#include "rules/AsyncFindings.h"
#include "rules/RaceFindings.h"

namespace warplint {
namespace {

void reportReuse(const Execution &execution, Reporter &reporter, const StorageReuse &reuse,
                 Provenance provenance) {
  const Collective &use = *reuse.use.step->as<Collective>();
  if (reporter.hasReported(use.site))
    return;
  Diagnostic finding = reporter.report(provenance, use.site,
                                       "'{0}' reuses {1} while other threads may still be using it",
                                       use.function, reporter.nameOf(use.storage, "its storage"));
  finding.callChain(use).note(reuse.earlier->site, "'{0}' used it here{1}, and no barrier follows",
                              reuse.earlier->function,
                              reuse.earlier->order >= use.order ? " in the iteration before" : "");
  noteLaunch(finding, execution, reuse.use, Symptom::SharedRace);
  finding.note(use.site, "put '__syncthreads()' between the two uses");
}

const char *cureOf(const Execution &execution, const Clash &clash) {
  if (clash.collisions.front().first.block != clash.collisions.front().second.block)
    return "put a barrier of the cluster between the two";
  return execution.kernel.all<Signal>().empty()
             ? "put '__syncthreads()' between the two, or give each thread its own element"
             : "let the first arrive at a barrier that the second then waits for";
}

void inspectSharedRaces(const Execution &execution, Reporter &reporter) {
  const Answers<Race> answers = decideRaces(execution, true);
  for (const auto &[site, verdict] : answers) {
    const auto *race = reporter.weighOwn(site, verdict, std::not_fn(isWarpSynchronous));
    if (race == nullptr)
      continue;
    if (const auto *clash = std::get_if<Clash>(&race->witness))
      reportClash(execution, reporter, *clash, race->provenance, cureOf(execution, *clash));
    else if (const auto *update = std::get_if<LoadedUpdate>(&race->witness))
      reportUpdate(execution, reporter, *update, race->provenance);
    else if (const auto *overlap = std::get_if<Overlap>(&race->witness))
      reportOverlap(execution, reporter, *overlap, answers, race->provenance);
    else if (const auto *lapse = std::get_if<Lapse>(&race->witness))
      reportLapse(execution, reporter, *lapse, race->provenance);
    else
      reportReuse(execution, reporter, std::get<StorageReuse>(race->witness), race->provenance);
  }
}

void proveSharedRaces(ProofSession &proofs, const Walk &kernel, Reporter &reporter) {
  for (const auto &[site, verdict] : decideRaces(proofs, kernel, true))
    reporter.weigh(site, verdict);
}

const RegisterCheck registration(
    {.name = "cuda-shared-race",
     .group = "sync",
     .summary = "Two threads that use a place in shared memory with no barrier between",
     .inspect = inspectSharedRaces,
     .prove = proveSharedRaces,
     .followsSearch = true});

} // namespace
} // namespace warplint
