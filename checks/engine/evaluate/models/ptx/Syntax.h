// Reads the text of an `asm` statement as PTX.
#pragma once

#include "cuda/Instructions.h"

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace warplint::ptx {

struct Operand {
  enum Kind : uint8_t {
    Other,    ///< A floating-point number, or an expression that is not followed.
    Integer,  ///< `number`.
    Numbered, ///< `%3`: the operand of the `asm` statement with that `number`.
    Name,     ///< A register or a label. Its `number` is the braces that declare it, or else -1.
    Sum,      ///< Of its `parts`, as the next three are made of theirs.
    Address,  ///< `[a, b]`
    Vector,   ///< `{a, b}`
    Pair,     ///< `a|b`
  };
  Kind kind = Other;
  int64_t number = 0;
  /// Without a leading `%`.
  std::string name;
  /// Written with `!` or `-`.
  bool isNegated = false;
  std::vector<Operand> parts;
};

struct Operation {
  std::optional<Operand> guard;
  std::string opcode;
  Instruction instruction = Instruction::Unlisted;
  std::vector<Operand> operands;
  /// For a branch, the index of the operation after its label, if that is in the same text.
  std::optional<size_t> target;

  /// `m8n8`, of `ldmatrix.sync.aligned.m8n8.x4`.
  bool has(llvm::StringRef part) const;
};

/// Takes any text. What is no PTX becomes an operation that is not listed, or an `Other` operand.
std::vector<Operation> parse(llvm::StringRef code);

} // namespace warplint::ptx
