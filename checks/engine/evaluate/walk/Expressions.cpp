// Sends each form of expression to the code that evaluates it.
#include "engine/evaluate/walk/Walker.h"

#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Reals.h"

#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

namespace warplint {

Term Walker::valueOf(const ir::Constant *constant) {
  if (constant == nullptr)
    return {};
  Term &value = constants[constant];
  if (value.exists())
    return value;
  if (constant->scalar.kind == ScalarType::Real) {
    // Constants such as 256.0 and 0.5 take part in sizes; the others are data.
    const double quarters = constant->real * 4;
    const bool isSize = std::abs(quarters) < 1e12 && std::trunc(quarters) == quarters;
    return value = isSize ? realConstant(terms, constant->real, constant->scalar)
                          : terms.real(constant->scalar);
  }
  value = terms.constant(constant->integer, constant->scalar);
  if (constant->mentionsSizeof && !value.equals(1))
    machine.byteCounts.insert(toOffset(value));
  return value;
}

Term Walker::slotFor(const ir::Expression &expression, Term slot) {
  return slot.exists() ? slot : newTemporary(*expression.type, expression.end);
}

Term Walker::unknownOf(const ir::Expression &expression, Term slot) {
  const ir::Type &type = *expression.type;
  if (expression.isPlace)
    return machine.unknown(pointerType);
  if (type.scalar || type.size == 0)
    return machine.unknown(type.scalar.value_or(intType));
  if (slot.exists())
    machine.forget(slot, terms.constant(type.size));
  return slotFor(expression, slot);
}

Place Walker::locate(const ir::Place &place) {
  const Term address = evaluate(*place.address);
  // Most reads are of a plain local variable, which no event will mention.
  const bool isSilent = !place.site || (place.isPlainVariable && address.is(Op::Pointer) &&
                                        !machine.memory.region(address.object()).isWatched);
  Place located{address, isSilent ? 0 : siteOf(place.site), place.isVolatile};
  located.isPacked = place.isPacked;
  return located;
}

Term Walker::condition(const ir::Expression &expression) {
  const Term value = evaluate(expression);
  machine.use(value);
  return machine.withSettledStatuses(toBool(value));
}

void Walker::discard(const ir::Discarded &expression) {
  const size_t depth = cleanups.size();
  const Term value = evaluate(*expression.value);
  if (expression.site && value.has(trait::status))
    machine.drop(value, siteOf(expression.site));
  leaveFullExpression(depth);
}

void Walker::initialize(Term address, const ir::Type &type, const ir::Expression &value) {
  const Term result = evaluate(value, type.scalar ? Term() : address);
  if (type.isReference)
    machine.poke(address, result);
  else if (type.scalar)
    machine.poke(address, type.scalar == pointerType ? machine.memory.asPointer(result)
                                                     : cast(result, *type.scalar));
  else if (result != address && result.isAddress())
    machine.copy({address}, {result}, layout.of(type));
}

Term Walker::compute(const ir::Zero &zero, Term slot) {
  if (zero.type->scalar)
    return cast(terms.constant(0), *zero.type->scalar);
  slot = slotFor(zero, slot);
  if (!zero.isEmptyClass)
    machine.fill(slot, terms.constant(zero.type->size), terms.constant(0));
  return slot;
}

Term Walker::compute(const ir::Unknown &unknown, Term slot) {
  for (const ir::Expression *operand : unknown.operands) {
    const Term value = evaluate(*operand);
    if (unknown.usesOperands)
      machine.use(value);
    if (unknown.escape)
      machine.escape(value, siteOf(unknown.escape));
  }
  return unknownOf(unknown, slot);
}

Term Walker::compute(const ir::Literal &literal) {
  decltype(literals)::key_type key{&literal, {}};
  if (const ir::Type *type = literal.described)
    key = {type->identity.empty() ? type : nullptr, type->identity.view()};
  Term &address = literals[key];
  if (!address.exists()) {
    address = machine.newVariable({}, TypeInfo(), 0, Lifetime::Static);
    machine.memory.region(address.object()).isReadOnly = !literal.described;
  }
  return address;
}

Term Walker::compute(const ir::Copy &copy, Term slot) {
  const Place target = copy.target.address ? locate(copy.target) : Place{slotFor(copy, slot)};
  machine.copy(target, locate(copy.source), layout.of(*copy.copied));
  return target.address;
}

Term Walker::compute(const ir::FullExpression &whole, Term slot) {
  const size_t depth = cleanups.size();
  const Term value = evaluate(*whole.operand, slot);
  if (slot.exists() || whole.type->scalar || whole.isPlace)
    leaveFullExpression(depth);
  return value;
}

namespace {

Term valueOfDrop(Walker &walker, const ir::Drop &drop) {
  const Term value = walker.evaluate(*drop.operand);
  walker.machine.use(drop.stored ? walker.machine.peek(value, *drop.stored) : value);
  return walker.terms.constant(0);
}

Term valueOfSequence(Walker &walker, const ir::Sequence &sequence, Term slot) {
  if (sequence.isComma)
    walker.discard(sequence.first);
  else
    walker.evaluate(*sequence.first.value);
  return walker.evaluate(*sequence.second, slot);
}

Term fillList(Walker &walker, const ir::InitializerList &list, Term slot) {
  walker.machine.poke(slot, walker.evaluate(*list.array));
  walker.machine.poke(advance(slot, pointerType.bytes()),
                      walker.terms.constant(list.length, sizeType));
  return slot;
}

} // namespace

Term Walker::evaluate(const ir::Expression &expression, Term slot) {
  using ir::Form;
  step(expression.steps);
  switch (expression.form) {
  case Form::Constant:
    return valueOf(&expression.as<ir::Constant>());
  case Form::VariableAddress:
    return addressOf(*expression.as<ir::VariableAddress>().variable);
  case Form::FunctionAddress:
    return functionPointer(*expression.as<ir::FunctionAddress>().function);
  case Form::This:
    return selfAddress();
  case Form::Bound: {
    const Term bound = active->commonOperands.lookup(expression.as<ir::Bound>().choice);
    return bound.exists() ? bound : unknownOf(expression, slot);
  }
  case Form::Load:
    return machine.load(locate(expression.as<ir::Load>().place),
                        expression.type->scalar.value_or(intType));
  case Form::Drop:
    return valueOfDrop(*this, expression.as<ir::Drop>());
  case Form::Sequence:
    return valueOfSequence(*this, expression.as<ir::Sequence>(), slot);
  case Form::InitializerList:
    return fillList(*this, expression.as<ir::InitializerList>(), slotFor(expression, slot));
  case Form::DefaultMember: {
    const llvm::SaveAndRestore self(active->self, listTarget.exists() ? listTarget : active->self);
    return evaluate(*expression.as<ir::DefaultMember>().operand, slot);
  }
  case Form::BlockValue:
    return executeBlock(*expression.as<ir::BlockValue>().block, true, slot);
  case Form::Construct:
    return compute(expression.as<ir::Construct>(), slotFor(expression, slot));
  case Form::Aggregate:
    return compute(expression.as<ir::Aggregate>(), slotFor(expression, slot));
  case Form::Zero:
    return compute(expression.as<ir::Zero>(), slot);
  case Form::Unknown:
    return compute(expression.as<ir::Unknown>(), slot);
  case Form::Broken:
    return compute(expression.as<ir::Broken>(), slot);
  case Form::Copy:
    return compute(expression.as<ir::Copy>(), slot);
  case Form::Conditional:
    return compute(expression.as<ir::Conditional>(), slot);
  case Form::Call:
    return compute(expression.as<ir::Call>(), slot);
  case Form::FullExpression:
    return compute(expression.as<ir::FullExpression>(), slot);
  case Form::Literal:
    return compute(expression.as<ir::Literal>());
  case Form::Member:
    return compute(expression.as<ir::Member>());
  case Form::Subscript:
    return compute(expression.as<ir::Subscript>());
  case Form::Convert:
    return compute(expression.as<ir::Convert>());
  case Form::ToBase:
    return compute(expression.as<ir::ToBase>());
  case Form::ToDerived:
    return compute(expression.as<ir::ToDerived>());
  case Form::Unary:
    return compute(expression.as<ir::Unary>());
  case Form::Step:
    return compute(expression.as<ir::Step>());
  case Form::Assign:
    return compute(expression.as<ir::Assign>());
  case Form::Logical:
    return compute(expression.as<ir::Logical>());
  case Form::Binary:
    return compute(expression.as<ir::Binary>());
  case Form::Launch:
    return compute(expression.as<ir::Launch>());
  case Form::Temporary:
    return compute(expression.as<ir::Temporary>());
  case Form::New:
    return compute(expression.as<ir::New>());
  case Form::Delete:
    return compute(expression.as<ir::Delete>());
  case Form::Throw:
    return compute(expression.as<ir::Throw>());
  }
  llvm_unreachable("every form is handled");
}

} // namespace warplint
