// Library functions as device code calls them. One with no model does what its arguments allow.
#include "engine/evaluate/models/torch/TorchCall.h"

#include "engine/evaluate/models/order/Operations.h"
#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Reals.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {
namespace {

using model::Device;

/// A load or a store with a cache hint.
Term hintedAccess(Machine &machine, const Call &call) {
  Place place{call.arguments[0].value, call.site};
  place.isVolatile = call.is(Device::VolatileLoad);
  if (!call.is(Device::Store)) {
    if (call.resultType->scalar)
      return machine.load(place, *call.resultType->scalar);
    machine.copy({call.resultSlot}, place, *call.resultType);
    return call.resultSlot;
  }
  const Argument &operand = call.arguments[1];
  const int64_t size = operand.type->size;
  machine.recordInstruction(place, Access::Write, size, operand.isAddress ? Term() : operand.value);
  if (!machine.allocations.empty())
    machine.escape(operand.value, call.site);
  machine.forget(place.address, machine.terms.constant(size), trait::data);
  return unknownResult(machine, call);
}

Term heapFunction(Machine &machine, const Call &call) {
  if (call.is(model::Heap::Allocate))
    return machine.allocateOnHeap(toOffset(call.arguments.back().value), call.site, "malloc",
                                  "free");
  if (!call.is(model::Heap::Free))
    return {};
  for (const Target &target : targetsOf(call.arguments[0].value))
    machine.release(target, "free", call.site);
  return call.arguments[0].value;
}

/// cuRAND's generators work on their state in place, also while they seed it. Up to 256 threads of
/// a block share MTGP's, and the first of them moves it on.
void advanceGenerator(Machine &machine, const Call &call) {
  constexpr Wide mostSharing = 256;
  const ThreadSpace &threads = machine.walk().threads;
  for (const Argument &argument : call.arguments) {
    const bool isShared =
        argument.pointee != nullptr && isSharedGeneratorState(argument.pointee->className);
    if (!isShared &&
        (argument.pointee == nullptr || !isGeneratorState(argument.pointee->className)))
      continue;
    const llvm::SaveAndRestore path(machine.state.path);
    if (isShared)
      machine.assume(equal(rankOf(threads.threadIdx, threads.blockDim) % mostSharing, 0));
    const Term size = machine.terms.constant(isShared ? intType.bytes() : argument.pointee->size);
    for (const Access::Kind kind : {Access::Read, Access::Write})
      machine.recordAccess({argument.value, call.site}, kind, size, true);
  }
}

/// A warp loads or stores a tile of a matrix as one. Here each lane is given one of its lines.
void moveFragment(Machine &machine, const Call &call) {
  const bool isLoad = call.is(Device::LoadFragment);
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
bool isSmallValue(const Call &call, const Argument &operand) {
  constexpr int64_t largestValue = 16;
  const bool isNumber = call.library == Library::C || (isTorchScope(call.callee->name) &&
                                                       elementTypeOf(*operand.type) != nullptr);
  return isNumber && operand.isAddress && operand.type->size > 0 &&
         operand.type->size <= largestValue;
}

bool isAssignment(const Call &call) {
  return llvm::is_contained(
      {"operator=", "operator+=", "operator-=", "operator*=", "operator/=", "operator%=",
       "operator&=", "operator|=", "operator^=", "operator<<=", "operator>>="},
      call.name);
}

/// Whether it is given memory that other threads can reach, in a way that leaves no access.
bool isGivenMemory(Machine &machine, const Call &call) {
  const auto leadsOut = [&](Term pointer) {
    return llvm::any_of(objectsIn(pointer), [&](ObjectId object) {
      return machine.trace.objects[object].space != Space::Local &&
             !machine.memory.region(object).isReadOnly;
    });
  };
  const auto isMemory = [&](const Argument &argument) {
    if (isSmallValue(call, argument))
      return false;
    if (leadsOut(argument.value))
      return true;
    return argument.isAddress && llvm::any_of(objectsIn(argument.value), [&](ObjectId object) {
             const Contents *contents = machine.state.find(object);
             return contents != nullptr && llvm::any_of(contents->cells, [&](const Cell &cell) {
                      return leadsOut(cell.value);
                    });
           });
  };
  return llvm::any_of(call.arguments, isMemory) || (call.self && isMemory(*call.self));
}

void touchOperand(Machine &machine, const Call &call, const Argument &operand, bool isTarget,
                  llvm::SmallVectorImpl<Term> &values) {
  const TypeInfo &type = *operand.type;
  const Term size = machine.terms.constant(type.size);
  const bool isValue = isSmallValue(call, operand);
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
  if (!isValue && !isAssigned && (!isTarget || call.library == Library::Other))
    exposePointersIn(machine, operand, call.site);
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
  const bool isAtomic = call.is(Device::AtomicObject);
  if (isAtomic || call.library == Library::Cub)
    values.push_back(machine.unknown(intType, isAtomic ? trait::ticket : trait::shuffled));
  const auto overwrite = [&](Term address, const TypeInfo *type) {
    machine.fill(address, type != nullptr ? machine.terms.constant(type->size) : Term(),
                 machine.terms.derived(offsetType, values));
  };
  for (const Argument &argument : call.arguments)
    if (argument.isWritable && !call.is(model::Host::Prints)) {
      if (!argument.isAddress)
        machine.escape(argument.value, call.site);
      overwrite(argument.value, argument.isAddress ? argument.type : nullptr);
    }
  if (call.self && call.self->isWritable && call.library != Library::Cub)
    overwrite(call.self->value, call.self->type);

  if (call.returnsReference) {
    if (isAssignment(call) && (call.self || !call.arguments.empty()))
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

Term intrinsic(Machine &machine, const Call &call, Device kind) {
  const llvm::ArrayRef<Argument> arguments = call.arguments;
  switch (kind) {
  case Device::Trap:
    machine.exitThreads(machine.terms.boolean(true), true, call.site);
    return unknownResult(machine, call);
  case Device::ConvertAddress:
    return resultOf(machine, call, arguments[0].value);
  case Device::Load:
  case Device::VolatileLoad:
  case Device::Store:
    return hintedAccess(machine, call);
  case Device::DrawUniform: {
    advanceGenerator(machine, call);
    const Term drawn = otherFunction(machine, call);
    return drawn.isReal() ? withBounds(machine.unknown(drawn->type, trait::data), {0, 1}) : drawn;
  }
  case Device::AdvanceGenerator:
    advanceGenerator(machine, call);
    return otherFunction(machine, call);
  case Device::WriteSurface:
    writeSurface(machine, call);
    return otherFunction(machine, call);
  case Device::LoadFragment:
  case Device::StoreFragment:
    moveFragment(machine, call);
    machine.forget(arguments[0].value,
                   arguments[0].isAddress ? machine.terms.constant(arguments[0].type->size)
                                          : Term(),
                   trait::data | trait::lane | trait::varying);
    return unknownResult(machine, call);
  case Device::AtomicObject:
    return {};
  }
  return {};
}

/// Code out of sight that is given shared memory, or is called only for what it does, is there to
/// work with other threads.
bool mayCooperate(Machine &machine, const Call &call) {
  if (!call.callee->isUnseen || call.callee->model != nullptr || call.isConstructor)
    return false;
  return call.resultType->size == 0 || llvm::any_of(call.arguments, [&](const Argument &argument) {
           return !argument.isAddress &&
                  llvm::any_of(objectsIn(argument.value), [&](ObjectId object) {
                    return machine.trace.objects[object].space == Space::Shared;
                  });
         });
}

} // namespace

Term callDeviceLibrary(Machine &machine, const Call &call) {
  if (const auto *kind = call.as<Device>())
    if (const Term result = intrinsic(machine, call, *kind); result.exists())
      return result;
  for (const auto model : {callSynchronization, callAtomic, callFence, callPhase, callCluster,
                           callTransfer, callPipeline, heapFunction})
    if (const Term result = model(machine, call); result.exists())
      return result;
  if (call.is(model::Host::Prints))
    machine.noteAside(machine.walk().prints, call.site);
  const bool isUnlisted = call.callee->model == nullptr;
  // These come here only in a form that their models do not know.
  const bool isUnfollowed = call.as<model::Transfer>() != nullptr ||
                            call.as<model::Pipeline>() != nullptr ||
                            (call.is(Device::AtomicObject) && !call.isConstructor);
  const bool mayOrder = call.is(model::Sync::MayOrder) || (isUnlisted && call.callee->mayOrder) ||
                        isUnfollowed || mayCooperate(machine, call);
  if (mayOrder)
    machine.synchronize(Barrier::Unknown, call.site);
  if (mayOrder || (!call.is(model::Host::Prints) && isGivenMemory(machine, call)))
    noteUnmodelled(machine, call.callee->name, call.site);
  return otherFunction(machine, call);
}

} // namespace warplint
