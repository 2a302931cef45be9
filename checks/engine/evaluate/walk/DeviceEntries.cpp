#include "engine/evaluate/walk/Entries.h"

#include "engine/symbolic/Pointers.h"

#include <clang/AST/Mangle.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {

using namespace clang;

namespace {

/// Walks of one kernel as written, over its instantiations and launches.
constexpr size_t mostWalks = 8;

ThreadSpace threadSpaceOf(TermPool &terms, const KernelInstance &instance,
                          std::optional<int64_t> maxThreads) {
  ThreadSpace space;
  const bool rowsAreWarps = instance.block[0] && *instance.block[0] % warpSize == 0;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::string suffix = "." + std::string(axisNames[axis]);
    const Wide most = std::min(maxBlockExtent[axis], maxThreads.value_or(maxThreadsPerBlock));
    const Range extent =
        instance.block[axis] ? Range{*instance.block[axis], *instance.block[axis]} : Range{1, most};
    const Traits lane = axis == 0 || !rowsAreWarps ? trait::lane : 0;
    space.blockDim[axis] =
        terms.symbol(unsignedType, trait::parameter, "blockDim" + suffix, extent);
    space.threadIdx[axis] = terms.symbol(unsignedType, trait::thread(axis) | trait::varying | lane,
                                         "threadIdx" + suffix, Range{0, extent.high - 1});
    const Range blocks = instance.grid ? Range{(*instance.grid)[axis], (*instance.grid)[axis]}
                                       : Range{1, maxGridExtent[axis]};
    space.gridDim[axis] = terms.symbol(unsignedType, trait::parameter, "gridDim" + suffix, blocks);
    space.blockIdx[axis] = terms.symbol(unsignedType, trait::block(axis), "blockIdx" + suffix,
                                        Range{0, blocks.high - 1});
  }
  return space;
}

/// Up to `most` of the items, evenly spread.
template <typename Item> std::vector<Item> sampleOf(const std::vector<Item> &items, size_t most) {
  if (items.size() <= most)
    return items;
  std::vector<Item> sample;
  sample.reserve(most);
  for (size_t index = 0; index < most; ++index)
    sample.push_back(items[index * (items.size() - 1) / (most - 1)]);
  return sample;
}

class DeviceWalks {
public:
  explicit DeviceWalks(Walker &walker)
      : walker(walker), machine(walker.machine), trace(machine.trace),
        kernels(walker.program.writtenKernels) {}

  void walkLaunched() {
    llvm::SetVector<size_t> launched;
    for (const Walk &walk : trace.walks)
      for (const Launch &launch : walk.all<Launch>())
        if (launch.instance)
          launched.insert(*launch.instance);
    llvm::MapVector<const FunctionDecl *, std::vector<size_t>> byKernel;
    for (const size_t index : launched) {
      const FunctionDecl &kernel = *walker.functionAt(walker.launcher.instances()[index].kernel);
      if (kernel.hasBody() && !kernel.isInvalidDecl() && !walker.program.isLibrary(kernel))
        byKernel[&asWritten(kernel)].push_back(index);
    }
    for (const auto &[written, instances] : byKernel) {
      kernels.insert(written);
      for (const size_t index : sample(*written, instances)) {
        const KernelInstance &instance = walker.launcher.instances()[index];
        trace.instanceWalks[index] = trace.walks.size();
        walkWithCompilerView(instance).isLaunched = true;
      }
    }
  }

  void walkUnlaunched() {
    llvm::MapVector<const FunctionDecl *, std::vector<const FunctionDecl *>> byKernel;
    for (const FunctionDecl *function : walker.program.functions)
      if (isKernel(*function) && !walked.contains(&asWritten(*function)))
        byKernel[&asWritten(*function)].push_back(function);
    for (const auto &[written, instantiations] : byKernel)
      for (const FunctionDecl *kernel : sample(*written, instantiations))
        walkAsAssumed(walker.functionPointer(*kernel).object());
  }

  void walkUncalledFunctions() {
    llvm::DenseSet<const FunctionDecl *> seen;
    for (const FunctionDecl *function : walker.program.functions) {
      if (!isDeviceOnly(*function) || walker.program.isReferenced(*function) ||
          walker.entered.contains(function) || !seen.insert(&asWritten(*function)).second)
        continue;
      walker.run(Walk::DeviceFunction, *function, [&] {
        machine.walk().threads = threadSpaceOf(walker.terms, {}, std::nullopt);
        SmallVector<Argument, 4> arguments;
        for (const ParmVarDecl *parameter : function->parameters()) {
          Argument &argument = arguments.emplace_back();
          argument.type = &walker.layout.of(parameter->getType());
          argument.isAddress = parameter->getType()->isReferenceType() || !argument.type->scalar;
          argument.value = machine.unknown(argument.type->scalar.value_or(pointerType));
        }
        walker.enter(*function, machine.unknown(pointerType), arguments,
                     machine.unknown(pointerType), 0);
      });
    }
  }

  void countKernels() {
    trace.kernels = static_cast<unsigned>(kernels.size());
    trace.kernelsAnalysed = static_cast<unsigned>(analysed.size());
    for (const FunctionDecl *kernel : kernels)
      if (!walked.contains(kernel))
        trace.remarks.push_back(
            llvm::formatv("kernel '{0}' was not analysed: {1}", kernel->getNameAsString(),
                          kernel->isInvalidDecl() ? "it did not parse"
                                                  : "its template could not be instantiated"));
  }

private:
  template <typename Item>
  std::vector<Item> sample(const FunctionDecl &written, const std::vector<Item> &instances) {
    if (instances.size() > mostWalks)
      trace.remarks.push_back(llvm::formatv("{0} of the {1} instances of kernel '{2}' were walked",
                                            mostWalks, instances.size(),
                                            written.getNameAsString()));
    return sampleOf(instances, mostWalks);
  }

  bool usesLocalArray(const Walk &walk) const {
    return llvm::any_of(walk.all<Access>(), [&](const Access &access) {
      const Object &object = trace.objects[access.object];
      return object.space == Space::Local && !object.extents.empty();
    });
  }

  void walkAsAssumed(ObjectId kernel) {
    KernelInstance instance = walker.launcher.genericInstance(kernel);
    if (trace.assumed.block)
      std::ranges::copy(*trace.assumed.block, instance.block.begin());
    instance.grid = trace.assumed.grid;
    instance.isSpecialised = trace.assumed.block || trace.assumed.grid;
    walkWithCompilerView(instance);
  }

  Walk &walkWithCompilerView(const KernelInstance &instance) {
    Walk &walk = walkKernel(instance);
    if (instance.isSpecialised && usesLocalArray(walk) && generic.insert(instance.kernel).second)
      walkKernel(walker.launcher.genericInstance(instance.kernel)).isRepeat = true;
    return walk;
  }

  Walk &walkKernel(const KernelInstance &instance) {
    const FunctionDecl &kernel = *walker.functionAt(instance.kernel);
    const KernelInfo &info = *walker.launcher.kernelInfo(instance.kernel);
    Walk &walk = walker.run(Walk::Kernel, kernel, [&] {
      machine.walk().threads = threadSpaceOf(walker.terms, instance, info.maxThreads);
      SmallVector<Argument, 8> arguments;
      auto value = instance.values.begin();
      for (const KernelParameter &parameter : info.parameters) {
        const Term address =
            machine.newVariable(parameter.name, *parameter.type, 0, Lifetime::Static);
        for (const Leaf &leaf : parameter.type->leaves) {
          machine.walk().parameters.push_back({*value, *value, parameter.name + leaf.path});
          machine.walk().slots.emplace_back(
              ReplayValue{std::ssize(arguments), leaf.offset, leaf.type.bytes()}, leaf.type);
          machine.poke(advance(address, leaf.offset), *value++);
        }
        const bool isReference =
            kernel.getParamDecl(arguments.size())->getType()->isReferenceType();
        arguments.push_back(
            {isReference ? machine.peek(address, pointerType) : address, true, parameter.type});
      }
      walker.enter(kernel, {}, arguments, {}, 0);
    });
    walk.isGuessed = walker.program.guessed.contains(&kernel);
    walk.maxThreads = info.maxThreads;
    if (!walk.isGuessed && !kernel.getType()->containsErrors()) {
      llvm::raw_string_ostream symbol(walk.symbol);
      if (mangler->shouldMangleDeclName(&kernel))
        mangler->mangleName(GlobalDecl(&kernel, KernelReferenceKind::Kernel), symbol);
      else
        symbol << kernel.getName();
    }

    walk.isCompilerView = !instance.isSpecialised;
    walked.insert(&asWritten(kernel));
    if (walk.isComplete)
      analysed.insert(&asWritten(kernel));
    return walk;
  }

  Walker &walker;
  Machine &machine;
  Trace &trace;
  llvm::SetVector<const FunctionDecl *> kernels;
  llvm::DenseSet<const FunctionDecl *> walked;
  llvm::DenseSet<const FunctionDecl *> analysed;
  llvm::DenseSet<ObjectId> generic;
  std::unique_ptr<MangleContext> mangler{walker.context.createMangleContext()};
};

} // namespace

void walkDeviceCode(Walker &walker) {
  DeviceWalks walks(walker);
  walks.walkLaunched();
  walks.walkUnlaunched();
  walks.walkUncalledFunctions();
  walks.countKernels();
}

} // namespace warplint
