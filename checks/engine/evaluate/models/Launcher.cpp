#include "engine/evaluate/models/Launcher.h"

#include "engine/evaluate/models/order/TensorMaps.h"
#include "engine/evaluate/models/torch/TorchCall.h"
#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Rewrite.h"

namespace warplint {
namespace {

/// Scalars of `__constant__` memory that a launch carries; the others are data.
constexpr size_t mostSymbols = 48;

KnownBlock knownExtentsOf(const Dim3 &block) {
  KnownBlock extents;
  for (size_t axis = 0; axis < 3; ++axis)
    if (block[axis].is(Op::Constant) && Range{1, maxBlockExtent[axis]}.contains(block[axis]->range))
      extents[axis] = static_cast<int64_t>(block[axis]->value);
  return extents;
}

} // namespace

const KernelInfo *Launcher::kernelInfo(ObjectId function) const {
  const auto found = kernels.find(function);
  return found == kernels.end() ? nullptr : &found->second;
}

Dim3 Launcher::readDim3(Term address) {
  Dim3 extent;
  for (int64_t axis = 0; axis < 3; ++axis)
    extent[axis] = machine.peek(advance(address, axis * unsignedType.bytes()), unsignedType);
  return extent;
}

std::string Launcher::nameOf(const SymbolPlace &place) const {
  const std::string &name = machine.trace.sites[place.variable].text;
  return place.offset == 0 ? name : name + " at byte " + std::to_string(place.offset);
}

Term Launcher::parameterFor(std::string name, ScalarType type) {
  TermPool &terms = machine.terms;
  if (name.starts_with("."))
    name.erase(0, 1);
  if (type != pointerType)
    return type.kind == ScalarType::Real ? terms.real(type)
                                         : terms.symbol(type, trait::parameter, name);
  Object buffer;
  buffer.space = Space::Device;
  buffer.name = name;
  const Term isPresent = terms.symbol(boolType, trait::parameter, name + " != null");
  return terms.pointer(machine.memory.create(buffer, Lifetime::Static, trait::data, isPresent));
}

bool Launcher::isCarriedAsItIs(Term argument) const {
  if (!argument.is(Op::Pointer))
    return argument.is(Op::Constant);
  const Object &object = machine.trace.objects[argument.object()];
  return object.space == Space::Function || object.isTensorMap;
}

KernelInstance Launcher::genericInstance(ObjectId kernel) {
  KernelInstance instance;
  instance.kernel = kernel;
  if (const std::optional<Extent> &cluster = kernels[kernel].cluster)
    std::ranges::copy(*cluster, instance.cluster.begin());
  for (const KernelParameter &parameter : kernels[kernel].parameters)
    for (const Leaf &leaf : parameter.type->leaves)
      instance.values.push_back(parameterFor(parameter.name + leaf.path, leaf.type));
  return instance;
}

size_t Launcher::instanceFor(ObjectId kernel, const KnownBlock &block, const KnownBlock &cluster,
                             llvm::ArrayRef<Term> arguments,
                             const std::vector<SymbolPlace> &symbols) {
  std::vector<uint32_t> constants;
  for (const Term argument : arguments)
    constants.push_back(argument.exists() && isCarriedAsItIs(argument) ? argument->id + 1 : 0);
  const auto [entry, isNew] =
      requestIndex.try_emplace({kernel, block, cluster, constants, symbols}, requests.size());
  if (isNew) {
    KernelInstance &instance = requests.emplace_back(genericInstance(kernel));
    instance.symbols = symbols;
    for (const SymbolPlace &place : symbols)
      instance.values.push_back(parameterFor(nameOf(place), place.type));
    instance.block = block;
    instance.cluster = cluster;
    instance.isSpecialised = block != KnownBlock();
    for (size_t index = 0; index < arguments.size(); ++index) {
      if (constants[index] != 0) {
        instance.values[index] = arguments[index];
        instance.isSpecialised = true;
      }
    }
  }
  return entry->second;
}

size_t Launcher::commonInstance(llvm::ArrayRef<size_t> instances) {
  KernelInstance common = requests[instances.front()];
  const auto keepShared = [](auto &kept, const auto &others) {
    for (const auto &[one, other] : llvm::zip(kept, others))
      if (one != other)
        one = {};
  };
  for (const size_t index : instances.drop_front()) {
    if (common.symbols != requests[index].symbols) {
      common.values.resize(common.values.size() - common.symbols.size());
      common.symbols.clear();
    }
    keepShared(common.block, requests[index].block);
    keepShared(common.cluster, requests[index].cluster);
    keepShared(common.values, requests[index].values);
  }
  return instanceFor(common.kernel, common.block, common.cluster, common.values, common.symbols);
}

void Launcher::rebind(Launch &launch, size_t instance) const {
  launch.instance = instance;
  launch.bindings.resize(requests[instance].values.size());
  for (const auto &[binding, parameter] : llvm::zip(launch.bindings, requests[instance].values)) {
    for (Binding &stored : launch.stored)
      if (binding.parameter.is(Op::Pointer) &&
          stored.parameter.object() == binding.parameter.object())
        stored.parameter = advance(parameter, stored.parameter[0]);
    binding.parameter = parameter;
  }
}

void Launcher::dropUnusedSymbols(Launch &launch) const {
  const KernelInstance &instance = requests[launch.instance.value_or(0)];
  if (instance.symbols.empty())
    return;
  std::set<std::pair<SiteId, Wide>> read;
  std::set<SiteId> indexed;
  if (const Walk *kernel = machine.trace.kernelOf(launch)) {
    for (const Access &access : kernel->all<Access>()) {
      const SiteId variable = machine.trace.objects[access.object].site;
      if (!access.offset.is(Op::Constant))
        indexed.insert(variable);
      else
        read.emplace(variable, access.offset->value);
    }
  }
  const size_t first = instance.values.size() - instance.symbols.size();
  for (size_t index = instance.symbols.size(); index-- > 0;)
    if (const SymbolPlace &place = instance.symbols[index];
        !indexed.contains(place.variable) && !read.contains({place.variable, place.offset}) &&
        (place.type == pointerType ||
         llvm::none_of(read, [&](const auto &one) { return one.first == place.variable; })))
      launch.bindings.erase(launch.bindings.begin() + static_cast<ptrdiff_t>(first + index));
}

void Launcher::describeTensors(Launch &launch, std::vector<Term> &arguments,
                               llvm::ArrayRef<const TypeInfo *> pointees) {
  if (!machine.tensors.areInUse())
    return;
  for (const Term size : variablesOf(launch.grid, trait::tensor))
    if (machine.tensors.isCount(size) && size.has(trait::input))
      launch.tensorCount = size;
  std::vector<Term *> values{&launch.sharedBytes, &launch.tensorCount};
  for (Term &value : llvm::concat<Term>(launch.grid, launch.block, arguments))
    values.push_back(&value);
  launch.tensorPath = machine.tensors.describe(launch, values);
  for (const auto &[argument, pointee] : llvm::zip(arguments, pointees))
    for (TensorArgument &tensor : launch.tensors)
      if (pointee != nullptr && argument.is(Op::Pointer) && argument.object() == tensor.storage)
        tensor.readAs = elementTypeOf(*pointee);
}

void Launcher::bind(Launch &launch, ObjectId kernel, ArgumentAt argumentAt) {
  const KernelInfo &info = kernels[kernel];
  launch.kernel = info.name;
  launch.function = kernel;
  launch.kernelSite = info.site;
  launch.maxThreads = info.maxThreads;
  for (size_t axis = 0; axis < 3 && info.cluster; ++axis)
    launch.cluster[axis] = machine.terms.constant((*info.cluster)[axis], unsignedType);
  std::vector<Term> arguments;
  std::vector<std::string> names;
  std::vector<const TypeInfo *> pointees;
  Substitution facts = factsOf(machine.state.path);
  for (const auto &[index, parameter] : llvm::enumerate(info.parameters)) {
    const Term address = argumentAt(index, *parameter.type);
    for (const Leaf &leaf : parameter.type->leaves) {
      arguments.push_back(address.exists()
                              ? facts(machine.peek(advance(address, leaf.offset), leaf.type))
                              : machine.unknown(leaf.type));
      names.push_back(parameter.name + leaf.path);
      pointees.push_back(parameter.pointee);
    }
    if (address.exists() && !parameter.type->leavesAreComplete)
      machine.noteReachableFilled(address);
  }
  std::vector<SymbolPlace> symbols;
  for (const auto &[object, contents] : machine.state.entries()) {
    if (machine.trace.objects[object].space != Space::Constant)
      continue;
    for (const Cell &cell : contents->cells) {
      if (cell.isFill || cell.value.isReal() || symbols.size() >= mostSymbols)
        continue;
      symbols.push_back({machine.trace.objects[object].site, cell.offset, cell.value->type});
      arguments.push_back(facts(cell.value));
      names.push_back(nameOf(symbols.back()));
    }
  }
  for (Dim3 *extent : {&launch.grid, &launch.block})
    std::ranges::transform(*extent, extent->begin(), std::ref(facts));
  describeTensors(launch, arguments, pointees);
  for (const Term argument : arguments) {
    machine.forgetNumbersIn(argument);
    machine.noteQueued(argument);
    machine.runtime.noteGraphWrite(argument);
  }
  if (machine.muted > 0 || machine.state.isDead())
    return;
  std::vector<Term> known = arguments;
  for (const auto &[value, pointee] : llvm::zip(known, pointees))
    if (const Term map = tensorMapIn(machine, value, pointee, info.site); map.exists())
      value = map;
  launch.instance = instanceFor(kernel, knownExtentsOf(launch.block),
                                knownExtentsOf(launch.cluster), known, symbols);
  for (const auto &[parameter, argument, name] :
       llvm::zip(requests[*launch.instance].values, arguments, names))
    launch.bindings.push_back({parameter, argument, name});
  for (const Binding &binding : launch.bindings) {
    const bool isOneBuffer = binding.parameter.is(Op::Pointer) &&
                             binding.argument.is(Op::Pointer) &&
                             binding.argument[0].is(Op::Constant);
    if (const Contents *contents =
            isOneBuffer ? machine.state.find(binding.argument.object()) : nullptr)
      for (const Cell &cell : contents->cells)
        if (cell.value.isAddress())
          launch.stored.push_back(
              {advance(binding.parameter,
                       cell.offset - static_cast<int64_t>(binding.argument[0]->value)),
               cell.value, binding.name});
  }
}

void Launcher::launch(Term kernel, const LaunchShape &shape, ArgumentAt argumentAt, SiteId site) {
  ++launchesMet;
  const Term path = machine.state.path;
  for (const Target &target : targetsOf(machine.memory.asPointer(kernel))) {
    machine.state.path = path && target.guard;
    Launch event;
    event.grid = shape.grid;
    event.block = shape.block;
    event.sharedBytes = shape.sharedBytes;
    event.stream = shape.stream;
    event.gridSite = shape.gridSite;
    event.blockSite = shape.blockSite;
    event.returnsStatus = shape.returnsStatus;
    event.isNode = shape.isNode;
    event.isCooperative = shape.isCooperative;
    const Term one = machine.terms.constant(1, unsignedType);
    event.cluster = shape.cluster.value_or(Dim3{one, one, one});
    event.startsEarly = shape.startsEarly;
    if (kernelInfo(target.object) != nullptr)
      bind(event, target.object, argumentAt);
    machine.record(std::move(event), site);
  }
  machine.state.path = path;
}

} // namespace warplint
