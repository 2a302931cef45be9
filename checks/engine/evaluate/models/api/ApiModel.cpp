// Sends a call to the code for its effect, and finds its arguments by their roles.
#include "engine/evaluate/models/api/ApiModel.h"

namespace warplint {

void ApiModel::run() {
  if (api.node != ApiCall::NoNode) {
    machine.runtime.mayBuildGraph = true;
    forgetOutput();
  }
  if (api.node == ApiCall::ChangedNode)
    record(streamOp(StreamOp::ChangeGraph));
  switch (api.effect) {
  case Effect::Allocate:
    return allocate();
  case Effect::Release:
    return release();
  case Effect::Copy:
    return copy();
  case Effect::Copy3D:
    return copy3D();
  case Effect::FillWithConfig:
    return fillWithConfig();
  case Effect::Transfer:
    return transferUnfollowed();
  case Effect::Register:
    return pin();
  case Effect::Alias:
    for (const ObjectId object : objectsIn(pointer(Role::Resource)))
      machine.trace.objects[object].isMapped = true;
    return output(Role::Out, pointer(Role::Resource));
  case Effect::Launch:
  case Effect::LaunchWithConfig:
    return launch();
  case Effect::CallBack:
    return callBack();
  case Effect::BeginCapture:
  case Effect::EndCapture:
    return capture();
  case Effect::Reset:
    return reset();
  case Effect::SetDevice:
    machine.runtime.setDevice(number(Role::Device));
    return record(streamOp(StreamOp::SetDevice));
  case Effect::GetDevice:
    return output(Role::Out, machine.runtime.device());
  case Effect::GetProperties:
  case Effect::GetAttribute:
    return describeDevice();
  case Effect::SetKernelAttribute:
    return optIn();
  case Effect::SetStreamOfHandle:
    return configureHandle(handle_offset::stream, stream());
  case Effect::GetStreamOfHandle:
    return output(Role::Out, machine.peek(advance(pointer(Role::Resource), handle_offset::stream),
                                          pointerType));
  case Effect::SetPointerMode:
    return configureHandle(handle_offset::pointerMode, number(Role::Flags));
  case Effect::EnablePeer:
    machine.trace.enablesPeers = true;
    return;
  case Effect::GetLastError:
  case Effect::PeekAtLastError:
    return;
  default:
    return order();
  }
}

const Argument *ApiModel::argument(Role role) const {
  const std::optional<size_t> index = api.indexOf(role);
  return index && *index < call.arguments.size() ? &call.arguments[*index] : nullptr;
}

Term ApiModel::number(Role role, int64_t otherwise) {
  const Argument *given = argument(role);
  return given != nullptr ? toOffset(scalarOf(machine, *given)) : terms.constant(otherwise);
}

/// A `__device__` variable is named by reference, which is its address too.
Term ApiModel::pointer(Role role) {
  const Argument *given = argument(role);
  return given != nullptr ? machine.memory.asPointer(given->value) : Term();
}

Term ApiModel::setting(llvm::StringRef path) {
  const Argument *config = argument(Role::Config);
  const Leaf *leaf =
      config != nullptr && config->pointee != nullptr ? config->pointee->leaf(path) : nullptr;
  return leaf != nullptr ? machine.peek(advance(config->value, leaf->offset), leaf->type) : Term();
}

bool ApiModel::hasStreamLast() const {
  return api.effect == Effect::Enqueue && api.roles.empty() && !call.arguments.empty();
}

Term ApiModel::stream() {
  if (api.node != ApiCall::NoNode)
    return argument(Role::Graph) != nullptr ? pointer(Role::Graph) : machine.unknown(pointerType);
  const Term given = hasStreamLast() ? machine.memory.asPointer(call.arguments.back().value)
                                     : pointer(Role::Stream);
  return given.exists() ? given : terms.constant(0, pointerType);
}

SizeHints ApiModel::hints(std::initializer_list<Role> buffers) {
  const Argument *size = argument(Role::Bytes);
  SizeHints hints;
  if (size == nullptr)
    return hints;
  hints.site = size->site;
  hints.countsElements = machine.elementCounts.contains(number(Role::Bytes));
  hints.countsBytes = !size->isPlainNumber && machine.byteCounts.contains(number(Role::Bytes));
  for (const Role role : buffers) {
    const Argument *buffer = argument(role);
    if (buffer == nullptr || buffer->pointee == nullptr || buffer->isAddress)
      continue;
    const TypeInfo *measured = role == Role::Out ? size->measuredPointer : size->measuredPointee;
    hints.measuresPointer =
        hints.measuresPointer ||
        (measured == buffer->pointee && size->measuredPointee->size != pointerType.bytes());
    const TypeInfo &element = *buffer->pointee;
    if (role != Role::Out)
      hints.elementSize =
          std::max(hints.elementSize, element.extents.empty() ? element.size : element.elementSize);
  }
  return hints;
}

void ApiModel::output(Role role, Term value) {
  if (const Argument *out = argument(role))
    machine.store({out->value, out->site}, value);
}

void ApiModel::forgetOutput() {
  if (const Argument *out = argument(Role::Out); out != nullptr && out->pointee != nullptr)
    machine.forget(out->value, terms.constant(out->pointee->size));
}

void ApiModel::describeDevice() {
  const Argument *out = argument(Role::Out);
  if (out == nullptr || out->pointee == nullptr)
    return;
  forgetOutput();
  if (const Argument *device = argument(Role::Device))
    noteDeviceQuery(machine, call, *device);
  const auto attribute = static_cast<int64_t>(number(Role::Attribute).constant().value_or(0));
  for (const Leaf &leaf : out->pointee->leaves) {
    const std::string_view field =
        leaf.path.empty() ? propertyOfAttribute(attribute) : std::string_view(leaf.path).substr(1);
    if (const std::optional<int64_t> value = machine.trace.architecture.property(field))
      machine.poke(advance(out->value, leaf.offset), terms.constant(*value, leaf.type));
    else if (field == "sharedMemPerBlockOptin")
      machine.poke(
          advance(out->value, leaf.offset),
          terms.symbol(leaf.type, trait::unknown, std::string(field),
                       Range{defaultSharedLimit, machine.trace.architecture.optInSharedLimit()}));
    if (leaf.path.empty() ? attribute == pageableAccessAttribute : field == "pageableMemoryAccess")
      machine.trace.pageableAccess.push_back(
          machine.peek(advance(out->value, leaf.offset), leaf.type));
  }
}

void ApiModel::reset() {
  Reset event;
  event.device = api.endsResources ? machine.runtime.device() : Term();
  StreamOp wait = streamOp(StreamOp::HostWaitsForDevice);
  wait.isIncidental = true;
  record(wait);
  machine.record(event, call.site);
}

} // namespace warplint
