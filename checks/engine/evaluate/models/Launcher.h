// Turns launches into events, and into requests to walk a kernel. One request serves every launch
// with the same block and constant arguments; a launch itself holds only bindings.
#pragma once

#include "engine/evaluate/machine/Machine.h"

#include <map>

namespace warplint {

struct KernelParameter {
  std::string name;
  const TypeInfo *type = nullptr;
  /// For a pointer.
  const TypeInfo *pointee = nullptr;
};

/// One instantiation of a kernel.
struct KernelInfo {
  std::string name;
  SiteId site = 0;
  std::vector<KernelParameter> parameters;
  std::optional<int64_t> maxThreads;
  std::optional<Extent> cluster;
};

/// The extents of a block that are constant.
using KnownBlock = std::array<std::optional<int64_t>, 3>;

/// A scalar in a `__constant__` variable, which is known by its declaration.
struct SymbolPlace {
  SiteId variable = 0;
  int64_t offset = 0;
  ScalarType type;

  auto key() const { return std::tuple(variable, offset, type.kind, type.bits); }
  bool operator==(const SymbolPlace &other) const { return key() == other.key(); }
  bool operator<(const SymbolPlace &other) const { return key() < other.key(); }
};

/// A kernel with values for its parameters, ready to be walked.
struct KernelInstance {
  ObjectId kernel = 0;
  KnownBlock block;
  KnownBlock cluster;
  /// Known only where the user states it; a launch binds it later.
  std::optional<Extent> grid;
  /// A value for each leaf of each parameter, in order, and then for each of `symbols`.
  std::vector<Term> values;
  /// What the host has copied to `__constant__` memory reaches the kernel like more parameters.
  std::vector<SymbolPlace> symbols;
  /// A launch fixed something that the kernel's compiler does not know.
  bool isSpecialised = false;
};

struct LaunchShape {
  Dim3 grid;
  Dim3 block;
  Term sharedBytes;
  Term stream;
  SiteId gridSite = 0;
  SiteId blockSite = 0;
  bool returnsStatus = false;
  bool isNode = false;
  std::optional<bool> isCooperative = false;
  /// What an attribute of the launch asks for.
  std::optional<Dim3> cluster;
  bool startsEarly = false;
};

class Launcher {
public:
  explicit Launcher(Machine &machine) : machine(machine) {}

  /// Also those that were not recorded.
  uint64_t launchesMet = 0;

  void declareKernel(ObjectId function, KernelInfo info) { kernels[function] = std::move(info); }
  /// Null for anything but a kernel.
  const KernelInfo *kernelInfo(ObjectId function) const;

  Dim3 readDim3(Term address);
  /// Gives the address of the argument for a parameter, or no term.
  using ArgumentAt = llvm::function_ref<Term(size_t index, const TypeInfo &type)>;
  void launch(Term kernel, const LaunchShape &shape, ArgumentAt argumentAt, SiteId site);

  const std::deque<KernelInstance> &instances() const { return requests; }
  /// An instance with nothing known about its block or arguments.
  KernelInstance genericInstance(ObjectId kernel);
  /// The instance that keeps what these, all of one kernel, agree on.
  size_t commonInstance(llvm::ArrayRef<size_t> instances);
  /// Moves a launch to an instance that is more general than its own.
  void rebind(Launch &launch, size_t instance) const;
  /// Once the kernels are walked: takes out the bindings of `__constant__` memory that the launch's
  /// kernel does not read.
  void dropUnusedSymbols(Launch &launch) const;

private:
  using Key =
      std::tuple<ObjectId, KnownBlock, KnownBlock, std::vector<uint32_t>, std::vector<SymbolPlace>>;

  Term parameterFor(std::string name, ScalarType type);
  bool isCarriedAsItIs(Term argument) const;
  size_t instanceFor(ObjectId kernel, const KnownBlock &block, const KnownBlock &cluster,
                     llvm::ArrayRef<Term> arguments, const std::vector<SymbolPlace> &symbols);
  std::string nameOf(const SymbolPlace &place) const;
  void bind(Launch &launch, ObjectId kernel, ArgumentAt argumentAt);
  void describeTensors(Launch &launch, std::vector<Term> &arguments,
                       llvm::ArrayRef<const TypeInfo *> pointees);

  Machine &machine;
  std::map<ObjectId, KernelInfo> kernels;
  std::deque<KernelInstance> requests;
  std::map<Key, size_t> requestIndex;
};

} // namespace warplint
