// One way to run a kernel, with a number for its shape, each argument and each buffer.
#pragma once

#include "engine/decide/simulate/Habits.h"
#include "engine/decide/simulate/Inputs.h"

#include <set>

namespace warplint {

struct Number {
  int64_t value = 0;
  Basis basis = 0;
};

/// What one of the kernel's objects really is.
struct Buffer {
  /// The host's object, for a pointer argument.
  ObjectId object = 0;
  /// Where in that object the kernel's pointer starts, if that is known.
  std::optional<Number> start;
  std::optional<Number> size;
};

struct Scenario {
  const Walk *kernel = nullptr;
  /// Null if no launch is in sight.
  const Launch *launch = nullptr;
  Extent grid{};
  Extent block{};
  Basis gridBasis = 0;
  Basis blockBasis = 0;
  /// The host's variables, and a phrase such as "with n = 1032 " that names the chosen ones.
  Assignment inputs;
  /// Those of the inputs that are sizes of tensors.
  std::vector<Number> tensorAxes;
  std::string chosenInputs;
  /// The kernel's variables: its arguments and its shape.
  llvm::DenseMap<Term, Number> parameters;
  std::map<ObjectId, Buffer> arguments;
  std::optional<Number> sharedBytes;
  /// Sizes were chosen so that the last block is only partly used.
  bool isRagged = false;
  /// Some extent was made up; and which of the grid's were.
  bool isShapeAssumed = false;
  std::array<bool, 3> isGridAssumed{};
  /// Such as "offset = 1", if a search has made up an argument.
  std::string assumedArgument;
  /// What a search wants played besides the first and the last.
  std::vector<Extent> focusBlocks;
  std::map<const Repeat *, std::set<int64_t>> focusIterations;
  /// If a search has chosen the inputs, the accesses for whose sake it did. The others may have
  /// contracts that those inputs break.
  std::optional<std::set<const Access *>> aims;

  bool isAimedAt(const Access &access) const { return !aims || aims->contains(&access); }
  int64_t threads() const { return block[0] * block[1] * block[2]; }
  bool isBlockGuessed() const { return (blockBasis & basis::chosen) != 0; }
  Buffer bufferOf(const Trace &trace, ObjectId object) const;
};

/// The scenario that completes a solver's witness for a launch.
std::optional<Scenario> scenarioOf(const Trace &trace, const Launch &launch,
                                   const Assignment &witness);

/// Makes the scenarios of one walk of a kernel, each only once.
class Scenarios {
public:
  Scenarios(const Trace &trace, const Walk &kernel)
      : trace(trace), kernel(kernel), habits(kernel) {}

  /// Those that no earlier launch had. Nothing if the launch cannot be given values.
  std::optional<std::vector<Scenario>> of(const Launch &launch);
  /// For a kernel with no launch, or with none that has values but with a known block.
  std::vector<Scenario> imagined();

  /// How many values were tried to make them.
  uint64_t trials = 0;

private:
  const Trace &trace;
  const Walk &kernel;
  Habits habits;
  std::set<std::vector<int64_t>> seen;
};

/// The first scenarios of the launches, until there are `wanted`; or else imagined ones.
std::vector<Scenario> scenariosOf(const Trace &trace, const Walk &kernel,
                                  llvm::ArrayRef<const Launch *> launches, size_t wanted);

} // namespace warplint
