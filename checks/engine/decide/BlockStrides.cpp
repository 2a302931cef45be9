#include "engine/decide/BlockStrides.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"
#include "engine/symbolic/Polynomial.h"

namespace warplint {
namespace {

constexpr Traits indexing = trait::anyThread | trait::anyBlock | trait::iteration;

/// The only comparison of the thread's index along the axis on the way to the write, if that is
/// `index < limit`.
Term soleGuardOf(const Access &write, unsigned axis) {
  const Traits own = trait::thread(axis) | trait::block(axis);
  std::vector<Term> atoms = atomsOf(write.condition);
  std::erase_if(atoms, [&](Term atom) { return !atom.hasDirectly(own); });
  const bool isGuard = atoms.size() == 1 && atoms[0].is(Op::Less) &&
                       !atoms[0].has((indexing & ~own) | trait::opaque) && !atoms[0][1].has(own) &&
                       implies(write.condition, atoms[0]);
  return isGuard ? atoms[0] : Term();
}

/// The write moves with the guarded index alone, and no other fills in for it.
bool isOnlyWriter(const Walk &kernel, const Access &write, Term index, unsigned axis) {
  const Traits own = trait::thread(axis) | trait::block(axis);
  const Polynomial address(write.offset);
  const std::optional<Polynomial> scale = address.slope(kernel.threads.threadIdx[axis]);
  const auto movesWithIndex = [&](const auto &part) { return part.has(own | trait::iteration); };
  return scale && !scale->isZero() && !write.offset.has(trait::opaque) &&
         (address - Polynomial(scale->toTerm() * toOffset(index)))
             .filter(movesWithIndex)
             .isZero() &&
         llvm::none_of(kernel.all<Access>(), [&](const Access &other) {
           return (other.writes() && other.object == write.object &&
                   other.offset != write.offset) ||
                  (!index.has(trait::block(axis)) && (other.offset.has(trait::block(axis)) ||
                                                      other.condition.has(trait::block(axis))));
         });
}

} // namespace

std::optional<Violated<WrongStride>> findWrongStride(const Trace &trace, Solver &solver,
                                                     const Launch &launch) {
  const Walk &kernel = *trace.kernelOf(launch);
  const ThreadSpace &threads = kernel.threads;
  const auto all = kernel.all<Access>();
  const auto write = llvm::find_if(all, [&](const Access &access) {
    const Space space = trace.objects[access.object].space;
    return access.kind == Access::Write && (space == Space::Device || space == Space::Managed);
  });
  for (unsigned axis = 0; axis < 3 && write != all.end(); ++axis) {
    const Term guard = launch.grid[axis].equals(1) ? Term() : soleGuardOf(*write, axis);
    if (!guard.exists())
      continue;
    const Polynomial index(guard[0]);
    const std::optional<Polynomial> perThread = index.slope(threads.threadIdx[axis]);
    const std::optional<Polynomial> perBlock = index.slope(threads.blockIdx[axis]);
    const auto isOfShape = [&](Term factor) {
      return llvm::is_contained(threads.blockDim, factor) ||
             llvm::is_contained(threads.gridDim, factor);
    };
    if (!perThread || !perBlock || !perThread->toTerm().equals(1) ||
        (*perBlock - Polynomial(threads.blockDim[axis])).isZero() ||
        !llvm::all_of(variablesOf(guard[0], trait::parameter), isOfShape) ||
        !isOnlyWriter(kernel, *write, guard[0], axis))
      continue;
    BoundLaunch bound(trace, launch, kernel);
    WrongStride found{
        axis, &write->get(), bound(perBlock->toTerm()), launch.block[axis], bound(guard[1]), {}};
    // With inputs, the grid must be made from the very size that the guard compares with.
    const std::optional<Rounding> division = roundingOf(launch.grid[axis]);
    const bool isMadeFromLimit =
        division && (Polynomial(division->items) - Polynomial(found.items)).isZero();
    const Term isEvidence =
        (isMadeFromLimit ? guard.like(1) : isFixed({launch.grid[axis], found.items})) &&
        (perBlock->constantPart() <= 1 ? guard.like(1) : isFixed(found.threads));
    std::optional<Assignment> values =
        solver.find(bound.domain && isEvidence && !equal(found.stride, found.threads) &&
                        less(found.threads, found.items) && !less(launch.grid[axis], 2) &&
                        inputsArePositive({found.items, found.threads}),
                    {isFixed(found.items), equal(found.items, toOffset(found.threads) * 4)});
    if (!values)
      continue;
    found.values = std::move(*values);
    const Ground ground = found.items.has(trait::opaque) ? Ground::OutOfSight
                                                         : groundOf({found.items, found.threads});
    return {{std::move(found), {Harm::Fault, ground}}};
  }
  return std::nullopt;
}

} // namespace warplint
