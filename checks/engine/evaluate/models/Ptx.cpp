#include "engine/evaluate/models/Ptx.h"

#include "cuda/Instructions.h"
#include "engine/evaluate/models/Call.h"
#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace warplint {
namespace {

using llvm::StringRef;

struct Statement {
  StringRef opcode;
  StringRef operands;
  Instruction instruction = Instruction::Unlisted;
  /// It has a predicate, or the code has a branch.
  bool isConditional = false;

  /// `m8n8`, of `ldmatrix.sync.aligned.m8n8.x4`.
  bool has(StringRef part) const { return llvm::is_contained(llvm::split(opcode, '.'), part); }
};

/// Leaves out braces, labels, comments and declarations.
llvm::SmallVector<Statement, 2> statementsOf(StringRef code) {
  llvm::SmallVector<Statement, 2> statements;
  bool hasPredicate = false;
  while (!(code = code.ltrim(" \t\r\n;{}")).empty()) {
    const StringRef word = code.take_until(
        [](char letter) { return llvm::isSpace(letter) || StringRef(";[{").contains(letter); });
    const size_t colon = word.find(':');
    if (word.starts_with("//")) {
      code = code.split('\n').second;
    } else if (colon != StringRef::npos && colon != word.find("::")) {
      code = code.drop_front(colon + 1);
    } else if (word.starts_with("@")) {
      hasPredicate = true;
      code = code.drop_front(word.size());
    } else {
      const auto [text, rest] = code.split(';');
      if (!word.starts_with("."))
        statements.push_back({word, text.drop_front(word.size()), findInstruction(word),
                              std::exchange(hasPredicate, false)});
      code = rest;
    }
  }
  if (llvm::any_of(statements,
                   [](const auto &one) { return one.instruction == Instruction::Branch; }))
    for (Statement &statement : statements)
      statement.isConditional = true;
  return statements;
}

/// An operand of an instruction: `%1`, `[%1]` or a number. No term for anything else.
Term operandOf(Machine &machine, const InlinePtx &ptx, StringRef text) {
  text = text.trim(" \t\n[]}");
  const bool isInput = text.consume_front("%");
  unsigned number = 0;
  if (text.getAsInteger(10, number))
    return {};
  if (!isInput)
    return machine.terms.constant(number);
  const size_t input = number - ptx.outputCount;
  return number >= ptx.outputCount && input < ptx.inputs.size() ? ptx.inputs[input] : Term();
}

/// PTX takes an address in shared memory as a 32-bit number.
Term asAddress(Term value) {
  if (!value.exists() || value.isAddress())
    return value;
  const std::vector<Term> pointers = variablesOf(value, trait::address);
  if (pointers.size() != 1)
    return {};
  const Term distance = (Polynomial(value) - Polynomial(pointers.front())).toTerm();
  return distance.has(trait::address) ? Term() : advance(pointers.front(), distance);
}

bool runAsyncCopy(Machine &machine, const InlinePtx &ptx, const Statement &statement) {
  llvm::SmallVector<Term, 4> operands;
  for (const StringRef word : llvm::split(statement.operands, ','))
    operands.push_back(operandOf(machine, ptx, word));
  if (operands.size() < 3 || !operands[2].exists() || !asAddress(operands[0]).exists() ||
      !asAddress(operands[1]).exists())
    return false;
  copyAsync(machine, {asAddress(operands[0]), ptx.site}, {asAddress(operands[1]), ptx.site},
            operands.size() == 3, toOffset(operands[2]));
  return true;
}

void waitForCopies(Machine &machine, SiteId site, Term batchesLeft) {
  AsyncStep wait;
  wait.batchesLeft = batchesLeft.exists() ? batchesLeft : machine.terms.constant(0);
  machine.record(wait, site);
  machine.forgetSharedData();
}

/// For each 8 x 8 matrix, eight lanes name a row; the addresses of the other lanes are not used.
bool moveMatrices(Machine &machine, const InlinePtx &ptx, const Statement &statement) {
  constexpr int64_t rowsPerMatrix = 8;
  constexpr int64_t rowBytes = 16;
  const bool stores = statement.instruction == Instruction::StoreMatrix;
  int64_t matrices = 0;
  for (const int64_t count : {1, 2, 4})
    if (statement.has("x" + std::to_string(count)))
      matrices = count;
  const Term row =
      asAddress(operandOf(machine, ptx, statement.operands.split('[').second.split(']').first));
  if (matrices == 0 || !statement.has("m8n8") || !row.exists())
    return false;
  machine.synchronize(Barrier::Group, ptx.site, warpSize);
  {
    const llvm::SaveAndRestore wholeWarp(machine.state.path);
    machine.assume(less(machine.walk().threads.lane(), matrices * rowsPerMatrix));
    machine.recordAccess({row, ptx.site}, stores ? Access::Write : Access::Read,
                         machine.terms.constant(rowBytes), true);
  }
  if (stores)
    machine.forget(row, {}, trait::data);
  machine.synchronize(Barrier::Group, ptx.site, warpSize);
  return true;
}

/// False if the statement has no exact model, and nothing was done.
bool runExactly(Machine &machine, const InlinePtx &ptx, const Statement &statement) {
  if (statement.isConditional)
    return false;
  switch (statement.instruction) {
  case Instruction::Exit:
  case Instruction::Trap:
    machine.exitThreads(machine.terms.boolean(true), statement.instruction == Instruction::Trap,
                        ptx.site);
    return true;
  case Instruction::CopyAsync:
    return runAsyncCopy(machine, ptx, statement);
  case Instruction::CommitCopies:
    machine.record(AsyncStep(), ptx.site);
    return true;
  case Instruction::WaitForAllCopies:
    machine.record(AsyncStep(), ptx.site);
    waitForCopies(machine, ptx.site, {});
    return true;
  case Instruction::WaitForCopies:
    waitForCopies(machine, ptx.site, operandOf(machine, ptx, statement.operands));
    return true;
  case Instruction::LoadMatrix:
  case Instruction::StoreMatrix:
    return moveMatrices(machine, ptx, statement);
  case Instruction::Fence:
    machine.synchronize(Barrier::Fence, ptx.site);
    return true;
  case Instruction::NamedBarrier: {
    // With no count of threads, barrier 0 is `__syncthreads`.
    const Term name = operandOf(machine, ptx, statement.operands);
    if (name.exists() && name.equals(0))
      machine.synchronize(Barrier::Block, ptx.site);
    return name.exists() && name.equals(0);
  }
  default:
    return false;
  }
}

/// How a statement with no exact model may order accesses, if it does.
std::optional<Barrier::Scope> orderOf(const Statement &statement, bool clobbersMemory) {
  if (llvm::is_contained({Instruction::NamedBarrier, Instruction::OtherBarrier,
                          Instruction::WaitForCopies, Instruction::WaitForAllCopies},
                         statement.instruction))
    return Barrier::Unknown;
  // Blocks hand data to each other with such loads, stores and atomics.
  if (statement.instruction == Instruction::Fence ||
      llvm::any_of(std::array{"acquire", "acq_rel", "release", "volatile"},
                   [&](StringRef part) { return statement.has(part); }))
    return Barrier::Fence;
  if (clobbersMemory)
    return Barrier::Unknown;
  return statement.has("sync") ? std::optional(Barrier::Group) : std::nullopt;
}

} // namespace

void copyAsync(Machine &machine, Place destination, const Place &source, bool readsAll, Term size) {
  if (readsAll)
    machine.recordAccess(source, Access::Read, size, true);
  destination.isAsync = true;
  machine.recordAccess(destination, Access::Write, size, true);
  machine.forget(destination.address, size, trait::data);
}

void runPtx(Machine &machine, const InlinePtx &ptx) {
  const auto statements = statementsOf(ptx.code);
  if (statements.empty() && ptx.clobbersMemory)
    machine.synchronize(Barrier::Unknown, ptx.site);
  for (const Statement &statement : statements) {
    if (runExactly(machine, ptx, statement))
      continue;
    const bool onlyLoads =
        llvm::is_contained({Instruction::Load, Instruction::LoadMatrix}, statement.instruction);
    for (const Term input : ptx.inputs) {
      if (input.has(trait::address) && !onlyLoads)
        machine.escape(input, ptx.site);
      if (input.isAddress())
        machine.forget(input, {}, trait::data);
    }
    const bool isInRegisters =
        llvm::is_contained({Instruction::Compute, Instruction::Branch}, statement.instruction);
    // The clobber is there for the statements that are not.
    const bool clobbers = ptx.clobbersMemory && (!isInRegisters || statements.size() == 1);
    if (const std::optional<Barrier::Scope> scope = orderOf(statement, clobbers))
      machine.synchronize(*scope, ptx.site, scope == Barrier::Group ? warpSize : 0);
    if (!isInRegisters && statement.instruction != Instruction::WarpWide)
      noteUnmodelled(machine, statement.opcode, ptx.site);
  }
}

} // namespace warplint
