// The libraries' asynchronous copies.
#include "engine/evaluate/models/order/Operations.h"

#include "engine/evaluate/models/Synchronization.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {
namespace {

using model::Transfer;

bool isPointer(const Argument &argument) { return argument.type->scalar == pointerType; }
bool isBarrier(const Argument &argument) { return argument.type->className == "barrier"; }

/// A number, or the one in a `cuda::aligned_size_t`.
Term countOf(Machine &machine, const Argument &count) {
  return toOffset(count.type->scalar ? scalarOf(machine, count)
                                     : machine.peek(count.value, sizeType));
}

/// `memcpy_async([group,] to, [count,] from, size [, barrier or pipeline])`. How a group divides
/// the bytes is not promised, so no correct program can tell that its first thread copies them all.
Term copyAsync(Machine &machine, const Call &call) {
  llvm::ArrayRef<Argument> rest = call.arguments;
  Term copies = machine.terms.boolean(true);
  if (!rest.empty() && !isPointer(rest[0])) {
    const Term rank = rankInGroup(machine, rest.consume_front());
    if (!rank.exists())
      return {};
    copies = equal(rank, 0);
  }
  const bool countsElements = rest.size() > 3 && !isPointer(rest[1]);
  const size_t source = countsElements ? 2 : 1;
  if (rest.size() < 3 || !isPointer(rest[0]) || !isPointer(rest[source]) ||
      (countsElements && rest[0].pointee == nullptr))
    return {};
  Term size = countOf(machine, rest[source + 1]);
  if (countsElements)
    size = binary(Op::Min, size, countOf(machine, rest[1])) * rest[0].pointee->size;
  OrderModel order(machine, call.site);
  {
    const llvm::SaveAndRestore path(machine.state.path);
    machine.assume(copies);
    order.copy(OrderModel::ThreadCopy{{scalarOf(machine, rest[0]), rest[0].site},
                                      {scalarOf(machine, rest[source]), rest[source].site},
                                      size,
                                      false});
    if (isBarrier(rest.back()))
      order.deliverCopies(rest.back().value);
  }
  if (call.library == Library::Groups)
    order.commit(Engine::Copy);
  return unknownResult(machine, call);
}

/// `(to, from, size [, barrier [, receivers]])`.
Term copyBulk(Machine &machine, const Call &call) {
  const auto operands = operandsOf(call);
  if (operands.size() < 3)
    return {};
  OrderModel::BulkCopy copy{operands[0].value, operands[1].value, countOf(machine, operands[2])};
  copy.reduces = call.name.starts_with("cp_reduce");
  if (operands.size() > 3)
    copy.barrier = operands[3].value;
  if (operands.size() > 4)
    copy.receivers = scalarOf(machine, operands[4]);
  OrderModel(machine, call.site).copy(copy);
  return unknownResult(machine, call);
}

/// `(to, map, coordinates..., barrier [, receivers])`, or `(map, coordinates..., from)`.
Term copyTensor(Machine &machine, const Call &call) {
  const auto operands = operandsOf(call);
  if (operands.size() < 3)
    return {};
  const bool loads = isPointer(operands[1]);
  OrderModel::BulkCopy copy;
  if (loads) {
    const bool hasReceivers = !isPointer(operands.back()) && !isBarrier(operands.back());
    copy.destination = operands[0].value;
    copy.barrier = operands[operands.size() - (hasReceivers ? 2 : 1)].value;
    copy.receivers = hasReceivers ? scalarOf(machine, operands.back()) : Term();
  } else {
    copy.source = operands.back().value;
  }
  OrderModel(machine, call.site).copyTensor(copy, operands[loads ? 1 : 0].value);
  return unknownResult(machine, call);
}

} // namespace

Term callTransfer(Machine &machine, const Call &call) {
  const auto *kind = call.as<Transfer>();
  if (kind == nullptr)
    return {};
  const llvm::ArrayRef<Argument> arguments = call.arguments;
  OrderModel order(machine, call.site);
  switch (*kind) {
  case Transfer::Async:
    return copyAsync(machine, call);
  case Transfer::AsyncWithBytes:
  case Transfer::Bulk:
    return copyBulk(machine, call);
  case Transfer::Tensor:
    return copyTensor(machine, call);
  case Transfer::Primitive: {
    const bool readsAll = arguments.size() == 3 || arguments[3].value.equals(0);
    const Term size = toOffset(arguments[2].value);
    order.copy(OrderModel::ThreadCopy{{arguments[0].value, arguments[0].site},
                                      {readsAll ? arguments[1].value : Term(), arguments[1].site},
                                      size,
                                      true,
                                      size.equals(widestCopy)});
    break;
  }
  case Transfer::Commit:
  case Transfer::BulkCommit:
    order.commit(*kind == Transfer::Commit ? Engine::Copy : Engine::Bulk);
    break;
  case Transfer::Wait:
    order.wait(Engine::Copy, arguments.empty() ? Term() : arguments[0].value);
    break;
  case Transfer::BulkWait:
    order.wait(Engine::Bulk, machine.terms.constant(call.callee->number));
    break;
  case Transfer::GroupWait:
    order.wait(Engine::Copy, machine.terms.constant(call.callee->number));
    syncGroup(machine, arguments[0], call.site);
    break;
  }
  return unknownResult(machine, call);
}

} // namespace warplint
