#include "engine/evaluate/walk/Entries.h"

#include "engine/evaluate/walk/Allowance.h"
#include "engine/symbolic/Pointers.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint {

namespace {

// For one kernel as written, over its instantiations and launches. The steps are few, since
// each walk is then simulated for thousands of threads.
constexpr size_t assuredWalks = 8;
constexpr uint64_t stepsPerKernel = 6'000;
constexpr uint64_t stepsOfSmallKernel = 250;
/// Of the assured walks, those that go to one launch's constants and not to a block's launches.
constexpr size_t assuredWithConstants = 3;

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
    const std::optional<int64_t> cluster = instance.cluster[axis];
    space.clusterDim[axis] =
        terms.symbol(unsignedType, trait::unknown, "clusterDim" + suffix,
                     Range{cluster.value_or(1), cluster.value_or(maxBlocksPerCluster)});
  }
  return space;
}

/// Puts an even sample first, so that the assured walks do not all go to neighbours.
template <typename Item> std::vector<Item> sampleFirst(std::vector<Item> items) {
  if (items.size() > assuredWalks)
    for (size_t index = 0; index < assuredWalks; ++index)
      std::swap(items[index], items[index * (items.size() - 1) / (assuredWalks - 1)]);
  return items;
}

/// Each file that includes a kernel has its own copy of it. A macro may write several in one place.
using Place = std::tuple<StringRef, uint32_t, StringRef>;

Place placeOf(const ir::Function &written) {
  return written.site ? Place(written.site->file.view(), written.site->line, written.name.view())
                      : Place({}, 0, written.name.view());
}

class DeviceWalks {
public:
  Links::Modules unfinished;

  explicit DeviceWalks(Walker &walker)
      : walker(walker), machine(walker.machine), trace(machine.trace),
        kernels(llvm::from_range, walker.program.module.kernels) {
    for (const ir::Function *function : walker.program.covered)
      if (function->isKernel)
        noteWalked(*function, true);
  }

  void walkLaunched() {
    for (Walk &walk : trace.walks)
      for (AnyEvent &event : walk.events)
        if (auto *launch = std::get_if<Launch>(&event); launch != nullptr && launch->instance)
          launches[*launch->instance].push_back(launch);
    llvm::MapVector<Place, llvm::MapVector<ObjectId, Instances>> byKernel;
    for (const size_t index : launches.keys()) {
      const ObjectId function = walker.launcher.instances()[index].kernel;
      const ir::Function &kernel = *walker.functionAt(function);
      if (kernel.isLibrary || !kernel.written->isDefined)
        continue;
      if (walker.program.isOwn(kernel))
        kernels.insert(kernel.written);
      if (kernel.body)
        byKernel[placeOf(*kernel.written)][function].push_back(index);
      else
        broken[kernel.written].insert(&kernel);
    }
    for (auto &byInstantiation : byKernel.values()) {
      const auto instantiations =
          sampleFirst(std::vector(byInstantiation.begin(), byInstantiation.end()));
      const size_t share = std::max<size_t>(assuredWalks / instantiations.size(), 1);
      Allowance allowance = newAllowance();
      std::vector<const ir::Function *> skipped;
      for (const auto &[index, instantiation] : llvm::enumerate(instantiations))
        if (allowance.allowsAnother())
          walkInstances(instantiation.second, allowance, share, instantiations.size() - index - 1);
        else
          skipped.push_back(walker.functionAt(instantiation.first));
      noteSkippedInstances(walker, skipped, instantiations.size());
      const ir::Module *first = walker.functionAt(instantiations.front().first)->module;
      if (llvm::any_of(instantiations, [&](const auto &one) {
            return walker.functionAt(one.first)->module != first;
          }))
        for (const ir::Function *kernel : skipped)
          unfinished.insert(kernel->module);
    }
    for (const std::vector<Launch *> &served : launches.values())
      for (Launch *launch : served)
        walker.launcher.dropUnusedSymbols(*launch);
  }

  void walkUnlaunched() {
    walkTemplates(
        [&](const ir::Function &function) {
          return function.isKernel && !walked.contains(function.written);
        },
        [&](const ir::Function &kernel) {
          walkAsAssumed(walker.functionPointer(kernel).object());
        });
  }

  void walkUncalledFunctions() {
    const auto isUncalled = [&](const ir::Function &function) {
      return function.isDeviceOnly && !function.isReferenced && !walker.entered.contains(&function);
    };
    walkTemplates(isUncalled, [&](const ir::Function &function) {
      if (isUncalled(function))
        walkDeviceFunction(function);
    });
  }

  void countKernels() {
    trace.kernels = static_cast<unsigned>(kernels.size());
    trace.kernelsAnalysed = static_cast<unsigned>(
        llvm::count_if(kernels, [&](const auto *one) { return analysed.contains(one); }));
    for (const ir::Function *kernel : kernels) {
      const SiteId site = walker.ownSiteOf(kernel->site);
      if (!analysed.contains(kernel)) {
        const auto [kind, why] = whyNotAnalysed(*kernel);
        trace.skipped.push_back(
            {kind, llvm::formatv("kernel '{0}' {1}", kernel->name.view(), why), site, false});
        continue;
      }
      for (const ir::Function *instance : broken.lookup(kernel))
        trace.skipped.push_back(
            {Reason::Unparsed,
             llvm::formatv("kernel '{0}' was not analysed: it could not be instantiated",
                           instance->fullName.view()),
             site, false});
    }
  }

private:
  /// The distinct launches of one instantiation.
  using Instances = std::vector<size_t>;

  Allowance newAllowance() const {
    return {walker.steps, assuredWalks, stepsPerKernel, stepsOfSmallKernel};
  }

  std::pair<Reason::Kind, StringRef> whyNotAnalysed(const ir::Function &kernel) const {
    if (walked.contains(&kernel) && kernel.hasErrorsInBody)
      return {Reason::Unparsed, "was analysed only in part: its body has errors"};
    if (walked.contains(&kernel))
      return {Reason::Cap, "was analysed only in part: its walk ran out of steps"};
    if (kernel.isTemplated && !kernel.isInvalid)
      return {Reason::Unparsed, "was not analysed: its template could not be instantiated"};
    return {Reason::Unparsed, "was not analysed: it did not parse"};
  }

  void noteWalked(const ir::Function &kernel, bool isComplete) {
    walked.insert(kernel.written);
    if (isComplete && !kernel.written->hasErrorsInBody)
      analysed.insert(kernel.written);
  }

  /// Every launch gets a walk: its own while the steps last, and then one that it shares with the
  /// launches of the same block, or with all that are left. `share` walks are assured, and steps
  /// are kept for the `later` instantiations.
  void walkInstances(Instances left, Allowance &allowance, size_t share, size_t later) {
    const auto blockOf = [&](size_t index) { return walker.launcher.instances()[index].block; };
    for (size_t made = 0; !left.empty(); ++made) {
      auto end = left.end();
      if (allowance.affords(later + 2) || made < std::min(assuredWithConstants, share - 1))
        end = left.begin() + 1;
      else if (made + 1 < share)
        end = std::stable_partition(
            left.begin(), left.end(),
            [&, block = blockOf(left.front())](size_t index) { return blockOf(index) == block; });
      const Instances served(left.begin(), end);
      left.erase(left.begin(), end);
      const size_t common = walker.launcher.commonInstance(served);
      for (const size_t index : served)
        for (Launch *launch : launches[index])
          walker.launcher.rebind(*launch, common);
      if (trace.instanceWalks.try_emplace(common, trace.walks.size()).second)
        allowance.spendOn(
            [&] { walkWithCompilerView(walker.launcher.instances()[common]).isLaunched = true; });
    }
  }

  /// Walks the functions that are due, with one allowance for the instantiations of each template.
  void walkTemplates(llvm::function_ref<bool(const ir::Function &)> isDue,
                     llvm::function_ref<void(const ir::Function &)> walk) {
    llvm::MapVector<const ir::Function *, std::vector<const ir::Function *>> byTemplate;
    for (const ir::Function *function : walker.program.module.functions)
      if (isDue(*function))
        byTemplate[function->written].push_back(function);
    for (const auto &instantiations : byTemplate.values()) {
      Allowance allowance = newAllowance();
      std::vector<const ir::Function *> skipped;
      for (const ir::Function *function : sampleFirst(instantiations))
        if (allowance.allowsAnother())
          allowance.spendOn([&] { walk(*function); });
        else
          skipped.push_back(function);
      noteSkippedInstances(walker, skipped, instantiations.size());
    }
  }

  void walkDeviceFunction(const ir::Function &function) {
    walker.run(Walk::DeviceFunction, function, [&] {
      machine.walk().threads = threadSpaceOf(walker.terms, {}, std::nullopt);
      SmallVector<Argument, 4> arguments;
      for (const ir::Parameter &parameter : function.parameters) {
        Argument &argument = arguments.emplace_back();
        argument.type = &walker.layout.of(*parameter.variable->type);
        argument.isAddress = parameter.variable->type->isReference || !argument.type->scalar;
        argument.value = machine.unknown(argument.type->scalar.value_or(pointerType));
      }
      walker.enter(function, machine.unknown(pointerType), arguments, machine.unknown(pointerType),
                   0);
    });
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
    const ir::Function &kernel = *walker.functionAt(instance.kernel);
    const KernelInfo &info = *walker.launcher.kernelInfo(instance.kernel);
    Walk &walk = walker.run(Walk::Kernel, kernel, [&] {
      machine.walk().threads = threadSpaceOf(walker.terms, instance, info.maxThreads);
      SmallVector<Argument, 8> arguments;
      std::vector<Term> places;
      auto value = instance.values.begin();
      for (const KernelParameter &parameter : info.parameters) {
        const Term address =
            machine.newVariable(parameter.name, *parameter.type, 0, Lifetime::Static, trait::data);
        for (const Leaf &leaf : parameter.type->leaves) {
          machine.walk().parameters.push_back({*value, *value, parameter.name + leaf.path});
          machine.walk().slots.push_back({std::ssize(arguments), leaf.offset, leaf.type});
          machine.poke(places.emplace_back(advance(address, leaf.offset)), *value++);
        }
        const bool isReference = kernel.parameters[arguments.size()].variable->type->isReference;
        arguments.push_back(
            {isReference ? machine.peek(address, pointerType) : address, true, parameter.type});
      }
      const auto values = llvm::ArrayRef(instance.values).take_back(instance.symbols.size());
      for (const auto &[place, held] : llvm::zip(instance.symbols, values))
        walker.symbolValues.emplace_back(place, held);
      machine.unread.insert_range(places);
      walker.enter(kernel, {}, arguments, {}, 0);
      for (const auto &[parameter, place] : llvm::zip(machine.walk().parameters, places))
        parameter.isRead = !machine.unread.erase(place);
      walker.symbolValues.clear();
    });
    walk.isGuessed = kernel.isGuessed;
    walk.maxThreads = info.maxThreads;
    walk.symbol = kernel.symbol.str();
    walk.isCompilerView = !instance.isSpecialised;
    noteWalked(kernel, walk.isComplete);
    return walk;
  }

  Walker &walker;
  Machine &machine;
  Trace &trace;
  llvm::SetVector<const ir::Function *> kernels;
  llvm::DenseSet<const ir::Function *> walked;
  llvm::DenseSet<const ir::Function *> analysed;
  llvm::DenseSet<ObjectId> generic;
  /// By the instance that each asked for.
  llvm::MapVector<size_t, std::vector<Launch *>> launches;
  /// For each kernel as written, the instantiations that are launched but have no body.
  llvm::DenseMap<const ir::Function *, llvm::SmallSetVector<const ir::Function *, 1>> broken;
};

} // namespace

Links::Modules walkDeviceCode(Walker &walker) {
  DeviceWalks walks(walker);
  walks.walkLaunched();
  walks.walkUnlaunched();
  walks.walkUncalledFunctions();
  walks.countKernels();
  return std::move(walks.unfinished);
}

} // namespace warplint
