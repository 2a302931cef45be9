#include "engine/decide/kernel/Alignment.h"

#include "engine/decide/simulate/Shortfalls.h"
#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Polynomial.h"

namespace warplint {
namespace {

/// By object and alignment, where other accesses take the pointer to start.
using Residues = llvm::DenseMap<std::pair<ObjectId, int64_t>, int64_t>;

bool isAsked(const Execution &execution, const Access &access) {
  return access.alignment > 1 && execution.spaceOf(access) != Space::Local;
}

bool isBaseKnown(const Execution &execution, const Buffer &buffer) {
  return buffer.start && execution.trace.objects[buffer.object].space != Space::Unknown;
}

void judgeStep(const Execution &execution, const Block &block, const Step &step, Residues &residues,
               Answers<Misalignment> &answers) {
  const Access &access = *step.as<Access>();
  const Values &offset = step.offset();
  const Buffer buffer = execution.bufferOf(access);
  const Number start = buffer.start.value_or(Number());
  const Basis rests = offset.basis | start.basis;
  const bool isAligned = offset.areAllKnown() &&
                         (start.value + offset.shift) % access.alignment == 0 &&
                         (offset.isUniform() || offset.scale % access.alignment == 0);
  if (access.engine == Engine::Bulk &&
      access.width() % std::min(access.alignment, widestCopy) != 0 && step.reach->likely.any())
    return addViolation(answers, access.site,
                        {{&block, &step, *firstThread(step.reach->likely)}, 0, true},
                        provenanceOf(execution, step.reach->basis, step.reach->sure.any()));
  const std::pair key(access.object, access.alignment);
  if (isAligned && execution.scenario.aims)
    residues.try_emplace(key, 0);
  // An input may be meant to be a multiple of the width, which a ragged size is not.
  if (isAligned || (rests & basis::data) != 0 || !execution.scenario.isAimedAt(access) ||
      ((rests & basis::chosen) != 0 && execution.scenario.isRagged))
    return;
  const auto residueOf = [&](size_t thread) {
    return (start.value + offset[thread]) & (access.alignment - 1);
  };
  // A pointer from out of sight may start anywhere, but not so as to suit two residues.
  const std::optional<size_t> first =
      findThread(step.reach->likely, execution.threads,
                 [&](size_t thread) { return isKnown(offset[thread]); });
  const int64_t expected =
      isBaseKnown(execution, buffer) || !first ? 0 : residues.lookup_or(key, residueOf(*first));
  const std::optional<size_t> thread =
      findThread(step.reach->likely, execution.threads,
                 [&](size_t one) { return isKnown(offset[one]) && residueOf(one) != expected; });
  if (!thread)
    return;
  const Basis shape = basisOfThread(execution, *thread) & basis::assumed;
  addViolation(
      answers, access.site, {{&block, &step, *thread}, start.value + offset[*thread]},
      provenanceOf(execution, rests | shape | step.reach->basis, step.reach->sure[*thread]));
}

std::optional<Reason> doubtAbout(const Execution &execution, const Shortfalls &shortfalls,
                                 const Access &access) {
  const Buffer buffer = execution.bufferOf(access);
  if (!isBaseKnown(execution, buffer) || buffer.start->basis != 0)
    return Reason{Reason::Opaque, "where its buffer starts is out of sight"};
  const auto isMultiple = [&](Wide bytes) { return bytes % access.alignment == 0; };
  const Polynomial address(access.offset);
  if (isMultiple(buffer.start->value) &&
      llvm::all_of(llvm::make_second_range(address.coefficients()), isMultiple))
    return std::nullopt;
  return shortfalls.at(access);
}

} // namespace

Answers<Misalignment> decideAlignment(const Execution &execution) {
  Answers<Misalignment> answers;
  Residues residues;
  for (const Block &block : execution.blocks)
    for (const Step &step : block.steps)
      if (const auto *access = step.as<Access>(); access != nullptr && isAsked(execution, *access))
        judgeStep(execution, block, step, residues, answers);
  const Shortfalls shortfalls(execution);
  for (const Access &access : execution.toExplain<Access>())
    if (isAsked(execution, access))
      addQuiet(answers, access.site, doubtAbout(execution, shortfalls, access));
  return answers;
}

} // namespace warplint
