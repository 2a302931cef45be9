// Instructions that work in registers. Only whole numbers are followed.
#include "engine/evaluate/models/ptx/Interpreter.h"

#include "engine/evaluate/models/Synchronization.h"

#include <llvm/ADT/StringSwitch.h>

namespace warplint::ptx {

using llvm::StringRef;

Term Interpreter::specialRegister(StringRef name) {
  const ThreadSpace &threads = machine.walk().threads;
  readsClock = readsClock || name.starts_with("clock") || name.starts_with("globaltimer");
  const auto [family, axisName] = name.split('.');
  if (const size_t axis = StringRef("xyz").find(axisName); axisName.size() == 1 && axis < 3) {
    const Term cluster = threads.clusterDim[axis];
    return llvm::StringSwitch<Term>(family)
        .Case("tid", threads.threadIdx[axis])
        .Case("ntid", threads.blockDim[axis])
        .Case("ctaid", threads.blockIdx[axis])
        .Case("nctaid", threads.gridDim[axis])
        .Case("clusterid", threads.blockIdx[axis] / cluster)
        .Case("nclusterid", threads.gridDim[axis] / cluster)
        .Case("cluster_ctaid", threads.blockIdx[axis] % cluster)
        .Case("cluster_nctaid", cluster)
        .Default({});
  }
  if (name.consume_front("lanemask_")) {
    const Term own = binary(Op::Shl, terms.constant(1, unsignedType), threads.lane());
    return llvm::StringSwitch<Term>(name)
        .Case("eq", own)
        .Case("lt", own - 1)
        .Case("le", (own * 2) - 1)
        .Case("ge", own.like(0) - own)
        .Case("gt", own.like(0) - (own * 2))
        .Default({});
  }
  if (name == "cluster_ctarank" || name == "cluster_nctarank")
    return name == "cluster_ctarank" ? order.rankInCluster() : volumeOf(threads.clusterDim);
  if (name == "laneid")
    return threads.lane();
  return name == "WARP_SZ" ? terms.constant(warpSize) : Term();
}

Term Interpreter::comparison(ScalarType type) {
  const Term left = cast(valueAt(1), type);
  const Term right = cast(valueAt(2), type);
  if (has("eq") || has("ne"))
    return has("eq") ? equal(left, right) : !equal(left, right);
  if (has("lt") || has("lo") || has("ge") || has("hs"))
    return has("lt") || has("lo") ? less(left, right) : !less(left, right);
  return has("gt") || has("hi") ? less(right, left) : !less(right, left);
}

Term Interpreter::arithmetic(StringRef name, ScalarType type) {
  const auto at = [&](size_t index) { return cast(valueAt(index), type); };
  if (name == "not")
    return type == boolType ? !at(1) : binary(Op::BitXor, at(1), at(1).like(-1));
  if (operandCount() < 3 || has("sat") || has("relu") || (has("hi") && name != "setp"))
    return {};
  if (name == "setp")
    return operandCount() == 3 ? comparison(type) : Term();
  if (name == "selp")
    return operandCount() == 4 ? select(toBool(valueAt(3)), at(1), at(2)) : Term();
  const std::optional<Op> op = llvm::StringSwitch<std::optional<Op>>(name)
                                   .Case("add", Op::Add)
                                   .Case("sub", Op::Sub)
                                   .Cases({"mul", "mad"}, Op::Mul)
                                   .Case("div", Op::Div)
                                   .Case("rem", Op::Rem)
                                   .Case("shl", Op::Shl)
                                   .Case("shr", Op::Shr)
                                   .Case("and", Op::BitAnd)
                                   .Case("or", Op::BitOr)
                                   .Case("xor", Op::BitXor)
                                   .Case("min", Op::Min)
                                   .Case("max", Op::Max)
                                   .Default(std::nullopt);
  // PTX clamps a shift, where C++ gives it no value.
  if (!op || (name.starts_with("sh") && !Range{0, type.bits - 1}.contains(valueAt(2)->range)))
    return {};
  if (type == boolType)
    return toBool(binary(*op, cast(at(1), intType), cast(at(2), intType)));
  // Signed numbers wrap around too.
  ScalarType used = type;
  if (op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Shl)
    used = {ScalarType::Unsigned, static_cast<uint8_t>(has("wide") ? type.bits * 2 : type.bits)};
  if (used.bits > offsetType.bits)
    return {};
  const Term result = binary(*op, cast(at(1), used), cast(at(2), used));
  return name == "mad" && operandCount() == 4 ? result + cast(valueAt(3), used) : result;
}

void Interpreter::compute() {
  if (operandCount() < 2) {
    if (operandCount() == 1 && !has("nanosleep"))
      set(operation->operands[0], {});
    return;
  }
  const StringRef name = StringRef(operation->opcode).split('.').first;
  const std::optional<ScalarType> type = typeNamed();
  const auto isWhole = [](std::optional<ScalarType> one) {
    return one && one->kind != ScalarType::Real && one->bits <= offsetType.bits;
  };
  bool areKnown = isWhole(type);
  for (size_t index = 1; index < operandCount(); ++index)
    areKnown = valueAt(index).exists() && !valueAt(index).isReal() && areKnown;
  Term result;
  if (areKnown && (name == "cvta" || (name == "mov" && valueAt(1).has(trait::address))))
    result = valueAt(1);
  else if (areKnown && name == "mov")
    result = cast(valueAt(1), *type);
  else if (areKnown && name == "cvt" && isWhole(typeNamed(1)) && !has("sat"))
    result = cast(cast(valueAt(1), *type), *typeNamed(1));
  else if (areKnown && name == "mapa" && operandCount() == 3)
    result = order.inBlock(asAddress(valueAt(1)), valueAt(2));
  else if (areKnown)
    result = arithmetic(name, *type);
  // Where an address goes on in a way that is not followed, anything may be done with it.
  for (size_t index = 1; index < operandCount() && !result.exists(); ++index)
    if (const Term value = valueAt(index); value.exists() && value.has(trait::address))
      machine.escape(value, site);
  set(operation->operands[0], result);
}

bool Interpreter::exchange() {
  const Instruction kind = operation->instruction;
  if (operandCount() == 0 || (kind == Instruction::Shuffle && operandCount() != 5))
    return false;
  const Operand &target = operation->operands[0];
  if (kind == Instruction::WarpWide) {
    machine.synchronize(Barrier::Group, site, warpSize);
    set(target, {});
    return true;
  }
  WarpOp event;
  event.function = operation->opcode;
  event.mask = cast(numberAt(operandCount() - 1), unsignedType);
  event.width = terms.constant(warpSize, intType);
  if (kind == Instruction::Shuffle) {
    constexpr std::array modes{"idx", "up", "down", "bfly"};
    const auto *mode = llvm::find_if(modes, [&](StringRef one) { return has(one); });
    // Its second byte masks the lanes that choose a segment.
    const std::optional<Wide> control = numberAt(3).constant();
    if (mode == modes.end() || !control)
      return false;
    event.kind = static_cast<WarpOp::Kind>(WarpOp::Shuffle + (mode - modes.begin()));
    event.value = valueAt(1);
    event.operand = numberAt(2);
    event.width = event.width - ((*control >> 8) % warpSize);
  }
  Term result = exchangeInWarp(machine, event, kind == Instruction::WarpBarrier, site);
  if (kind == Instruction::WarpBarrier)
    return true;
  if (!result.exists() && event.value.exists())
    result = terms.derived(event.value->type, event.value, exchangeTraits);
  else if (!result.exists())
    result = terms.symbol(typeNamed().value_or(unsignedType), trait::unknown | exchangeTraits);
  set(target, result);
  if (target.kind != Operand::Pair)
    return true;
  if (kind == Instruction::Shuffle)
    set(target.parts[0], result);
  // Which lane is elected is not promised, so no correct program can tell it from the first.
  if (kind == Instruction::Elect && event.mask.equals(UINT32_MAX))
    set(target.parts[1], equal(machine.walk().threads.lane(), 0));
  return true;
}

} // namespace warplint::ptx
