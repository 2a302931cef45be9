// Instructions that read or write memory.
#include "engine/evaluate/models/ptx/Interpreter.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint::ptx {
namespace {

llvm::ArrayRef<Operand> elementsOf(const Operand &operand) {
  return operand.kind == Operand::Vector ? llvm::ArrayRef(operand.parts) : operand;
}

} // namespace

bool Interpreter::accessMemory() {
  const Instruction kind = operation->instruction;
  const bool hasResult = kind == Instruction::Load || kind == Instruction::Atomic;
  const std::optional<ScalarType> type = typeNamed();
  Place place{addressAt(hasResult ? 1 : 0), site};
  if (!type || !place.address.exists() || operandCount() < 2)
    return false;
  const bool acquires = has("acquire") || has("acq_rel");
  const bool releases = has("release") || has("acq_rel");
  const bool isAtomic = kind == Instruction::Atomic || kind == Instruction::Reduction;
  place.isVolatile = !isAtomic && (acquires || releases || has("relaxed") || has("volatile"));
  place.isBlockWide = has("cta");
  place.isSystemWide = has("sys");
  place.isExchange = has("exch");
  const llvm::ArrayRef<Operand> elements = elementsOf(operation->operands[hasResult ? 0 : 1]);
  const int64_t size = type->bytes() * std::ssize(elements);
  if (releases)
    order.fence(scopeNamed(), false, true);
  if (kind == Instruction::Load) {
    llvm::SmallVector<Term, 4> values;
    for (const auto &[index, element] : llvm::enumerate(elements)) {
      const Term at = advance(place.address, static_cast<int64_t>(index) * type->bytes());
      values.push_back(type->bits <= offsetType.bits ? machine.peek(at, *type) : Term());
      set(element, values.back());
    }
    machine.recordInstruction(place, Access::Read, size, values.front());
  } else {
    const Term stored =
        valueOf(elementsOf(operation->operands[hasResult ? operandCount() - 1 : 1])[0]);
    machine.recordInstruction(place, isAtomic ? Access::Atomic : Access::Write, size, stored);
    if (stored.exists() && stored.has(trait::address))
      machine.escape(stored, site);
    machine.forget(place.address, terms.constant(size), trait::data);
    if (hasResult)
      set(operation->operands[0], type->bits <= offsetType.bits
                                      ? machine.unknown(*type, trait::data | trait::ticket)
                                      : Term());
  }
  if (acquires)
    order.fence(scopeNamed(), true, false);
  return true;
}

/// For each 8 x 8 matrix, eight lanes name a row; the addresses of the other lanes are not used.
bool Interpreter::moveMatrices() {
  constexpr int64_t rowsPerMatrix = 8;
  constexpr int64_t rowBytes = 16;
  const bool stores = operation->instruction == Instruction::StoreMatrix;
  int64_t matrices = 0;
  for (const int64_t count : {1, 2, 4})
    if (has("x" + std::to_string(count)))
      matrices = count;
  const Term row = addressAt(stores ? 0 : 1);
  if (matrices == 0 || !has("m8n8") || !row.exists())
    return false;
  machine.synchronize(Barrier::Group, site, warpSize);
  {
    const llvm::SaveAndRestore wholeWarp(machine.state.path);
    machine.assume(less(machine.walk().threads.lane(), matrices * rowsPerMatrix));
    Access access;
    access.kind = stores ? Access::Write : Access::Read;
    access.size = terms.constant(rowBytes);
    access.alignment = rowBytes;
    access.isBulk = access.isOneRequest = true;
    machine.recordAt({row, site}, access);
  }
  if (stores)
    machine.forget(row, {}, trait::data);
  else
    set(operation->operands[0], {});
  machine.synchronize(Barrier::Group, site, warpSize);
  return true;
}

/// `[to], [from], size [, bytes to read] [, cache policy]`
bool Interpreter::copyAsync() {
  const Term destination = addressAt(0);
  if (!destination.exists() || operandCount() < 3)
    return false;
  const Term size = countAt(2);
  const bool readsAll =
      operandCount() == (has("L2::cache_hint") ? 4 : 3) || equal(countAt(3), size).isTrue();
  order.copy(OrderModel::ThreadCopy{
      {destination, site}, {readsAll ? addressAt(1) : Term(), site}, size, true, has("cg")});
  return true;
}

/// `[to], [from], size`, or two operands of which one is `[map, {coordinates}]`. Then the barrier
/// and the receivers, if the opcode has them.
bool Interpreter::copyBulk() {
  const bool isTensor = operation->instruction == Instruction::CopyTensor;
  const bool hasBarrier = has("mbarrier::complete_tx::bytes");
  const size_t barrier = isTensor ? 2 : 3;
  if (operandCount() < barrier || has("cta_group::2") || has("cp_mask") ||
      (isTensor && has("multicast::cluster") && has("im2col")))
    return false;
  OrderModel::BulkCopy copy{addressAt(0), addressAt(1)};
  copy.reduces = has("reduce");
  if (hasBarrier)
    copy.barrier = addressAt(barrier);
  if (has("multicast::cluster"))
    copy.receivers = numberAt(barrier + 1);
  if (!isTensor)
    copy.size = countAt(2);
  const Term map =
      isTensor ? std::exchange(hasBarrier ? copy.source : copy.destination, {}) : Term();
  if (hasBarrier && !copy.destination.exists())
    return false;
  if (isTensor)
    order.copyTensor(copy, map);
  else
    order.copy(copy);
  if (!isTensor && (!copy.destination.exists() || !copy.source.exists()))
    noteUnmodelled(machine, operation->opcode, site);
  return true;
}

/// `[to], value, [barrier]`
bool Interpreter::storeAsync() {
  const std::optional<ScalarType> type = typeNamed();
  if (!type || operandCount() != 3 || !addressAt(0).exists())
    return false;
  const int64_t size = type->bytes() * std::ssize(elementsOf(operation->operands[1]));
  order.copy(OrderModel::BulkCopy{.destination = addressAt(0),
                                  .size = terms.constant(size),
                                  .barrier = addressAt(2),
                                  .reduces = has("red"),
                                  .alignment = size});
  return true;
}

/// The lowest 14 bits of a matrix's descriptor are its address, in units of 16 bytes.
bool Interpreter::multiplyAsync() {
  constexpr Wide addressMask = 0x3fff;
  constexpr Wide addressUnit = 16;
  if (operandCount() < 3)
    return false;
  for (const size_t index : {1, 2}) {
    if (operation->operands[index].kind == Operand::Vector)
      continue;
    const Term descriptor = numberAt(index);
    const std::vector<Term> pointers = variablesOf(descriptor, trait::address);
    if (pointers.size() != 1) {
      noteUnmodelled(machine, "a matrix descriptor that is not followed", site);
      continue;
    }
    const Term bits = toOffset(substituted(descriptor, pointers[0], pointers[0][0]));
    order.readMatrix(terms.pointer(pointers[0].object(),
                                   binary(Op::BitAnd, bits, bits.like(addressMask)) * addressUnit));
  }
  set(operation->operands[0], {});
  return true;
}

} // namespace warplint::ptx
