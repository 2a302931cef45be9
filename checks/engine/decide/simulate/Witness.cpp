#include "engine/decide/simulate/Witness.h"

#include "engine/decide/Exemptions.h"
#include "engine/decide/Launches.h"

namespace warplint {

Provenance provenanceOf(const Execution &execution, Basis rests, bool isSure) {
  const Scenario &scenario = execution.scenario;
  Provenance provenance{Harm::Fault, rests == 0 && isSure ? Ground::Fixed : Ground::Input};
  if ((rests & basis::assumed) != 0 || execution.kernel.isGuessed ||
      (scenario.launch == nullptr && scenario.isBlockGuessed()))
    provenance = provenance.restingOn(Ground::Assumed);
  if ((rests & (basis::opaque | basis::speculative)) != 0)
    provenance = provenance.restingOn(Ground::OutOfSight);
  const bool isSpareArm = scenario.launch != nullptr && scenario.threads() < warpSize &&
                          isDispatchedOn(*scenario.launch, scenario.threads());
  return isSpareArm ? excused(provenance, Exemption::SpareDispatchArm) : provenance;
}

Basis basisOfThread(const Execution &execution, size_t thread) {
  const Scenario &scenario = execution.scenario;
  const bool isInAnyRow = thread <= 1 && scenario.block[0] == scenario.threads();
  return isInAnyRow ? scenario.blockBasis & ~basis::assumed : scenario.blockBasis;
}

Basis basisOfBlock(const Execution &execution, const Block &block) {
  Basis rests = execution.scenario.gridBasis;
  for (const auto &[index, isAssumed] : llvm::zip(block.index, execution.scenario.isGridAssumed))
    rests |= index > 0 && isAssumed ? basis::assumed : 0;
  return rests;
}

} // namespace warplint
