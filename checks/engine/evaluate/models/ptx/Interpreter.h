// Runs one `asm` statement. Each group of members is defined in the file that it names.
#pragma once

#include "engine/evaluate/models/order/Operations.h"
#include "engine/evaluate/models/ptx/InlinePtx.h"
#include "engine/evaluate/models/ptx/Syntax.h"

namespace warplint::ptx {

class Interpreter {
public:
  Interpreter(Machine &machine, InlinePtx &statement, llvm::ArrayRef<Operation> code)
      : machine(machine), terms(machine.terms), statement(statement), site(statement.site),
        code(code), order(machine, site), guard(terms.boolean(true)) {}

  void run();

private:
  // Interpreter.cpp: control, registers and operands. No term stands for a value that is not known.
  void perform();
  bool performExactly();
  void passOver();
  Term valueOf(const Operand &operand);
  /// Of the current operation's operand.
  Term valueAt(size_t index);
  /// The same, with a new opaque value for one that is not known.
  Term numberAt(size_t index);
  /// Counts of bytes and arrivals have 32 bits.
  Term countAt(size_t index) { return toOffset(cast(numberAt(index), unsignedType)); }
  Term addressAt(size_t index);
  static Term asAddress(Term value);
  void set(const Operand &target, Term value);
  /// The type that the last parts of the opcode name; `fromEnd` counts such parts.
  std::optional<ScalarType> typeNamed(size_t fromEnd = 0) const;
  bool has(llvm::StringRef part) const { return operation->has(part); }
  size_t operandCount() const { return operation->operands.size(); }

  // Compute.cpp
  void compute();
  Term arithmetic(llvm::StringRef name, ScalarType type);
  Term comparison(ScalarType type);
  Term specialRegister(llvm::StringRef name);
  bool exchange();

  // Each of the rest gives false if it has no exact model for the operation, and did nothing.

  // Accesses.cpp
  bool accessMemory();
  bool moveMatrices();
  bool copyAsync();
  bool copyBulk();
  bool storeAsync();
  bool multiplyAsync();

  // Ordering.cpp
  bool synchronize();
  Fence::Scope scopeNamed() const;
  void fence();
  bool namedBarrier();
  bool memoryBarrier();
  bool isRepeatedUntilItPasses() const;

  Machine &machine;
  TermPool &terms;
  InlinePtx &statement;
  SiteId site;
  llvm::ArrayRef<Operation> code;
  OrderModel order;
  std::map<std::pair<int64_t, std::string>, Term> registers;
  const Operation *operation = nullptr;
  /// Where, within the statement, the operation runs.
  Term guard;
  bool readsClock = false;
};

} // namespace warplint::ptx
