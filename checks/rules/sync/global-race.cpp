#include "rules/RaceFindings.h"

namespace warplint {
namespace {

const char *cureOf(const Collision &race) {
  return race.first.block == race.second.block
             ? "use an atomic, give each thread its own element, or write to a second buffer"
             : "'__syncthreads()' does not order blocks; use an atomic, a second buffer or a "
               "second kernel";
}

void inspectGlobalRaces(const Execution &execution, Reporter &reporter) {
  for (const auto &[site, verdict] : decideRaces(execution, false)) {
    const auto *race = reporter.weigh(site, verdict);
    if (race == nullptr)
      continue;
    if (const auto *clash = std::get_if<Clash>(&race->witness))
      reportClash(execution, reporter, *clash, race->provenance, cureOf(clash->collisions.front()));
    else
      reportUpdate(execution, reporter, std::get<LoadedUpdate>(race->witness), race->provenance);
  }
}

void proveGlobalRaces(ProofSession &proofs, const Walk &kernel, Reporter &reporter) {
  for (const auto &[site, verdict] : decideRaces(proofs, kernel, false))
    reporter.weigh(site, verdict);
}

const RegisterCheck
    registration({.name = "cuda-global-race",
                  .group = "sync",
                  .summary = "Two threads that use a place in global memory in no order",
                  .inspect = inspectGlobalRaces,
                  .prove = proveGlobalRaces,
                  .followsSearch = true});

} // namespace
} // namespace warplint
