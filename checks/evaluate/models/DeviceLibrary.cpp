// Intrinsics, atomics and other library functions, as device code calls them.
#include "evaluate/models/Call.h"

#include "evaluate/models/Ptx.h"
#include "symbolic/Pointers.h"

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
  return otherFunction(machine, call);
}

} // namespace warplint
