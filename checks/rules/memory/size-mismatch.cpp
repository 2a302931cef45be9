#include "engine/decide/Certainty.h"
#include "engine/decide/simulate/Inputs.h"
#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"
#include "rules/Check.h"

namespace warplint {
namespace {

constexpr Traits open = trait::input | trait::opaque;

/// With inputs, an overrun must hold for a small and for a large round size, and the buffer's size
/// must be made from the same inputs as the copy's extent.
std::optional<Assignment> overrunForInputs(const Copy &copy, Term end, Term size) {
  std::optional<Assignment> witness;
  for (const Wide magnitude : {256, 32}) {
    Inputs inputs;
    const Term condition = withoutStatuses(copy.condition);
    inputs.choose({end, size, condition}, magnitude);
    if (!inputs.require(condition) || !inputs.values.holds(less(size, end) && !less(size, 1)) ||
        ((inputs.basisOf(end) ^ inputs.basisOf(size)) & basis::chosen) != 0)
      return std::nullopt;
    witness = inputs.values;
  }
  return witness;
}

bool checkOverrun(const Trace &trace, Reporter &reporter, const Copy &copy, const Target &target,
                  bool isSource) {
  const Object &buffer = trace.objects[target.object];
  const Term bytes = isSource ? copy.sourceBytes : copy.destinationBytes;
  const Term end = target.offset + bytes;
  const Term overruns = less(buffer.size, end);
  if (overruns.isFalse() || (Polynomial(end) - Polynomial(buffer.size)).isZero())
    return false;
  const auto boundsLoop = [&](Term atom) {
    return atom.has(open) && (atom.has(trait::iteration) || end.has(trait::iteration));
  };
  const Term certain = forAll(overruns && isFixed({end, buffer.size}),
                              [](Term atom) { return atom.has(trait::opaque); });
  std::optional<Assignment> witness =
      certain.isFalse()
          ? std::nullopt
          : reporter.solver.find(certain && forAll(withoutStatuses(copy.condition), boundsLoop));
  if (!witness && overruns.has(open))
    witness = overrunForInputs(copy, end, buffer.size);
  if (!witness)
    return false;
  reporter
      .report(overruns.has(open) ? Severity::Warning : Severity::Error, copy.site,
              "'{0}' {1} past the end of {2}", copy.function, isSource ? "reads" : "writes",
              reporter.describe(target.object))
      .callChain(copy)
      .note(copy.site, "{0}it goes up to byte {1}", describeInputs(*witness, {end, buffer.size}),
            (*witness)[end])
      .note(buffer.site, "the buffer has {0}", counted((*witness)[buffer.size], "byte"))
      .note(copy.hints.site, "compute both sizes from one count and one 'sizeof'")
      .evidence("bytes", (*witness)[bytes])
      .evidence("buffer_bytes", (*witness)[buffer.size]);
  return true;
}

/// The size is the buffer's number of elements, and no `sizeof` went into it.
bool countsElements(const Trace &trace, const Copy &copy, const Target &target) {
  const Term size = trace.objects[target.object].size;
  const SizeHints &hints = copy.hints;
  if (!copy.isContiguous || hints.elementSize < 2 || !target.offset.equals(0) ||
      !(Polynomial(copy.destinationBytes * hints.elementSize) - Polynomial(size)).isZero())
    return false;
  const bool splitsElement =
      llvm::any_of(Polynomial(copy.destinationBytes).coefficients(),
                   [&](const auto &entry) { return entry.second % hints.elementSize != 0; });
  return !hints.countsBytes || (splitsElement && copy.destinationBytes.is(Op::Constant));
}

void reportPointerSize(Reporter &reporter, const Event &event, const SizeHints &hints) {
  if (hints.measuresPointer && !reporter.hasReported(event.site))
    reporter
        .report(Severity::Warning, event.site,
                "this size has 'sizeof' of the pointer, not of what it points to")
        .note(hints.site, "use the size of an element, times their number");
}

void checkCopy(const Trace &trace, Reporter &reporter, const Copy &copy) {
  reportPointerSize(reporter, copy, copy.hints);
  for (const bool isSource : {false, true})
    for (const Target &target :
         certainTargets(isSource ? copy.source : copy.destination, copy.condition))
      if (reporter.hasReported(copy.site) ||
          (trace.objects[target.object].size.exists() &&
           checkOverrun(trace, reporter, copy, target, isSource)))
        return;
  const SizeHints &hints = copy.hints;
  const Object *sized = nullptr;
  for (const Term pointer : {copy.destination, copy.source})
    for (const Target &target : certainTargets(pointer, copy.condition))
      if (trace.objects[target.object].size.exists() && countsElements(trace, copy, target))
        sized = &trace.objects[target.object];
  const bool isCountElsewhere =
      copy.isContiguous && hints.elementSize > 1 && hints.countsElements && !hints.countsBytes;
  if (reporter.hasReported(copy.site) || (sized == nullptr && !isCountElsewhere))
    return;
  Diagnostic finding =
      reporter.report(Severity::Warning, copy.site,
                      "'{0}' is given a number of elements where bytes are due", copy.function);
  finding.callChain(copy);
  if (sized != nullptr)
    finding.note(sized->site, "the buffer has that many elements, of {0} bytes each",
                 hints.elementSize);
  else
    finding.note(hints.site,
                 "the same number is a length, or is multiplied by a 'sizeof', elsewhere");
  finding.note(hints.site, "multiply this by the size of an element");
}

void checkSizeMismatch(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks) {
    for (const Allocate &made : walk.all<Allocate>())
      reportPointerSize(reporter, made, made.hints);
    for (const Copy &copy : walk.all<Copy>())
      checkCopy(trace, reporter, copy);
  }
}

const RegisterCheck registration({"cuda-size-mismatch", "memory",
                                  "A copy or a fill whose size does not fit its buffer",
                                  checkSizeMismatch});

} // namespace
} // namespace warplint
