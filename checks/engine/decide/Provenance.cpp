#include "engine/decide/Provenance.h"
#include "engine/decide/Certainty.h"

namespace warplint {

Ground groundOf(llvm::ArrayRef<Term> values) {
  const bool hasInput = llvm::any_of(values, [](Term value) { return value.has(trait::input); });
  return hasInput ? Ground::Input : Ground::Fixed;
}

Ground groundOfPath(Term condition) {
  return withoutStatuses(condition).isTrue() ? Ground::Fixed : Ground::Input;
}

Severity severityOf(Provenance provenance) {
  if (provenance.harm == Harm::Cost || provenance.ground >= Ground::Assumed)
    return Severity::Advice;
  const bool isCertain = provenance.harm == Harm::Fault && provenance.ground == Ground::Fixed;
  return isCertain ? Severity::Error : Severity::Warning;
}

} // namespace warplint
