#include "engine/decide/kernel/LoadedIndices.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/kernel/ShownValues.h"
#include "engine/decide/simulate/Strays.h"
#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Rewrite.h"

namespace warplint {
namespace {

std::optional<Touch> firstTouch(const Execution &execution, const Access &access) {
  for (const Block &block : execution.blocks)
    for (const Step &step : block.steps)
      if (step.as<Access>() == &access)
        return Touch{&block, &step, *firstThread(step.reach->possible)};
  return std::nullopt;
}

/// What remains of the access's condition once the subject has its value. A test of the subject
/// that stays open may be its guard; one of other data may be so only for a marker.
Term conditionFor(const Access &access, const ShownValue &shown, Substitution &given) {
  const std::vector<Term> sources = variablesOf(shown.subject, trait::opaque);
  const bool isMarker = shown.sign == BadIndex::Stored || shown.sign == BadIndex::Tested;
  const Term condition = forAll(given(access.condition), [&](Term atom) {
    return atom.has(trait::opaque | trait::address) &&
           (isMarker || !isDataBranch(atom) || atom.has(trait::exchanged) ||
            llvm::any_of(variablesOf(atom, trait::opaque),
                         [&](Term one) { return llvm::is_contained(sources, one); }));
  });
  return forSome(condition, isDataBranch);
}

} // namespace

std::optional<Violated<BadIndex>> findBadIndex(const Execution &execution, const Access &access) {
  if (!access.offset.hasDirectly(trait::data | trait::rounded))
    return std::nullopt;
  const std::vector<ShownValue> candidates = valuesShownFor(execution, access);
  const std::optional<Touch> touch =
      candidates.empty() ? std::nullopt : firstTouch(execution, access);
  if (!touch)
    return std::nullopt;
  const Buffer buffer = execution.bufferOf(access);
  const Assignment values = valuesAt(execution, *touch);
  for (const ShownValue &shown : candidates) {
    Substitution given;
    given.replace(shown.subject, shown.subject.like(shown.value.value));
    const Term offset = given(access.offset);
    const std::optional<Wide> byte = values.evaluate(offset);
    if (!byte || !values.holds(conditionFor(access, shown, given)))
      continue;
    Basis rests = shown.value.basis;
    for (const Term parameter : variablesOf(offset, trait::parameter))
      rests |= execution.scenario.parameters.lookup(parameter).basis;
    const Wide place = *byte + buffer.start.value_or(Number()).value;
    const bool isPast = buffer.size && buffer.size->value >= 0 &&
                        place + access.width() > buffer.size->value && isEvidence(rests, buffer);
    // A pointer from out of sight may have room before it, but not for a marker.
    const bool isBefore = place < 0 && shown.value.value < 0;
    if (!isPast && !isBefore)
      continue;
    BadIndex bad{shown.sign, shown.site, *touch, shown.value.value,
                 static_cast<int64_t>(place / access.width())};
    for (const Access &read : execution.kernel.all<Access>())
      if (shown.subject.is(Op::Load) && read.kind == Access::Read && read.value == shown.subject) {
        bad.read = &read;
        bad.readOffset = values[read.offset];
      }
    rests |= (isPast ? buffer.size->basis : 0) | (shown.isSure ? 0 : basis::opaque);
    return Violated<BadIndex>{bad, provenanceOf(execution, rests & ~basis::assumed, false)};
  }
  return std::nullopt;
}

} // namespace warplint
