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

void forEachIndex(const Execution &execution, const Touch &touch,
                  llvm::function_ref<void(Term, int64_t)> visit) {
  const ThreadSpace &threads = execution.kernel.threads;
  for (size_t axis = 0; axis < 3; ++axis) {
    visit(threads.threadIdx[axis], execution.indexOf(touch.thread)[axis]);
    visit(threads.blockIdx[axis], touch.block->index[axis]);
  }
  for (const Iteration *one = touch.step->iteration; one != nullptr; one = one->outer)
    visit(one->loop->iteration, one->number);
}

Assignment valuesAt(const Execution &execution, const Touch &touch) {
  Assignment values;
  for (const auto &[parameter, number] : execution.scenario.parameters)
    values.set(parameter, parameter->type.wrap(number.value));
  forEachIndex(execution, touch, [&](Term index, int64_t value) { values.set(index, value); });
  return values;
}

Basis basisOfReach(const Execution &execution, const Step &step) {
  constexpr Traits moving = trait::anyThread | trait::anyBlock | trait::iteration;
  const Basis whole = step.reach->basis;
  if ((whole & basis::chosen) == 0)
    return whole;
  const Access &access = *step.as<Access>();
  const std::vector<Term> atoms = atomsOf(access.condition);
  // An input that stands beside a constant index may well be the length of that array.
  if (llvm::any_of(atoms, [](Term atom) {
        return atom.is(Op::Less) && atom.has(trait::parameter) &&
               !atom.has(trait::iteration | trait::anyBlock);
      }))
    return whole;
  const std::vector<Term> indices = variablesOf(access.offset, moving);
  Basis bearing = 0;
  for (const Term atom : atoms)
    if (llvm::any_of(variablesOf(atom, moving),
                     [&](Term one) { return llvm::is_contained(indices, one); }))
      for (const Term parameter : variablesOf(atom, trait::parameter))
        bearing |= execution.scenario.parameters.lookup(parameter).basis;
  return (whole & (bearing | ~basis::chosen)) | basis::defaulted;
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
