#include "engine/evaluate/models/ptx/Interpreter.h"

#include "engine/symbolic/Polynomial.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/SaveAndRestore.h>

namespace warplint {
namespace ptx {

void Interpreter::run() {
  std::vector<AnyEvent> &events = machine.walk().events;
  const size_t head = events.size();
  machine.record(Assembly(), site);
  // Where control comes to each operation by a branch, and from the one before.
  std::vector<Term> jumps(code.size() + 1, terms.boolean(false));
  Term flows = terms.boolean(true);
  for (const auto &[index, one] : llvm::enumerate(code)) {
    operation = &one;
    flows = flows || jumps[index];
    const Term predicate = one.guard ? valueOf(*one.guard) : terms.boolean(true);
    guard = flows && (predicate.exists() ? toBool(predicate) : machine.unknown(boolType));
    if (guard.isFalse())
      continue;
    if (one.instruction == Instruction::Branch && one.target > index) {
      jumps[*one.target] = jumps[*one.target] || guard;
      flows = flows && !guard;
    } else if (one.instruction == Instruction::Exit || one.instruction == Instruction::Trap) {
      machine.exitThreads(guard, one.instruction == Instruction::Trap, site);
    } else {
      perform();
    }
  }
  if (statement.clobbersMemory)
    machine.forgetSharedData();
  if (head == events.size())
    return;
  auto &event = std::get<Assembly>(events[head]);
  event.end = static_cast<uint32_t>(events.size());
  event.isVolatile = statement.isVolatile;
  event.clobbersMemory = statement.clobbersMemory;
  event.readsClock = readsClock;
  const auto *first = llvm::find_if(code, [](const Operation &one) {
    return one.instruction != Instruction::Compute && one.instruction != Instruction::Branch;
  });
  event.opcode = first != code.end() ? first->opcode : "";
  if (event.end == head + 1 && !readsClock && !event.clobbersMemory)
    events.pop_back();
}

void Interpreter::perform() {
  const llvm::SaveAndRestore path(machine.state.path);
  machine.assume(guard);
  if (!performExactly())
    passOver();
}

bool Interpreter::performExactly() {
  switch (operation->instruction) {
  case Instruction::Compute:
    compute();
    return true;
  case Instruction::Hint:
    return true;
  case Instruction::Load:
  case Instruction::Store:
  case Instruction::Atomic:
  case Instruction::Reduction:
    return accessMemory();
  case Instruction::LoadMatrix:
  case Instruction::StoreMatrix:
    return moveMatrices();
  case Instruction::CopyAsync:
    return copyAsync();
  case Instruction::CopyBulk:
  case Instruction::CopyTensor:
    return copyBulk();
  case Instruction::StoreAsync:
    return storeAsync();
  case Instruction::MultiplyAsync:
    return multiplyAsync();
  case Instruction::Shuffle:
  case Instruction::Vote:
  case Instruction::Elect:
  case Instruction::WarpWide:
  case Instruction::WarpBarrier:
    return exchange();
  default:
    return synchronize();
  }
}

/// The operation may do whatever its operands allow. A branch that comes here makes a loop, which
/// may change all that the statement has computed.
void Interpreter::passOver() {
  const Instruction kind = operation->instruction;
  const bool onlyLoads = kind == Instruction::Load || kind == Instruction::LoadMatrix;
  for (const InlinePtx::Slot &slot : statement.slots) {
    if (!slot.value.exists() || !slot.value.has(trait::address) || onlyLoads)
      continue;
    machine.escape(slot.value, site);
    if (slot.value.isAddress())
      machine.forget(slot.value, {}, trait::data);
  }
  for (const Operation &one : kind == Instruction::Branch ? code : llvm::ArrayRef(*operation))
    if (!one.operands.empty())
      set(one.operands[0], {});
  const bool mayOrder = kind == Instruction::Branch || kind >= Instruction::NamedBarrier ||
                        has("acquire") || has("release") || has("acq_rel") ||
                        llvm::StringRef(operation->opcode).contains("barrier") ||
                        (kind == Instruction::Unlisted && statement.clobbersMemory);
  if (mayOrder)
    machine.synchronize(Barrier::Unknown, site);
  else if (has("sync"))
    machine.synchronize(Barrier::Group, site, warpSize);
  noteUnmodelled(machine, operation->opcode, site);
}

Term Interpreter::valueOf(const Operand &operand) {
  Term value;
  if (operand.kind == Operand::Integer) {
    value = terms.constant(operand.number);
  } else if (operand.kind == Operand::Numbered) {
    if (operand.number >= 0 && operand.number < std::ssize(statement.slots))
      value = statement.slots[operand.number].value;
  } else if (operand.kind == Operand::Name) {
    const auto found = registers.find({operand.number, operand.name});
    value = found != registers.end() ? found->second : specialRegister(operand.name);
  } else if (operand.kind == Operand::Sum) {
    for (const Operand &part : operand.parts) {
      const Term more = valueOf(part);
      if (!more.exists() || more.isReal())
        return {};
      value =
          value.exists() ? value + cast(more, value.isAddress() ? offsetType : value->type) : more;
    }
  }
  if (!value.exists() || !operand.isNegated)
    return value;
  return value->type == boolType ? !value : terms.constant(0) - toOffset(value);
}

Term Interpreter::valueAt(size_t index) {
  return index < operandCount() ? valueOf(operation->operands[index]) : Term();
}

Term Interpreter::numberAt(size_t index) {
  const Term value = valueAt(index);
  return value.exists() && !value.isReal() ? value : machine.unknown(unsignedType);
}

/// PTX takes an address in shared memory as a 32-bit number.
Term Interpreter::asAddress(Term value) {
  if (!value.exists() || value.isAddress())
    return value;
  const std::vector<Term> pointers = variablesOf(value, trait::address);
  if (pointers.size() != 1)
    return {};
  const Term distance = (Polynomial(value) - Polynomial(pointers.front())).toTerm();
  return distance.has(trait::address) ? Term() : advance(pointers.front(), distance);
}

Term Interpreter::addressAt(size_t index) {
  return index < operandCount() && operation->operands[index].kind == Operand::Address
             ? asAddress(valueOf(operation->operands[index].parts[0]))
             : Term();
}

void Interpreter::set(const Operand &target, Term value) {
  Term *place = nullptr;
  if (target.kind == Operand::Vector || target.kind == Operand::Pair) {
    for (const Operand &part : target.parts)
      set(part, {});
  } else if (target.kind == Operand::Name) {
    place = &registers[{target.number, target.name}];
  } else if (target.kind == Operand::Numbered && target.number >= 0 &&
             target.number < std::ssize(statement.slots)) {
    InlinePtx::Slot &slot = statement.slots[target.number];
    place = &slot.value;
    const bool fits =
        value.exists() && slot.type && value.isReal() == (slot.type->kind == ScalarType::Real);
    value = fits ? cast(value, *slot.type) : Term();
  }
  if (place == nullptr)
    return;
  if (!guard.isTrue() && value.exists() && value->type != pointerType) {
    const bool hasOld = place->exists() && (*place)->type == value->type;
    value = select(guard, value, hasOld ? *place : machine.unknown(value->type));
  } else if (!guard.isTrue() && place->exists()) {
    value = {};
  }
  *place = value;
}

std::optional<ScalarType> Interpreter::typeNamed(size_t fromEnd) const {
  llvm::SmallVector<ScalarType, 2> types;
  for (llvm::StringRef part : llvm::drop_begin(llvm::split(operation->opcode, '.'))) {
    const char letter = part.empty() ? '.' : part.front();
    const bool isPair = part.consume_back("x2");
    unsigned bits = 0;
    const bool hasWidth = !part.ltrim("busf").getAsInteger(10, bits);
    bits *= isPair ? 2 : 1;
    if (part == "pred") {
      types.push_back(boolType);
    } else if (llvm::StringRef("busf").contains(letter) && hasWidth &&
               llvm::is_contained({8U, 16U, 32U, 64U, 128U}, bits)) {
      const bool isReal = letter == 'f' || part.starts_with("bf") || isPair;
      const ScalarType::Kind whole = letter == 's' ? ScalarType::Signed : ScalarType::Unsigned;
      types.push_back({isReal ? ScalarType::Real : whole, static_cast<uint8_t>(bits)});
    }
  }
  return fromEnd < types.size() ? std::optional(types[types.size() - 1 - fromEnd]) : std::nullopt;
}

} // namespace ptx

void runPtx(Machine &machine, InlinePtx &statement) {
  static thread_local llvm::StringMap<std::vector<ptx::Operation>> parsed;
  const auto [entry, isNew] = parsed.try_emplace(statement.code);
  if (isNew)
    entry->second = ptx::parse(statement.code);
  ptx::Interpreter(machine, statement, entry->second).run();
}

} // namespace warplint
