#include "engine/evaluate/models/Ptx.h"

#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace warplint {
namespace {

using llvm::StringRef;

/// An operand of an instruction: `%1`, `[%1]` or a number. No term for anything else.
Term operandOf(Machine &machine, const InlinePtx &ptx, StringRef text) {
  text = text.trim(" \t\n[];");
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

/// True if the code is one `cp.async` instruction, and has been carried out.
bool runAsyncInstruction(Machine &machine, const InlinePtx &ptx) {
  const StringRef code = ptx.code.trim(" \t\n;{}");
  const StringRef instruction = code.take_until(llvm::isSpace);
  if (code.contains(';') || !instruction.starts_with("cp.async."))
    return false;
  llvm::SmallVector<StringRef> words;
  code.drop_front(instruction.size()).split(words, ',');
  llvm::SmallVector<Term, 4> operands;
  for (const StringRef word : words)
    operands.push_back(operandOf(machine, ptx, word));
  const bool waitsForAll = instruction == "cp.async.wait_all";
  if (waitsForAll || instruction == "cp.async.commit_group")
    machine.record(AsyncStep(), ptx.site);
  if (waitsForAll || instruction == "cp.async.wait_group") {
    AsyncStep wait;
    wait.batchesLeft = operands[0].exists() ? operands[0] : machine.terms.constant(0);
    machine.record(wait, ptx.site);
    machine.forgetSharedData();
  }
  if (instruction.ends_with("_group") || waitsForAll)
    return !instruction.contains("bulk");
  if (instruction.contains("bulk") || operands.size() < 3 || !operands[2].exists() ||
      !asAddress(operands[0]).exists() || !asAddress(operands[1]).exists())
    return false;
  copyAsync(machine, {asAddress(operands[0]), ptx.site}, {asAddress(operands[1]), ptx.site},
            operands.size() == 3, toOffset(operands[2]));
  return true;
}

/// True if the code is one `ldmatrix` or `stmatrix`, and has been carried out. For each 8 x 8
/// matrix, eight lanes name a row; the addresses of the other lanes are not used.
bool runMatrixInstruction(Machine &machine, const InlinePtx &ptx) {
  constexpr int64_t rowsPerMatrix = 8;
  constexpr int64_t rowBytes = 16;
  const StringRef code = ptx.code.trim(" \t\n;");
  const StringRef instruction = code.take_until(llvm::isSpace);
  const bool stores = instruction.starts_with("stmatrix.");
  int64_t matrices = 0;
  if ((!stores && !instruction.starts_with("ldmatrix.")) || code.contains(';') ||
      !instruction.contains(".m8n8") ||
      instruction.split(".x").second.take_front().getAsInteger(10, matrices))
    return false;
  const Term row = asAddress(operandOf(machine, ptx, code.split('[').second.split(']').first));
  if (!row.exists())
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

/// A load, store or atomic with which blocks hand data to each other.
bool isOrderingAccess(StringRef code) {
  const StringRef instruction = code.take_until(llvm::isSpace);
  return !instruction.contains("bar") &&
         (instruction.contains(".acq") || instruction.contains(".release") ||
          instruction.contains(".volatile"));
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
  const StringRef code = ptx.code.trim(" \t\n;");
  if (code.starts_with("exit") || code.starts_with("trap"))
    return machine.exitThreads(machine.terms.boolean(true), code.starts_with("trap"), ptx.site);
  if (runAsyncInstruction(machine, ptx) || runMatrixInstruction(machine, ptx))
    return;
  for (const Term input : ptx.inputs) {
    if (input.has(trait::address) && !code.starts_with("ld"))
      machine.escape(input, ptx.site);
    if (input.isAddress())
      machine.forget(input, {}, trait::data);
  }
  if (code == "bar.sync 0" || code == "barrier.sync 0")
    machine.synchronize(Barrier::Block, ptx.site);
  else if (code.starts_with("membar") || code.starts_with("fence") || isOrderingAccess(code))
    machine.synchronize(Barrier::Fence, ptx.site);
  else if (code.contains("bar.") || code.contains("barrier") || ptx.clobbersMemory)
    machine.synchronize(Barrier::Unknown, ptx.site);
  else if (code.contains(".sync"))
    machine.synchronize(Barrier::Group, ptx.site, warpSize);
}

} // namespace warplint
