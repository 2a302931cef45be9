#include "engine/evaluate/models/CudaApi.h"

#include "engine/symbolic/Pointers.h"

namespace warplint {
namespace {

/// What current GPUs round a row up to. Programs may rely only on the pitch being no smaller.
constexpr int64_t pitchAlignment = 512;

class ApiModel {
public:
  ApiModel(Machine &machine, Launcher &launcher, const Call &call, const ApiCall &api, Term status)
      : machine(machine), terms(machine.terms), launcher(launcher), call(call), api(api),
        status(status) {}

  void run() {
    switch (api.effect) {
    case Effect::Allocate:
      allocate();
      break;
    case Effect::Release:
      release();
      break;
    case Effect::Copy:
      copy();
      break;
    case Effect::Copy3D:
      copy3D();
      break;
    case Effect::EndCapture:
      allocate();
      break;
    case Effect::Register:
      pin();
      break;
    case Effect::MapToDevice:
      for (const ObjectId object : objectsIn(pointer(Role::Resource)))
        machine.trace.objects[object].isMapped = true;
      output(Role::Out, pointer(Role::Resource));
      break;
    case Effect::Launch:
    case Effect::LaunchWithConfig:
      launch();
      break;
    case Effect::Reset:
      machine.record(Reset(), call.site);
      streamOp(StreamOp::HostWaitsForDevice);
      break;
    case Effect::GetProperties:
    case Effect::GetAttribute:
      describeDevice();
      break;
    case Effect::SetKernelAttribute:
      optIn();
      break;
    case Effect::GetLastError:
    case Effect::PeekAtLastError:
      break;
    default:
      order();
    }
  }

private:
  const Argument *argument(Role role) const {
    const std::optional<size_t> index = api.indexOf(role);
    return index && *index < call.arguments.size() ? &call.arguments[*index] : nullptr;
  }

  Term number(Role role, int64_t otherwise = 0) {
    const Argument *given = argument(role);
    return given != nullptr ? toOffset(scalarOf(machine, *given)) : terms.constant(otherwise);
  }

  /// A `__device__` variable is named by reference, which is its address too.
  Term pointer(Role role) {
    const Argument *given = argument(role);
    return given != nullptr ? machine.memory.asPointer(given->value) : Term();
  }

  bool hasStreamLast() const {
    return api.effect == Effect::Enqueue && api.roles.empty() && !call.arguments.empty();
  }

  SizeHints hints(std::initializer_list<Role> buffers) {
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
        hints.elementSize = std::max(hints.elementSize,
                                     element.extents.empty() ? element.size : element.elementSize);
    }
    return hints;
  }

  Term stream() {
    const Term given = hasStreamLast() ? machine.memory.asPointer(call.arguments.back().value)
                                       : pointer(Role::Stream);
    return given.exists() ? given : terms.constant(0, pointerType);
  }

  void output(Role role, Term value) {
    if (const Argument *out = argument(role))
      machine.store({out->value, out->site}, value);
  }

  void allocate() {
    Object object;
    object.space = api.space;
    object.site = call.site;
    object.noun = api.noun.empty() ? nameOf(api.space) : api.noun;
    const Argument *out = argument(Role::Out);
    if (out == nullptr)
      return;
    const std::string &spelled = machine.trace.sites[out->site].text;
    if (const size_t at = spelled.rfind('&'); at != std::string::npos)
      object.name = llvm::StringRef(spelled).substr(at + 1).trim("() ");
    if (argument(Role::Bytes) != nullptr)
      object.size = number(Role::Bytes);
    if (argument(Role::OutPitch) != nullptr) {
      const Term pitch = (object.size + (pitchAlignment - 1)) / pitchAlignment * pitchAlignment;
      output(Role::OutPitch, cast(pitch, sizeType));
      object.size = pitch * number(Role::Rows);
    } else if (out->pointee != nullptr && !out->pointee->scalar) {
      machine.forget(out->value, terms.constant(out->pointee->size));
    }
    const std::optional<Wide> flags = number(Role::Flags).constant();
    object.isNonBlockingStream = flags && (*flags & nonBlockingStreamFlag) != 0;

    Allocate event;
    event.allocator = api.name;
    event.hints = hints({Role::Out});
    event.keptAt = out->value.is(Op::Pointer) ? out->value : Term();
    event.releasedBy = api.releasedBy;
    event.object = machine.memory.create(object, Lifetime::Dynamic, trait::data, equal(status, 0));
    machine.memory.region(event.object).isWatched = isCudaMemory(api.space);
    machine.record(event, call.site);
    machine.noteAllocation(event.object);
    const Term made = terms.pointer(event.object);
    const bool isNumber = out->pointee != nullptr && out->pointee->scalar == intType;
    output(Role::Out, isNumber ? cast(made, intType) : made);
    if (api.effect == Effect::EndCapture || argument(Role::Graph) != nullptr) {
      StreamOp link;
      link.kind = api.effect == Effect::EndCapture ? StreamOp::EndCapture : StreamOp::Instantiate;
      link.event = made;
      link.graph = pointer(Role::Graph);
      machine.record(link, call.site);
    }
  }

  void release() {
    const Term address = pointer(Role::ResourceAddress);
    const Term resource =
        address.exists() ? machine.peek(address, pointerType) : pointer(Role::Resource);
    if (!resource.exists())
      return;
    bool mayWait = isCudaMemory(api.space) && api.space != Space::Pool;
    for (const Target &target : targetsOf(resource)) {
      machine.release(target, std::string(api.name), call.site, api.space);
      for (const ObjectId alias : machine.memory.aliasesOf(target.object))
        machine.escape(terms.pointer(alias), call.site);
      mayWait = mayWait && machine.trace.objects[target.object].space != Space::Pool;
    }
    if (mayWait)
      streamOp(StreamOp::HostWaitsForDevice);
    if (api.space == Space::Pool) {
      StreamOp queued;
      queued.kind = StreamOp::Free;
      queued.stream = stream();
      queued.event = resource;
      machine.record(queued, call.site);
    }
    if (address.exists())
      machine.poke(address, terms.constant(0, pointerType));
  }

  void copy() {
    Copy event;
    event.function = api.name;
    event.destination = pointer(Role::Destination);
    if (!event.destination.exists())
      return;
    event.destination = advance(event.destination, number(Role::DestinationOffset));
    const Term width = number(Role::Bytes) * api.unit;
    const Term earlierRows = number(Role::Rows, 1) - 1;
    event.destinationBytes = (earlierRows * number(Role::DestinationPitch)) + width;
    event.sourceBytes = (earlierRows * number(Role::SourcePitch)) + width;
    event.stream = stream();
    event.isAsync = api.indexOf(Role::Stream).has_value();
    event.direction = api.direction;
    event.isContiguous = argument(Role::Rows) == nullptr;
    event.hints = hints({Role::Destination, Role::Source});
    if (const Term source = pointer(Role::Source); source.exists())
      event.source = advance(source, number(Role::SourceOffset));
    transfer(std::move(event), number(Role::Direction, -1));
  }

  /// Only the first row's extent is known to be touched, whatever the positions and pitches are.
  void copy3D() {
    const Argument *settings = argument(Role::Config);
    const auto field = [&](llvm::StringRef path) {
      const Leaf *leaf = settings != nullptr && settings->pointee != nullptr
                             ? settings->pointee->leaf(path)
                             : nullptr;
      return leaf != nullptr ? machine.peek(advance(settings->value, leaf->offset), leaf->type)
                             : machine.unknown(pointerType);
    };
    const auto side = [&](const std::string &name) {
      const Term array = field(name + "Array");
      return array.equals(0) ? field(name + "Ptr.ptr") : array;
    };
    Copy event;
    event.function = api.name;
    event.destination = side(".dst");
    event.source = side(".src");
    event.destinationBytes = event.sourceBytes = toOffset(field(".extent.width"));
    event.stream = stream();
    event.isAsync = api.indexOf(Role::Stream).has_value();
    event.isContiguous = false;
    transfer(std::move(event), field(".kind"));
  }

  void transfer(Copy event, Term kind) {
    if (kind.is(Op::Constant) &&
        Range{0, static_cast<Wide>(Direction::Inferred)}.contains(kind->range))
      event.direction = static_cast<Direction>(kind->value);
    if (event.source.exists())
      carryPointers(event.destination, event.source);
    const llvm::SmallVector<Cell> lasting = lastingCellsOf(event);
    machine.forget(event.destination, event.isContiguous ? event.destinationBytes : Term(),
                   trait::data);
    for (const Cell &cell : lasting)
      machine.poke(advance(event.destination, cell.offset), cell.value);
    if (event.isAsync)
      for (const ObjectId object : objectsIn(event.destination))
        machine.memory.region(object).isWatched = true;
    machine.record(std::move(event), call.site);
  }

  /// The pointers of a struct that goes to the device as it is, with their offsets in the copy. No
  /// kernel can change `__constant__` memory, so there its numbers last too.
  llvm::SmallVector<Cell> lastingCellsOf(const Copy &copy) const {
    const auto isOnePlace = [](Term pointer) {
      return pointer.exists() && pointer.is(Op::Pointer) && pointer[0].is(Op::Constant);
    };
    llvm::SmallVector<Cell> cells;
    if (copy.direction != Direction::HostToDevice || !isOnePlace(copy.source) ||
        !isOnePlace(copy.destination) || !copy.sourceBytes.is(Op::Constant) || !copy.isContiguous)
      return cells;
    const auto begin = static_cast<int64_t>(copy.source[0]->value);
    const bool isConstant =
        machine.trace.objects[copy.destination.object()].space == Space::Constant;
    if (const Contents *contents = machine.state.find(copy.source.object()))
      for (const Cell &cell : contents->cells)
        if ((cell.value.isAddress() || (isConstant && !cell.isFill && !cell.value.isReal())) &&
            cell.offset >= begin && cell.end() <= begin + copy.sourceBytes->value)
          cells.push_back({cell.offset - begin, cell.size, cell.value});
    return cells;
  }

  /// A table of pointers can go to the device, come back, and be freed from the copy.
  void carryPointers(Term destination, Term source) {
    Memory &memory = machine.memory;
    for (const ObjectId from : objectsIn(source)) {
      const auto hidden = memory.region(from).hidden;
      for (const ObjectId to : objectsIn(destination)) {
        memory.region(to).hidden.insert_range(hidden);
        if (const Contents *contents = machine.state.find(from))
          for (const Cell &cell : contents->cells)
            memory.hide(to, cell.value);
      }
    }
  }

  void pin() {
    for (const ObjectId object : objectsIn(pointer(Role::Resource))) {
      machine.trace.objects[object].space = Space::Pinned;
      machine.trace.objects[object].isRegistered = true;
      machine.memory.region(object).isWatched = true;
    }
  }

  std::optional<LaunchShape> shapeFromConfig() {
    const Argument *config = argument(Role::Config);
    if (config == nullptr || config->pointee == nullptr)
      return std::nullopt;
    std::array<Term, 4> fields;
    const std::array paths{".gridDim.x", ".blockDim.x", ".dynamicSmemBytes", ".stream"};
    for (const auto &[field, path] : llvm::zip(fields, paths)) {
      const Leaf *leaf = config->pointee->leaf(path);
      if (leaf == nullptr)
        return std::nullopt;
      field = advance(config->value, leaf->offset);
    }
    return LaunchShape{launcher.readDim3(fields[0]),
                       launcher.readDim3(fields[1]),
                       machine.peek(fields[2], sizeType),
                       machine.peek(fields[3], pointerType),
                       config->site,
                       config->site};
  }

  std::optional<LaunchShape> shapeFromArguments() {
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

  Term directArgument(size_t index, const TypeInfo &type) {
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

  void launch() {
    std::optional<LaunchShape> shape =
        api.effect == Effect::Launch ? shapeFromArguments() : shapeFromConfig();
    if (!shape || argument(Role::Kernel) == nullptr)
      return;
    shape->returnsStatus = true;
    const Term table = pointer(Role::Arguments);
    const auto argumentAt = [&](size_t index, const TypeInfo &type) {
      if (!table.exists())
        return directArgument(index, type);
      return machine.peek(advance(table, static_cast<int64_t>(index) * pointerType.bytes()),
                          pointerType);
    };
    launcher.launch(scalarOf(machine, *argument(Role::Kernel)), *shape, argumentAt, call.site);
  }

  void streamOp(StreamOp::Kind kind, Role eventRole = Role::Event) {
    StreamOp event;
    event.kind = kind;
    event.event = pointer(eventRole);
    event.graph = pointer(Role::Graph);
    if (api.indexOf(Role::Stream) || hasStreamLast())
      event.stream = stream();
    if (api.effect == Effect::Query)
      event.query = status;
    machine.record(event, call.site, event.query.exists() ? equal(status, 0) : Term());
  }

  void order() {
    if (const Argument *out = argument(Role::Out); out != nullptr && out->pointee != nullptr)
      machine.forget(out->value, terms.constant(out->pointee->size));
    switch (api.effect) {
    case Effect::Enqueue:
      return streamOp(StreamOp::Enqueue);
    case Effect::RecordEvent:
      return streamOp(StreamOp::Record);
    case Effect::StreamWaitsForEvent:
      return streamOp(StreamOp::StreamWaitsForEvent);
    case Effect::BeginCapture:
      return streamOp(StreamOp::BeginCapture);
    case Effect::LaunchGraph:
      return streamOp(StreamOp::LaunchGraph);
    case Effect::ReadEventTime:
      streamOp(StreamOp::ReadEventTime);
      return streamOp(StreamOp::ReadEventTime, Role::EarlierEvent);
    default:
      if (api.indexOf(Role::Event))
        return streamOp(StreamOp::HostWaitsForEvent);
      streamOp(api.roles.empty() ? StreamOp::HostWaitsForDevice : StreamOp::HostWaitsForStream);
    }
  }

  void optIn() {
    const Term attribute = number(Role::Attribute);
    if (argument(Role::Kernel) == nullptr || equal(attribute, maxDynamicSharedAttribute).isFalse())
      return;
    SharedOptIn event;
    event.kernel = machine.memory.asPointer(scalarOf(machine, *argument(Role::Kernel)));
    event.bytes = number(Role::Bytes);
    machine.record(event, call.site);
  }

  void describeDevice() {
    const Argument *out = argument(Role::Out);
    if (out == nullptr || out->pointee == nullptr)
      return;
    machine.forget(out->value, terms.constant(out->pointee->size));
    const auto attribute = static_cast<int64_t>(number(Role::Attribute).constant().value_or(0));
    for (const Leaf &leaf : out->pointee->leaves) {
      const std::string_view field = leaf.path.empty() ? propertyOfAttribute(attribute)
                                                       : std::string_view(leaf.path).substr(1);
      if (const std::optional<int64_t> value = machine.trace.architecture.property(field))
        machine.poke(advance(out->value, leaf.offset), terms.constant(*value, leaf.type));
      if (leaf.path.empty() ? attribute == pageableAccessAttribute
                            : field == "pageableMemoryAccess")
        machine.trace.pageableAccess.push_back(
            machine.peek(advance(out->value, leaf.offset), leaf.type));
    }
  }

  Machine &machine;
  TermPool &terms;
  Launcher &launcher;
  const Call &call;
  const ApiCall &api;
  Term status;
};

/// A call that the table lacks fills its outputs and keeps no buffer. It may wait, if it is not
/// asynchronous by name and is given something to work on.
void callUnlisted(Machine &machine, const Call &call) {
  const llvm::StringRef name = call.name;
  const bool handsToCallback = hasHint(name, NameHint::KeepsArguments);
  bool touchesMemory = hasHint(name, NameHint::Waits);
  for (const Argument &argument : call.arguments) {
    if (handsToCallback || hasHint(name, NameHint::Releases))
      machine.escape(argument.value, call.site);
    for (const Target &target :
         targetsOf(argument.value.has(trait::address) ? machine.memory.asPointer(argument.value)
                                                      : argument.value)) {
      const Space space = machine.trace.objects[target.object].space;
      touchesMemory = touchesMemory || isCudaMemory(space) ||
                      (space == Space::Handle && !name.starts_with("cuda"));
      if ((isCudaMemory(space) || isHandle(space)) && !hasHint(name, NameHint::Inspects)) {
        Pass pass;
        pass.object = target.object;
        pass.function = withoutVersionSuffix(call.name);
        machine.record(pass, call.site, target.guard);
      }
      const bool isOneValue = argument.pointee != nullptr && argument.pointee->size > 0 &&
                              machine.memory.region(target.object).lifetime != Lifetime::Dynamic &&
                              machine.trace.objects[target.object].extents.empty();
      if (argument.isWritable && space < Space::Stream)
        machine.forget(machine.terms.pointer(target.object, target.offset),
                       isOneValue ? machine.terms.constant(argument.pointee->size) : Term());
    }
  }
  if (handsToCallback || (touchesMemory && !hasHint(name, NameHint::Returns)))
    machine.record(Unseen(), call.site);
  if (handsToCallback || touchesMemory)
    noteUnmodelled(machine, withoutVersionSuffix(name), call.site);
}

} // namespace

Term produceStatus(Machine &machine, const Call &call) {
  constexpr Wide largestStatus = 10'000;
  Status event;
  event.function = call.owner.empty() ? std::string(withoutVersionSuffix(call.name))
                                      : call.owner + "::" + call.name;
  event.kind = call.status;
  event.value = machine.terms.symbol(call.resultType->scalar.value_or(intType), trait::status,
                                     event.function + "()", Range{0, largestStatus});
  event.isInDestructor = machine.destructorDepth > 0;
  if (const ApiCall *api = findApiCall(call.name)) {
    if (api->effect == Effect::GetLastError)
      event.lastError = Status::Clears;
    if (api->effect == Effect::PeekAtLastError)
      event.lastError = Status::Peeks;
  }
  machine.record(event, call.site);
  return event.value;
}

void carryOut(Machine &machine, Launcher &launcher, const Call &call, const ApiCall &api,
              Term status) {
  ApiModel(machine, launcher, call, api, status).run();
}

Term callCudaApi(Machine &machine, Launcher &launcher, const Call &call) {
  // Spelling out an error is what a check does, and needs no check of its own.
  if (call.status == StatusKind::None || hasHint(call.name, NameHint::SpellsOut)) {
    callUnlisted(machine, call);
    return unknownResult(machine, call);
  }
  const Term status = produceStatus(machine, call);
  if (const ApiCall *api = findApiCall(call.name); api != nullptr && !machine.isDevice())
    carryOut(machine, launcher, call, *api, status);
  else
    callUnlisted(machine, call);
  return status;
}

} // namespace warplint
