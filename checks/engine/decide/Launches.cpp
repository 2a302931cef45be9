#include "engine/decide/Launches.h"

#include "engine/decide/Certainty.h"
#include "engine/symbolic/Polynomial.h"

#include <llvm/Support/FormatVariadic.h>
#include <set>

namespace warplint {
namespace {

llvm::ArrayRef<int64_t> usedAxes(const Extent &values, const Extent &extent) {
  size_t axes = 3;
  while (axes > 1 && extent[axes - 1] == 1)
    --axes;
  return llvm::ArrayRef(values).take_front(axes);
}

Extent valuesOf(const Assignment &witness, const Dim3 &terms) {
  return {witness[terms[0]], witness[terms[1]], witness[terms[2]]};
}

/// `(n + unit - 1) / unit`, also with a small constant folded into `n`.
std::optional<Rounding> roundedByAdding(const Rounding &division) {
  const Polynomial dividend(division.items);
  const Polynomial unit(division.unit);
  const bool addsUnit =
      unit.isConstant()
          ? unit.constantPart() > 1 && dividend.constantPart() * 2 >= unit.constantPart()
          : dividend.constantPart() == unit.constantPart() - 1 &&
                llvm::all_of(unit.coefficients(), [&](const auto &entry) {
                  return entry.first.factors.empty() ||
                         dividend.coefficients().contains(entry.first);
                });
  if (!addsUnit)
    return std::nullopt;
  return Rounding{(dividend - unit).toTerm() + 1, division.unit};
}

} // namespace

std::vector<std::reference_wrapper<const Launch>> allLaunches(const Trace &trace) {
  std::vector<std::reference_wrapper<const Launch>> launches;
  for (const Walk &walk : trace.walks)
    if (!walk.isDevice())
      llvm::append_range(launches, walk.all<Launch>());
  return launches;
}

const Walk &hostOf(const Trace &trace, const Launch &launch) {
  return *llvm::find_if(trace.walks, [&](const Walk &walk) {
    return launch.order < walk.events.size() &&
           std::get_if<Launch>(&walk.events[launch.order]) == &launch;
  });
}

Term divisionsAreExact(const Dim3 &grid) {
  Term exact = grid[0].pool().boolean(true);
  for (const Term extent : grid)
    if (const std::optional<Rounding> division = quotientOf(extent);
        division && !roundingOf(extent))
      if (!isFixed(extent).isTrue())
        exact = exact && (equal(division->items % division->unit, 0) || isFixed(extent));
  return exact;
}

std::map<const Walk *, std::vector<const Launch *>> launchesByKernel(const Trace &trace) {
  std::map<const Walk *, std::vector<const Launch *>> launches;
  for (const Launch &launch : allLaunches(trace))
    launches[trace.kernelOf(launch)].push_back(&launch);
  return launches;
}

std::vector<const Launch *> distinctLaunches(const Trace &trace,
                                             llvm::ArrayRef<const Launch *> launches) {
  std::vector<const Launch *> distinct;
  std::set<std::vector<int64_t>> seen;
  for (const Launch *launch : launches) {
    std::vector<int64_t> key;
    bool isConstant = true;
    const auto add = [&](Term term) {
      key.push_back(term.exists() ? int64_t{term->id} : -1);
      isConstant = isConstant && !(term.exists() && term.has(~Traits{0}));
    };
    std::ranges::for_each(launch->grid, add);
    std::ranges::for_each(launch->block, add);
    add(launch->sharedBytes);
    std::vector<ObjectId> objects;
    for (const Binding &binding : launch->bindings) {
      if (!binding.argument.isAddress() && !binding.argument.isReal())
        add(binding.argument);
      for (const Target &target : targetsOf(binding.argument)) {
        const Object &buffer = trace.objects[target.object];
        std::ranges::for_each(std::array{withoutStatuses(target.guard), target.offset,
                                         trace.sizeOf(target.object, *launch)},
                              add);
        key.insert(key.end(), {std::ranges::find(objects, target.object) - objects.begin(),
                               buffer.isOpaque ? -1 : static_cast<int64_t>(buffer.space)});
        objects.push_back(target.object);
      }
      key.push_back(-2);
    }
    // The way to a launch limits only the values that are open.
    if (!isConstant)
      add(happens(*launch));
    if (seen.insert(std::move(key)).second)
      distinct.push_back(launch);
  }
  return distinct;
}

int64_t staticSharedBytes(const Trace &trace, const Walk &kernel) {
  std::set<ObjectId> arrays;
  for (const Access &access : kernel.all<Access>())
    arrays.insert(access.object);
  int64_t bytes = 0;
  for (const ObjectId id : arrays)
    if (const Object &array = trace.objects[id];
        array.space == Space::Shared && array.size.exists())
      bytes += static_cast<int64_t>(array.size->range.low);
  return bytes;
}

Term happens(const Launch &launch) {
  const Term condition = withoutStatuses(launch.path());
  if (!volumeOf(launch.block).has(trait::iteration) && !volumeOf(launch.grid).has(trait::iteration))
    return condition;
  return forAll(condition, [](Term atom) { return atom.has(trait::unknown); });
}

bool isDispatchedOn(const Launch &launch, int64_t threads) {
  const auto namesSize = [&](Term atom) { return atom.is(Op::Equal) && atom[1].equals(threads); };
  return llvm::any_of(impliedLiterals(launch.condition, namesSize), std::mem_fn(&Literal::holds));
}

std::string describeIndex(const Extent &index, const Extent &extent) {
  const llvm::ArrayRef<int64_t> parts = usedAxes(index, extent);
  return llvm::formatv(parts.size() == 1 ? "{0}" : "({0})",
                       llvm::make_range(parts.begin(), parts.end()));
}

std::string describeExtent(const Extent &extent) {
  const llvm::ArrayRef<int64_t> parts = usedAxes(extent, extent);
  return llvm::formatv("{0:$[ x ]}", llvm::make_range(parts.begin(), parts.end()));
}

std::string describeExtent(const Assignment &witness, const Dim3 &extent) {
  return describeExtent(valuesOf(witness, extent));
}

std::string describeIndex(const Assignment &witness, const Dim3 &index, const Dim3 &extent) {
  return describeIndex(valuesOf(witness, index), valuesOf(witness, extent));
}

std::optional<Rounding> quotientOf(Term term) {
  term = withoutCasts(term);
  if (term.is(Op::Div))
    return Rounding{toOffset(term[0]), toOffset(term[1])};
  if (term.is(Op::Shr) && term[1].is(Op::Constant) && Range{1, 30}.contains(term[1]->range))
    return Rounding{toOffset(term[0]), term.pool().constant(Wide{1} << term[1]->value)};
  return std::nullopt;
}

std::optional<Rounding> roundingOf(Term extent) {
  extent = withoutCasts(extent);
  if (const std::optional<Rounding> division = quotientOf(extent))
    return roundedByAdding(*division);
  if (extent.is(Op::Add)) {
    for (const unsigned side : {0, 1}) {
      const std::optional<Rounding> division = quotientOf(extent[side]);
      const Range extra = extent[1 - side]->range;
      if (division && extra.high == 1 && extra.low >= 0) {
        const bool stepsBack = Polynomial(division->items).constantPart() == -1;
        return Rounding{Polynomial(division->items + (stepsBack ? 1 : 0)).toTerm(), division->unit};
      }
    }
  }
  if (extent.is(Op::Select) || extent.is(Op::Min) || extent.is(Op::Max))
    for (const Term operand : llvm::drop_begin(extent->operands, extent.is(Op::Select) ? 1 : 0))
      if (operand.exists())
        if (std::optional<Rounding> rounding = roundingOf(operand))
          return rounding;
  return std::nullopt;
}

BoundLaunch::BoundLaunch(const Trace &trace, const Launch &launch, const Walk &kernel)
    : launch(launch), kernel(kernel), trace(trace) {
  TermPool &terms = launch.condition.pool();
  domain = happens(launch) && divisionsAreExact(launch.grid);
  domain = domain && !less(terms.constant(maxThreadsPerBlock), volumeOf(launch.block));
  const auto bindAxis = [&](Term index, Term size, Term extent, int64_t limit) {
    const Range range{0, std::clamp<Wide>(extent->range.high, 1, limit) - 1};
    const Term own = index.is(Op::Constant)
                         ? index
                         : terms.symbol(unsignedType, index->traits, terms.nameOf(index), range);
    if (!index.is(Op::Constant))
      bindings.replace(index, own);
    if (!size.is(Op::Constant))
      bindings.replace(size, extent);
    domain = domain && less(own, extent) && less(extent, Wide{limit} + 1);
    return own;
  };
  const ThreadSpace &threads = kernel.threads;
  for (size_t axis = 0; axis < 3; ++axis) {
    threadIdx[axis] = bindAxis(threads.threadIdx[axis], threads.blockDim[axis], launch.block[axis],
                               maxBlockExtent[axis]);
    blockIdx[axis] = bindAxis(threads.blockIdx[axis], threads.gridDim[axis], launch.grid[axis],
                              maxGridExtent[axis]);
  }
  for (const Binding &binding : launch.bindings) {
    if (binding.parameter.is(Op::Symbol))
      bindings.replace(binding.parameter, binding.argument);
    else if (binding.parameter.is(Op::Pointer) && binding.parameter != binding.argument)
      bindings.replace(terms.isPresent(binding.parameter.object()),
                       withoutStatuses(toBool(binding.argument)));
  }
}

std::optional<Term> argumentFor(const Launch &launch, ObjectId pointee) {
  for (const Binding &binding : launch.bindings)
    if (binding.parameter.is(Op::Pointer) && binding.parameter.object() == pointee)
      return binding.argument;
  return std::nullopt;
}

llvm::SmallVector<Target, 1> BoundLaunch::targetsOf(const Access &access) {
  if (const std::optional<Term> argument = argumentFor(launch, access.object))
    return warplint::targetsOf(advance(*argument, bindings(access.offset)));
  const Object &object = trace.objects[access.object];
  const bool isGlobalVariable =
      object.site != 0 && (object.space == Space::Device || object.space == Space::Managed);
  if (!isGlobalVariable)
    return {};
  return {{launch.condition.pool().boolean(true), access.object, bindings(access.offset)}};
}

} // namespace warplint
