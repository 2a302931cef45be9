// Arithmetic that is done in a narrower or a wider type than its author may think.
#include "engine/evaluate/walk/Walker.h"

#include "engine/symbolic/Polynomial.h"

namespace warplint {

void Walker::notePromotion(const ir::Promotion &promotion) {
  if (!promotion.site || !machine.isDevice() || machine.muted > 0)
    return;
  Promotion event;
  event.literal = siteOf(promotion.literal);
  machine.record(event, siteOf(promotion.site));
}

void Walker::noteConversion(const ir::Convert &conversion, Term value) {
  if (machine.muted > 0 || active->librarySite != 0)
    return;
  notePromotion(conversion.promotion);
  if (conversion.widening != ir::Convert::None && value->type.bits == 32 &&
      !value.is(Op::Constant)) {
    const bool isOnPurpose = conversion.widening == ir::Convert::OnPurpose;
    NarrowArithmetic event;
    event.kind = isOnPurpose ? NarrowArithmetic::WidenedOnPurpose : NarrowArithmetic::Widened;
    event.value = value;
    event.exact = Polynomial(value).toTerm();
    machine.record(event, siteOf(conversion.site));
  }
  if (conversion.narrowsResult && machine.trace.largestInput && value.has(trait::tensor) &&
      !(value.isVariable() && value.has(trait::axis))) {
    NarrowArithmetic event;
    event.kind = NarrowArithmetic::Narrowed;
    event.value = cast(value, conversion.type->scalar.value_or(intType));
    event.exact = value;
    machine.record(event, siteOf(conversion.site));
  }
  if (!machine.isDevice() || conversion.alignment == 0)
    return;
  PointerCast event;
  event.alignment = conversion.alignment;
  for (const Target &target : targetsOf(value)) {
    event.object = target.object;
    if (machine.trace.objects[target.object].space != Space::Local)
      machine.record(event, siteOf(conversion.site));
  }
}

void Walker::noteByteCount(Op op, Term result, Term left, Term right) {
  if (machine.isDevice() || result.isReal() || result.isAddress())
    return;
  // A small number is an element's size only if it has the type of a `sizeof`.
  constexpr Wide largestElement = 64;
  const auto countsBytes = [&](Term operand) {
    return !operand.isReal() && !operand.isAddress() &&
           (operand->type == sizeType || operand->range.high > largestElement) &&
           machine.byteCounts.contains(toOffset(operand));
  };
  if (countsBytes(left) || countsBytes(right))
    machine.byteCounts.insert(toOffset(result));
  for (const auto &[size, count] : {std::pair(left, right), std::pair(right, left)})
    if (op == Op::Mul && countsBytes(size) && size->range.high <= largestElement &&
        count->range.high > largestElement)
      machine.elementCounts.insert(toOffset(count));
}

void Walker::noteOverflow(const ir::Binary &operation, Term left, Term right) {
  if (!operation.site || left->type != intType || !left.is(Op::Constant) ||
      !right.is(Op::Constant) || active->librarySite != 0)
    return;
  const Op op = operation.arithmetic.op;
  NarrowArithmetic event;
  event.kind = NarrowArithmetic::Overflows;
  event.value = binary(op, left, right);
  event.exact = binary(op, toOffset(left), toOffset(right));
  if (event.value->value != event.exact->value)
    machine.record(event, siteOf(operation.site));
}

} // namespace warplint
