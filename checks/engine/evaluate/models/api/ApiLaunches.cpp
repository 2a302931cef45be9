// Launches that are calls, and the nodes of graphs that launch.
#include "engine/evaluate/models/api/ApiModel.h"

namespace warplint {
namespace {

constexpr Wide mostAttributes = 16;

} // namespace

std::optional<LaunchShape> ApiModel::shapeFromConfig() {
  const Argument *config = argument(Role::Config);
  const bool isNode = api.node != ApiCall::NoNode;
  const Term shared = setting(isNode ? ".sharedMemBytes" : ".dynamicSmemBytes");
  const Term on = isNode ? stream() : setting(".stream");
  if (!shared.exists() || !on.exists())
    return std::nullopt;
  const auto extent = [&](const std::string &name) {
    return Dim3{setting(name + ".x"), setting(name + ".y"), setting(name + ".z")};
  };
  return LaunchShape{extent(".gridDim"), extent(".blockDim"), cast(shared, sizeType), on,
                     config->site,       config->site};
}

std::optional<LaunchShape> ApiModel::shapeFromArguments() {
  const Argument *grid = argument(Role::Grid);
  const Argument *block = argument(Role::Block);
  if (grid == nullptr || block == nullptr)
    return std::nullopt;
  return LaunchShape{launcher.readDim3(grid->value),
                     launcher.readDim3(block->value),
                     number(Role::SharedBytes),
                     stream(),
                     grid->site,
                     block->site};
}

llvm::SmallVector<Term, 1> ApiModel::readAttributes(LaunchShape &shape) {
  llvm::SmallVector<Term, 1> events;
  const Term count = setting(".numAttrs");
  if (!count.exists() || !count.is(Op::Constant) || count->value > mostAttributes) {
    shape.isCooperative = std::nullopt;
    if (count.exists())
      std::ranges::generate(shape.cluster.emplace(), [&] { return machine.unknown(unsignedType); });
    return events;
  }
  for (int64_t index = 0; index < count->value; ++index) {
    const Term attribute = advance(setting(".attrs"), index * launch_attribute::size);
    const Term id = machine.peek(attribute, unsignedType);
    const Term value = advance(attribute, launch_attribute::valueOffset);
    if (id.equals(launch_attribute::programmaticEvent) ||
        id.equals(launch_attribute::completionEvent))
      events.push_back(machine.peek(value, pointerType));
    else if (id.equals(launch_attribute::cluster))
      shape.cluster = launcher.readDim3(value);
    else if (id.equals(launch_attribute::earlyStart))
      shape.startsEarly = toBool(machine.peek(value, intType)).isTrue();
    else if (!(equal(id, launch_attribute::cooperative) && toBool(machine.peek(value, intType)))
                  .isFalse())
      shape.isCooperative = std::nullopt;
  }
  return events;
}

Term ApiModel::directArgument(size_t index, const TypeInfo &type) {
  index += api.roles.size();
  if (index >= call.arguments.size())
    return {};
  const Argument &given = call.arguments[index];
  if (!type.scalar)
    return given.type == &type ? given.value : Term();
  const Term value = scalarOf(machine, given);
  const Term slot = machine.newVariable({}, type, 0, Lifetime::Dynamic);
  machine.poke(slot, value.isAddress() ? value : cast(value, *type.scalar));
  return slot;
}

void ApiModel::launch() {
  std::optional<LaunchShape> shape =
      api.effect == Effect::Launch ? shapeFromArguments() : shapeFromConfig();
  const bool isNode = api.node != ApiCall::NoNode;
  const Argument *named = argument(Role::Kernel);
  const Term kernel = named != nullptr ? scalarOf(machine, *named) : setting(".func");
  if (!shape || !kernel.exists())
    return;
  shape->returnsStatus = true;
  shape->isNode = isNode;
  shape->isCooperative = api.isCooperative;
  const auto events =
      api.effect == Effect::Launch ? llvm::SmallVector<Term, 1>() : readAttributes(*shape);
  const Term table = isNode ? setting(".kernelParams") : pointer(Role::Arguments);
  const auto argumentAt = [&](size_t index, const TypeInfo &type) {
    if (!table.exists())
      return directArgument(index, type);
    return machine.peek(advance(table, static_cast<int64_t>(index) * pointerType.bytes()),
                        pointerType);
  };
  launcher.launch(kernel, *shape, argumentAt, call.site);
  for (const Term event : events) {
    StreamOp operation = streamOp(StreamOp::Record);
    operation.stream = shape->stream;
    operation.event = event;
    record(operation);
  }
}

void ApiModel::optIn() {
  const Term attribute = number(Role::Attribute);
  if (argument(Role::Kernel) == nullptr || equal(attribute, maxDynamicSharedAttribute).isFalse())
    return;
  SharedOptIn event;
  event.kernel = machine.memory.asPointer(scalarOf(machine, *argument(Role::Kernel)));
  event.bytes = number(Role::Bytes);
  machine.record(event, call.site);
}

} // namespace warplint
