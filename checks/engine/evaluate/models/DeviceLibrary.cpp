// Intrinsics, atomics and other library functions, as device code calls them.
#include "engine/evaluate/models/Call.h"

#include "engine/evaluate/models/Ptx.h"
#include "engine/symbolic/Pointers.h"

#include <llvm/ADT/StringSet.h>

namespace warplint {
namespace {

/// Loads and stores with a cache hint, and atomics.
Term memoryFunction(Machine &machine, const Call &call) {
  static const llvm::StringSet<> loads{"__ldg", "__ldca", "__ldcg", "__ldcs", "__ldlu", "__ldcv"};
  static const llvm::StringSet<> stores{"__stwb", "__stcg", "__stcs", "__stwt"};
  const llvm::StringRef name = call.name;
  if (call.self || call.arguments.empty() || call.arguments[0].pointee == nullptr)
    return {};
  Place place{call.arguments[0].value, call.site};
  place.isSystemWide = name.ends_with("_system");
  place.isBlockWide = name.ends_with("_block");
  place.isExchange = name.contains_insensitive("exch") || name.contains("store");
  place.isVolatile = name == "__ldcv";
  if (loads.contains(name)) {
    if (call.resultType->scalar)
      return machine.load(place, *call.resultType->scalar);
    machine.copy({call.resultSlot}, place, *call.resultType);
    return call.resultSlot;
  }
  const bool isAtomic = name.starts_with("atomic") || name.starts_with("__nv_atomic_");
  if (!isAtomic && !stores.contains(name))
    return {};
  const int64_t size = call.arguments[0].pointee->size;
  const Argument &operand = call.arguments.back();
  machine.recordInstruction(place, isAtomic ? Access::Atomic : Access::Write, size,
                            operand.isAddress ? Term() : operand.value);
  if (!machine.allocations.empty())
    machine.escape(operand.value, call.site);
  machine.forget(place.address, machine.terms.constant(size), trait::data);
  return unknownResult(machine, call, trait::data | trait::ticket);
}

Term heapFunction(Machine &machine, const Call &call) {
  if (call.self || call.arguments.size() != 1)
    return {};
  const Term argument = call.arguments[0].value;
  if (call.name == "malloc")
    return machine.allocateOnHeap(toOffset(argument), call.site, "malloc", "free");
  if (call.name != "free")
    return {};
  for (const Target &target : targetsOf(argument))
    machine.release(target, call.name, call.site);
  return argument;
}

/// cuRAND's generators read their state and write it back. The threads of a block share MTGP's.
void advanceGenerator(Machine &machine, const Call &call) {
  for (const Argument &argument : call.arguments) {
    const llvm::StringRef type =
        argument.pointee != nullptr ? llvm::StringRef(argument.pointee->className) : "";
    if (!type.starts_with("curandState") || type.contains("Mtgp"))
      continue;
    const Term size = machine.terms.constant(argument.pointee->size);
    if (call.name != "curand_init")
      machine.recordAccess({argument.value, call.site}, Access::Read, size, true);
    machine.recordAccess({argument.value, call.site}, Access::Write, size, true);
  }
}

/// A warp loads or stores a tile of a matrix as one. Here each lane is given one of its lines.
void moveFragment(Machine &machine, const Call &call) {
  const bool isLoad = call.name == "load_matrix_sync";
  const TypeInfo &fragment = *call.arguments[isLoad ? 0 : 1].type;
  const Argument &memory = call.arguments[isLoad ? 1 : 0];
  if (fragment.numbers.size() != 3 || memory.pointee == nullptr)
    return;
  const auto is = [&](llvm::StringRef kind) {
    return llvm::is_contained(fragment.classArguments, kind);
  };
  int64_t lines = fragment.numbers[is("matrix_b") ? 2 : 0];
  int64_t length = fragment.numbers[is("matrix_a") ? 2 : 1];
  if (is("col_major") || (call.arguments.size() > 3 && !call.arguments[3].value.equals(0)))
    std::swap(lines, length);
  // Elements of less than a byte are packed.
  if (lines < 1 || lines > warpSize || llvm::any_of(std::array{"u4", "s4", "b1"}, is))
    return;
  const ThreadSpace &threads = machine.walk().threads;
  const Term line = toOffset(rankOf(threads.threadIdx, threads.blockDim) % lines);
  const Term address =
      advance(memory.value, line * toOffset(call.arguments[2].value) * memory.pointee->size);
  machine.synchronize(Barrier::Group, call.site, warpSize);
  machine.recordAccess({address, call.site}, isLoad ? Access::Read : Access::Write,
                       machine.terms.constant(length * memory.pointee->size), true);
  machine.synchronize(Barrier::Group, call.site, warpSize);
}

/// A surface is taken for a buffer with very long rows. Past its end, a write traps by default.
void writeSurface(Machine &machine, const Call &call) {
  constexpr Wide trapsOutside = 2;
  constexpr int64_t longestRow = int64_t{1} << 20;
  const llvm::ArrayRef<Argument> arguments = call.arguments;
  if (arguments.size() < 4 || !arguments.back().value.equals(trapsOutside) ||
      arguments[1].isAddress)
    return;
  Term offset = machine.terms.constant(0);
  for (const Argument &coordinate :
       llvm::reverse(arguments.drop_front(2).drop_back().take_front(3)))
    offset = (offset * longestRow) + toOffset(coordinate.value);
  const Term surface = machine.memory.asPointer(arguments[1].value);
  for (const Target &target : targetsOf(surface))
    machine.trace.objects[target.object].space = Space::Device;
  machine.recordAccess({advance(surface, offset), call.site}, Access::Write,
                       machine.terms.constant(arguments[0].type->size), true);
}

/// Small values such as `half` are classes, whose operators read and write like built-in ones.
void touchOperand(Machine &machine, const Call &call, const Argument &operand, bool isTarget,
                  llvm::SmallVectorImpl<Term> &values) {
  constexpr int64_t largestValue = 16;
  const TypeInfo &type = *operand.type;
  const Term size = machine.terms.constant(type.size);
  const bool isValue = call.library == Library::C && type.size > 0 && type.size <= largestValue;
  const bool isAssigned = isTarget && (call.isConstructor || call.name == "operator=");
  if (isValue && !isAssigned) {
    machine.recordAccess({operand.value, operand.site}, Access::Read, size);
    for (const Leaf &leaf : type.leaves)
      values.push_back(machine.peek(advance(operand.value, leaf.offset), leaf.type));
  } else if (!isValue) {
    values.push_back(machine.unknown(intType));
  }
  if (isValue && operand.isWritable)
    machine.recordAccess({operand.value, operand.site}, Access::Write, size);
  else if (operand.isWritable)
    machine.escape(operand.value, call.site);
}

Term otherFunction(Machine &machine, const Call &call) {
  llvm::SmallVector<Term, 4> values;
  for (const Argument &argument : call.arguments) {
    if (argument.isAddress)
      touchOperand(machine, call, argument, false, values);
    else
      values.push_back(argument.value.isAddress() ? machine.unknown(intType, trait::data)
                                                  : argument.value);
  }
  if (call.self)
    touchOperand(machine, call, *call.self, true, values);
  if (values.empty())
    values.push_back(machine.unknown(intType));
  const bool isAtomic = llvm::StringRef(call.owner).contains("atomic");
  if (isAtomic)
    machine.synchronize(Barrier::Fence, call.site);
  if (isAtomic || call.library == Library::Cub)
    values.push_back(machine.unknown(intType, isAtomic ? trait::ticket : trait::shuffled));
  const auto overwrite = [&](Term address, const TypeInfo *type) {
    machine.fill(address, type != nullptr ? machine.terms.constant(type->size) : Term(),
                 machine.terms.derived(offsetType, values));
  };
  for (const Argument &argument : call.arguments)
    if (argument.isWritable && call.name != "printf") {
      if (!argument.isAddress)
        machine.escape(argument.value, call.site);
      overwrite(argument.value, argument.isAddress ? argument.type : nullptr);
    }
  if (call.self && call.self->isWritable && call.library != Library::Cub)
    overwrite(call.self->value, call.self->type);

  if (call.returnsReference) {
    const bool isAssignment =
        llvm::StringRef(call.name).starts_with("operator") && call.name.back() == '=';
    if (isAssignment && (call.self || !call.arguments.empty()))
      return call.self ? call.self->value : call.arguments[0].value;
    return unknownResult(machine, call);
  }
  if (call.resultType->scalar)
    return resultOf(machine, call, machine.terms.derived(*call.resultType->scalar, values));
  if (!call.resultSlot.exists())
    return unknownResult(machine, call);
  overwrite(call.resultSlot, call.resultType);
  return call.resultSlot;
}

} // namespace

Term callDeviceLibrary(Machine &machine, const Call &call) {
  const llvm::StringRef name = call.name;
  if (name == "__trap" || name == "__assert_fail") {
    machine.exitThreads(machine.terms.boolean(true), true, call.site);
    return unknownResult(machine, call);
  }
  if (name.starts_with("__cvta_") && call.arguments.size() == 1)
    return resultOf(machine, call, call.arguments[0].value);
  if (name == "__pipeline_memcpy_async" && call.arguments.size() >= 3) {
    copyAsync(machine, {call.arguments[0].value, call.arguments[0].site},
              {call.arguments[1].value, call.arguments[1].site},
              call.arguments.size() == 3 || call.arguments[3].value.equals(0),
              toOffset(call.arguments[2].value));
    return unknownResult(machine, call);
  }
  for (const auto model : {callSynchronization, memoryFunction, heapFunction})
    if (const Term result = model(machine, call); result.exists())
      return result;
  if (name.starts_with("curand"))
    advanceGenerator(machine, call);
  if (name.starts_with("surf") && name.ends_with("write"))
    writeSurface(machine, call);
  if (name.ends_with("_matrix_sync") && call.arguments.size() >= 3) {
    moveFragment(machine, call);
    const Argument &first = call.arguments[0];
    machine.forget(first.value, first.isAddress ? machine.terms.constant(first.type->size) : Term(),
                   trait::data | trait::lane | trait::varying);
    return unknownResult(machine, call);
  }
  return otherFunction(machine, call);
}

} // namespace warplint
