#include "engine/evaluate/models/order/TensorMaps.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace warplint {
namespace {

// The arguments of cuTensorMapEncodeTiled.
enum Parameter : uint8_t { Map, Type, Rank, Box = 6, Steps, Interleave, Count = 12 };
constexpr Wide mostAxes = 5;
/// By CUtensorMapDataType, up to its packed types.
constexpr std::array<int64_t, 13> elementBytes{1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};

std::optional<int64_t> boxBytesOf(Machine &machine, llvm::ArrayRef<Argument> arguments) {
  const Wide type = arguments[Type].value.constant().value_or(-1);
  const Wide axes = arguments[Rank].value.constant().value_or(0);
  if (type < 0 || type >= std::ssize(elementBytes) || axes < 1 || axes > mostAxes ||
      !arguments[Interleave].value.equals(0))
    return std::nullopt;
  Term bytes = machine.terms.constant(elementBytes[static_cast<size_t>(type)]);
  for (int64_t axis = 0; axis < axes; ++axis) {
    const auto entryOf = [&](Parameter list) {
      return machine.peek(advance(arguments[list].value, axis * unsignedType.bytes()),
                          unsignedType);
    };
    if (!entryOf(Steps).equals(1))
      return std::nullopt;
    bytes = bytes * toOffset(entryOf(Box));
  }
  return bytes.is(Op::Constant) ? std::optional(static_cast<int64_t>(bytes->value)) : std::nullopt;
}

} // namespace

void encodeTensorMap(Machine &machine, const Call &call) {
  if (call.name != "cuTensorMapEncodeTiled" || call.arguments.size() != Count)
    return;
  const std::optional<int64_t> bytes = boxBytesOf(machine, call.arguments);
  if (!bytes)
    return;
  const auto [entry, isNew] = machine.tensorMaps.try_emplace(*bytes);
  if (isNew) {
    Object handle;
    handle.name = "tensor map";
    handle.size = machine.terms.constant(*bytes);
    handle.isTensorMap = true;
    entry->second = machine.memory.create(std::move(handle), Lifetime::Static);
    machine.memory.region(entry->second).isReadOnly = true;
  }
  machine.poke(call.arguments[Map].value, machine.terms.pointer(entry->second));
}

Term tensorMapAt(Machine &machine, Term address) {
  const auto isMap = [&](Term value) {
    return value.is(Op::Pointer) && machine.trace.objects[value.object()].isTensorMap;
  };
  const Term map = isMap(address) ? address : machine.peek(address, sizeType);
  return isMap(map) ? map : Term();
}

Term tensorMapIn(Machine &machine, Term argument, const TypeInfo *pointee, SiteId launch) {
  const bool pointsToMap = pointee != nullptr && pointee->className.starts_with("CUtensorMap");
  if (machine.tensorMaps.empty() || !argument.exists() || !argument.isAddress())
    return {};
  llvm::SmallVector<Term, 2> words{argument};
  if (pointsToMap)
    words = llvm::map_to_vector<2>(targetsOf(argument), [&](const Target &target) {
      return machine.peek(machine.terms.pointer(target.object, target.offset), pointerType);
    });
  ObjectId handle = 0;
  bool isCertain = true;
  for (const Term word : words) {
    for (const Target &target : targetsOf(word)) {
      if (!machine.trace.objects[target.object].isTensorMap)
        isCertain = false;
      else if (handle == 0 || handle == target.object)
        handle = target.object;
      else
        return {};
    }
  }
  if (handle == 0)
    return {};
  if (!isCertain)
    machine.trace.origins.try_emplace(
        machine.terms.pointer(handle),
        Origin{Origin::Limit, launch,
               "may be a tensor map from an earlier call, which is taken to be like this call's"});
  return machine.terms.pointer(handle);
}

} // namespace warplint
