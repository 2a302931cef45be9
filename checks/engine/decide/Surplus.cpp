#include "engine/decide/Surplus.h"

#include "engine/decide/Certainty.h"
#include "engine/symbolic/Polynomial.h"

namespace warplint {
namespace {

class Search {
public:
  Search(const Trace &trace, Solver &solver, BoundLaunch &bound, const Access &access,
         Target target)
      : solver(solver), bound(bound), launch(bound.launch), access(access), target(target),
        size(trace.objects[target.object].size),
        reached(bound.domain && target.guard && bound(surelyReachable(access.condition))) {}

  std::optional<Surplus> run(llvm::ArrayRef<unsigned> axes) {
    for (const unsigned axis : llvm::reverse(axes))
      if (const std::optional<Rounding> rounding = roundingOf(launch.grid[axis]))
        if (std::optional<Assignment> witness = forSomeInput(axis, *rounding))
          return Surplus{*witness, axis, target, rounding};
    if (size.exists())
      if (std::optional<Assignment> witness = forFixedValues())
        return Surplus{*witness, blamedAxis(*witness, axes), target, std::nullopt};
    return std::nullopt;
  }

private:
  Term overruns(Term offset) const { return less(size, offset + access.width()); }

  /// The access's offset with some of the launch's indices set to zero.
  Term offsetAtZero(std::initializer_list<llvm::ArrayRef<Term>> indexLists) const {
    Substitution zeros;
    for (const llvm::ArrayRef<Term> indices : indexLists)
      for (const Term index : indices)
        zeros.replace(index, index.like(0));
    return zeros(target.offset);
  }

  std::optional<Assignment> forFixedValues() {
    const Term overrun = overruns(target.offset);
    if (overrun.isFalse())
      return std::nullopt;
    std::vector<Term> values{size, target.offset};
    llvm::append_range(values, launch.grid);
    llvm::append_range(values, launch.block);
    // A guard that hangs on an input or an opaque value may be all that keeps the access in bounds.
    const Term guard = forAll(bound(surelyReachable(access.condition)), [](Term atom) {
      return atom.has(trait::opaque) &&
             atom.has(trait::anyThread | trait::anyBlock | trait::iteration);
    });
    const Term fault = overrun && !overruns(offsetAtZero({bound.threadIdx, bound.blockIdx})) &&
                       guard && isFixed(values) && isFixed(comparedValues(guard));
    const Term certain = forAll(fault, [](Term atom) { return atom.hasDirectly(trait::opaque); });
    return solver.find(reached && certain, {less(target.offset, size + access.width())});
  }

  /// The sides of the comparisons that involve a thread or an iteration.
  static std::vector<Term> comparedValues(Term condition) {
    std::vector<Term> values{condition.like(0)};
    for (const Term atom : atomsOf(condition))
      if (!atom.isVariable() && atom.has(trait::anyThread | trait::anyBlock | trait::iteration))
        values.insert(values.end(), {atom[0], atom[1]});
    return values;
  }

  /// A block steps over rows of some width only if its threads step over the same rows.
  bool sharesStrides(const Polynomial &perBlock, const Polynomial &inBlock) const {
    const std::vector<Term> known = variablesOf(inBlock.toTerm(), trait::parameter);
    return llvm::all_of(variablesOf(perBlock.toTerm(), trait::parameter), [&](Term factor) {
      return llvm::is_contained(known, factor) ||
             llvm::is_contained(bound.kernel.threads.blockDim, factor);
    });
  }

  /// With no buffer in sight: the thread's item, counted in the grid's own units, is past the last.
  Term passesLastItem(unsigned axis, const Rounding &rounding) {
    const ThreadSpace &threads = bound.kernel.threads;
    const Polynomial address(access.offset);
    const std::optional<Polynomial> slope = address.slope(threads.blockIdx[axis]);
    const Polynomial inBlock =
        address.filter([](const auto &part) { return part.has(trait::anyThread); });
    if (!slope || slope->toTerm().has(trait::anyThread) || inBlock.toTerm().has(trait::anyBlock) ||
        !sharesStrides(*slope, inBlock))
      return reached.like(0);
    const Term stride = bound(slope->toTerm());
    const Term within = bound(inBlock.toTerm());
    return equal(stride % rounding.unit, 0) && !less(within, 1) && less(within, stride) &&
           !less(within * rounding.unit, rounding.items % rounding.unit * stride);
  }

  std::optional<Assignment> forSomeInput(unsigned axis, const Rounding &rounding) {
    // An opaque size is related to the grid only if both come from the same opaque values.
    if (size.exists() &&
        variablesOf(size, trait::opaque) != variablesOf({size, rounding.items}, trait::opaque))
      return std::nullopt;
    if (size.exists() && size.has(trait::opaque) && !rounding.items.has(trait::opaque))
      return std::nullopt;
    const Term fault = size.exists()
                           ? overruns(target.offset) && !overruns(offsetAtZero({bound.threadIdx}))
                           : passesLastItem(axis, rounding);
    std::vector<Term> sizes{rounding.items, rounding.unit, target.offset};
    if (size.exists())
      sizes.push_back(size);
    const Term goal = reached && fault && inputsArePositive(sizes) &&
                      equal(toOffset(bound.blockIdx[axis]) + 1, launch.grid[axis]) &&
                      !equal(rounding.items % rounding.unit, 0);
    Term areSmall = goal.like(1);
    for (const Term input : variablesOf(sizes, trait::input | trait::opaque))
      areSmall = areSmall && less(input, Wide{maxThreadsPerBlock} * 2);
    std::vector<Term> wishes{equal(rounding.items, rounding.unit + 1), areSmall};
    if (size.exists())
      wishes.push_back(less(target.offset, size + access.width()));
    else
      wishes.push_back(equal(bound.threadIdx[axis], rounding.items % rounding.unit));
    return solver.find(goal, wishes);
  }

  unsigned blamedAxis(const Assignment &witness, llvm::ArrayRef<unsigned> axes) const {
    for (const unsigned axis : llvm::reverse(axes))
      if (!witness.holds(overruns(offsetAtZero({bound.threadIdx[axis], bound.blockIdx[axis]}))))
        return axis;
    return axes.front();
  }

  Solver &solver;
  BoundLaunch &bound;
  const Launch &launch;
  const Access &access;
  Target target;
  Term size;
  Term reached;
};

} // namespace

std::vector<Term> guardsOn(Term condition, Traits axis) {
  std::vector<Term> guards;
  const auto involvesAxis = [&](Term atom) { return !atom.isVariable() && atom.hasDirectly(axis); };
  for (const auto &[atom, holds] : impliedLiterals(condition, involvesAxis)) {
    const bool isBound = atom.is(Op::Less) ? atom[holds ? 0 : 1].hasDirectly(axis) : holds;
    if (isBound)
      guards.push_back(atom);
  }
  return guards;
}

std::vector<unsigned> unguardedAxes(const Access &access) {
  const Term offset = access.offset;
  std::vector<unsigned> axes;
  if (offset.has(trait::opaque) || !offset.has(trait::anyThread) || access.width() == 0)
    return axes;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const Traits index = offset.has(trait::anyBlock) ? trait::block(axis) : trait::thread(axis);
    if (offset.has(index) && guardsOn(access.condition, index).empty())
      axes.push_back(axis);
  }
  return axes;
}

std::optional<Surplus> findSurplus(const Trace &trace, Solver &solver, BoundLaunch &launch,
                                   const Access &access) {
  const std::vector<unsigned> axes = unguardedAxes(access);
  if (axes.empty())
    return std::nullopt;
  for (const Target &target : launch.targetsOf(access))
    if (std::optional<Surplus> surplus = Search(trace, solver, launch, access, target).run(axes))
      return surplus;
  return std::nullopt;
}

} // namespace warplint
