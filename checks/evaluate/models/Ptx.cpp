#include "evaluate/models/Ptx.h"

#include "symbolic/Polynomial.h"
#include "symbolic/Rewrite.h"
#include <llvm/ADT/StringExtras.h>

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
  return number < ptx.inputs.size() ? ptx.inputs[number] : Term();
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
  if (runAsyncInstruction(machine, ptx))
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
