// What the instructions of PTX do to memory and to the order of accesses.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace warplint {

enum class Instruction : uint8_t {
  Unlisted,
  Compute, ///< In registers.
  Branch,
  Load,
  Update, ///< Of memory: a store, an atomic or a bulk copy.
  Exit,
  Trap,
  CopyAsync,
  CommitCopies,
  WaitForCopies,
  WaitForAllCopies,
  LoadMatrix,
  StoreMatrix,
  Fence,
  WarpWide,
  NamedBarrier,
  OtherBarrier,
};

struct InstructionRow {
  /// The first parts of an opcode. `{a,b}` lists variants.
  std::string_view names;
  Instruction instruction;
};

const std::vector<InstructionRow> &instructionRows();
/// By the row that matches the most parts of an opcode such as `cp.async.ca.shared.global`.
Instruction findInstruction(std::string_view opcode);

} // namespace warplint
