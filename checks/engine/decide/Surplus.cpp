#include "engine/decide/Surplus.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Exemptions.h"
#include "engine/symbolic/Polynomial.h"

namespace warplint {
namespace {

class Search {
public:
  Search(const Trace &trace, Solver &solver, BoundLaunch &bound, const Access &access,
         Target target)
      : solver(solver), bound(bound), launch(bound.launch), access(access), target(target),
        size(trace.sizeOf(target.object, launch)),
        reached(bound.domain && target.guard && bound(surelyReachable(access.condition))) {}

  std::optional<Surplus> run(llvm::ArrayRef<unsigned> axes) {
    for (const unsigned axis : llvm::reverse(axes))
      if (const std::optional<Rounding> rounding = roundingOf(launch.grid[axis]))
        if (std::optional<Assignment> witness = forSomeInput(axis, *rounding))
          return Surplus{&bound, *witness, axis, target, rounding};
    if (size.exists())
      if (std::optional<Assignment> witness = forFixedValues())
        return Surplus{&bound, *witness, blamedAxis(*witness, axes), target, std::nullopt};
    for (const unsigned axis : size.exists() ? axes : llvm::ArrayRef<unsigned>())
      if (std::optional<Assignment> witness = forUnrelatedInputs(axis))
        return Surplus{&bound, *witness, axis, target, std::nullopt, {}, true};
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

  /// The grid comes from one input and the buffer from another, and no test relates them.
  std::optional<Assignment> forUnrelatedInputs(unsigned axis) {
    const Term extent = launch.grid[axis];
    const auto mentions = [](Term term, llvm::ArrayRef<Term> inputs) {
      return llvm::any_of(variablesOf(term, trait::input),
                          [&](Term one) { return llvm::is_contained(inputs, one); });
    };
    const auto isChoice = [](Term part) { return part.is(Op::Select) && part->type != boolType; };
    // Options that both have defaults share only the test of whether they were given.
    const auto valuesOf = [&](Term term) {
      std::vector<Term> inputs = variablesOf(term, trait::input);
      for (const Term choice : partsOf(term, trait::input, isChoice))
        if (const std::vector<Term> tested = variablesOf(choice[0], trait::input);
            !mentions(choice[1], tested) && !mentions(choice[2], tested))
          std::erase_if(inputs, [&](Term one) { return llvm::is_contained(tested, one); });
      return inputs;
    };
    // That two tensors match is a common contract.
    if (extent.has(trait::opaque) || size.has(trait::opaque | trait::tensor) ||
        !access.offset.has(trait::block(axis)) || valuesOf(extent).empty() ||
        valuesOf(size).empty() || mentions(size, valuesOf(extent)) ||
        llvm::any_of(atomsOf(reached), [&](Term atom) {
          return mentions(atom, valuesOf(extent)) && mentions(atom, valuesOf(size));
        }))
      return std::nullopt;
    return solver.find(reached && overruns(target.offset) &&
                           !overruns(offsetAtZero({bound.blockIdx})) &&
                           inputsArePositive({extent, size}),
                       {equal(extent, 2), less(target.offset, size + access.width())});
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

/// A kernel that guards its other accesses may mean this one to cover a padded or per-thread
/// buffer.
bool mayBeDeliberate(const Walk &kernel, const Access &access, unsigned axis) {
  return llvm::any_of(kernel.all<Access>(), [&](const Access &other) {
    const std::vector<Term> guards = guardsOn(other.condition, trait::block(axis));
    return other.object != access.object && !guards.empty() &&
           ((access.writes() && !other.writes()) || guards.front().has(trait::iteration));
  });
}

/// A kernel that steps through a size tile by tile and guards nothing is written for whole tiles.
/// It does not contradict itself; whether it goes wrong is up to its callers.
bool takesWholeTiles(const Walk &kernel) {
  const auto stepsByTiles = [&](const Repeat &loop) {
    const auto body = llvm::ArrayRef(kernel.events).slice(loop.order, loop.end - loop.order);
    return loop.enters.has(trait::parameter) && !loop.enters.has(trait::anyThread) &&
           llvm::any_of(body, [](const AnyEvent &event) {
             return std::holds_alternative<Barrier>(event) || mayOrderBlock(event);
           });
  };
  return llvm::any_of(kernel.all<Repeat>(), stepsByTiles) &&
         llvm::none_of(kernel.all<Access>(), [](const Access &access) {
           return access.condition.hasDirectly(trait::anyBlock);
         });
}

/// Whoever runs a program may pass anything, but a function's callers may keep a contract.
bool isInMain(const Trace &trace, const Launch &launch) {
  return hostOf(trace, launch).kind == Walk::Main;
}

Provenance provenanceOf(const Trace &trace, const Surplus &surplus, const Access &access,
                        bool isSizeKnown) {
  const Walk &kernel = surplus.bound->kernel;
  const Provenance provenance{Harm::Fault, isSizeKnown ? groundOf(surplus.sizes) : Ground::Input};
  if (surplus.isUnrelated && !isInMain(trace, surplus.bound->launch))
    return provenance.restingOn(Ground::OutOfSight);
  if (!surplus.rounding)
    return provenance;
  if (!isSizeKnown && takesWholeTiles(kernel))
    return excused(provenance, Exemption::WholeTiles);
  if (!isSizeKnown && mayBeDeliberate(kernel, access, surplus.axis))
    return excused(provenance, Exemption::PaddedBuffer);
  const bool isOpaque =
      llvm::any_of(surplus.sizes, [](Term size) { return size.has(trait::opaque); });
  return isOpaque ? provenance.restingOn(Ground::OutOfSight) : provenance;
}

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

std::vector<const Access *> unguardedAccesses(const Trace &trace, const Walk &kernel) {
  std::map<std::tuple<bool, SiteId, ObjectId>, std::pair<const Access *, const Access *>> ends;
  for (const Access &access : kernel.all<Access>()) {
    const Space space = trace.objects[access.object].space;
    if (space == Space::Device || space == Space::Managed)
      ends.try_emplace({!access.writes(), access.site, access.object}, &access, &access)
          .first->second.second = &access;
  }
  std::vector<const Access *> suspects;
  for (const auto &[key, pair] : ends)
    for (const Access *access : {pair.first, pair.second})
      if (!unguardedAxes(*access).empty() && (suspects.empty() || suspects.back() != access))
        suspects.push_back(access);
  return suspects;
}

Verdict<Surplus> findSurplus(const Trace &trace, Solver &solver, BoundLaunch &launch,
                             const Access &access) {
  const std::vector<unsigned> axes = unguardedAxes(access);
  const size_t limitsBefore = solver.limitsReached().size();
  for (const Target &target :
       axes.empty() ? llvm::SmallVector<Target, 1>() : launch.targetsOf(access)) {
    std::optional<Surplus> surplus = Search(trace, solver, launch, access, target).run(axes);
    if (!surplus)
      continue;
    const Term size = trace.sizeOf(target.object, launch.launch);
    llvm::append_range(surplus->sizes, launch.launch.grid);
    surplus->sizes.push_back(target.offset);
    if (size.exists())
      surplus->sizes.push_back(size);
    return Violated<Surplus>{*surplus, provenanceOf(trace, *surplus, access, size.exists())};
  }
  if (solver.limitsReached().size() > limitsBefore)
    return Reason{Reason::Cap, std::string(solver.limitsReached().back())};
  return Reason{Reason::Sample, "the solver found no thread past the end"};
}

const Binding *boundFor(const Trace &trace, const Surplus &surplus, Term index) {
  BoundLaunch &bound = *surplus.bound;
  const Term own = bound(index);
  const Polynomial address(surplus.target.offset);
  const auto slopeOf = [](const Polynomial &sum, Term variable) {
    return variable.is(Op::Constant) ? std::nullopt : sum.slope(variable);
  };
  const auto isSame = [](Term left, Term right) {
    return (Polynomial(left) - Polynomial(right)).isZero();
  };
  // Where the index ends in bytes: at the end of the buffer, or at the next row.
  std::vector<Term> ends;
  if (const Term size = trace.sizeOf(surplus.target.object, bound.launch); size.exists())
    ends.push_back(size);
  for (unsigned axis = 0; axis < 3; ++axis)
    for (const Term other : {bound.threadIdx[axis], bound.blockIdx[axis]})
      if (const auto pitch = slopeOf(address, other);
          pitch && axis != surplus.axis && !pitch->isZero())
        ends.push_back(pitch->toTerm());
  const auto bytes = slopeOf(address, bound.threadIdx[surplus.axis]);
  const auto perThread = slopeOf(Polynomial(own), bound.threadIdx[surplus.axis]);
  const auto perBlock = slopeOf(Polynomial(own), bound.blockIdx[surplus.axis]);
  const Binding *best = nullptr;
  for (const Binding &binding : bound.launch.bindings) {
    const Term value = binding.argument;
    if (value.isAddress() || value.isReal() || value->type == boolType ||
        surplus.witness[value] < 1 || surplus.witness[value] > surplus.witness[own])
      continue;
    if (surplus.rounding && isSame(value, surplus.rounding->items) && perBlock &&
        isSame(perBlock->toTerm(), surplus.rounding->unit))
      return &binding;
    const auto endsThere = [&](Term end) {
      return isSame(toOffset(value) * bytes->toTerm(), end * perThread->toTerm());
    };
    if (best == nullptr && bytes && perThread && llvm::any_of(ends, endsThere))
      best = &binding;
  }
  return best;
}

} // namespace warplint
