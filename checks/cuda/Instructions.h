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
  Hint, ///< Changes no value and orders nothing.
  Load,
  Store,
  Atomic,
  Reduction, ///< An atomic with no result.
  Exit,
  Trap,
  CopyAsync,
  CopyBulk,
  CopyTensor,
  StoreAsync,
  Commit,
  WaitForBatches,
  WaitForAllCopies,
  LoadMatrix,
  StoreMatrix,
  MultiplyAsync,
  Fence,
  Shuffle,
  Vote,
  Elect,
  WarpWide,
  WarpBarrier,
  NamedBarrier,
  ClusterBarrier,
  MemoryBarrier,
  ArriveOnCopies,
  GridOrder,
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
