#include "engine/decide/prove/Phases.h"

#include "engine/symbolic/Logic.h"

namespace warplint {
namespace {

bool isOpaque(Term atom) { return atom.has(trait::opaque); }

Term areEqual(const Dim3 &left, const Dim3 &right) {
  return equal(left[0], right[0]) && equal(left[1], right[1]) && equal(left[2], right[2]);
}

} // namespace

Phases::Phases(const Anatomy &anatomy) : anatomy(anatomy) {
  Barriers divergent;
  for (const Barrier &barrier : anatomy.kernel.all<Barrier>()) {
    // Threads that skip one barrier pair the others up wrongly.
    if (barrier.scope == Barrier::Group && barrier.strength == Barrier::Whole) {
      ofGroups[barrier.groupSize].push_back(&barrier);
      if (!isUniform(barrier, barrier.groupSize <= warpSize ? trait::lane : trait::varying))
        divergent.push_back(&barrier);
    }
    if (barrier.scope != Barrier::Block && barrier.scope != Barrier::Grid)
      continue;
    ofBlock.push_back(&barrier);
    isDivergent = isDivergent || !isUniform(barrier, trait::varying);
    if (barrier.scope != Barrier::Grid)
      continue;
    ofGrid.push_back(&barrier);
    isDivergent = isDivergent || !isUniform(barrier, trait::anyBlock | trait::opaque);
  }
  if (isDivergent)
    ofBlock = ofGrid = {};
  for (const Barrier *barrier : divergent)
    ofGroups.erase(barrier->groupSize);
}

/// A thread that has left the kernel counts as having arrived.
bool Phases::isUniform(const Barrier &barrier, Traits differing) const {
  const auto loops = anatomy.loopsAround(barrier);
  const auto agreeOn = [&](Term condition, uint32_t order) {
    if (!condition.has(differing))
      return true;
    Term hasLeft = condition.like(0);
    for (const ThreadExit &exit : anatomy.kernel.all<ThreadExit>())
      if (exit.order < order)
        hasLeft = hasLeft || exit.condition;
    Substitution isReached;
    for (const Repeat *loop : loops)
      for (const Term premise : loop->premises)
        isReached.replace(premise, premise.like(1));
    return !isReached(within(condition, !hasLeft)).has(differing);
  };
  return agreeOn(barrier.condition, barrier.order) && llvm::all_of(loops, [&](const Repeat *loop) {
           return loop->continues.exists() && agreeOn(loop->continues, loop->end);
         });
}

/// Holds only where the thread surely passes a barrier between the two places. Of a loop that its
/// access is not in, only the first iteration counts.
Term Phases::passesAny(const Barriers &barriers, const Side &side, uint32_t from,
                       uint32_t to) const {
  Term passes = side.access.condition.like(0);
  for (const Barrier *barrier : barriers) {
    if (barrier->order < from || barrier->order >= to || passes.isTrue())
      continue;
    Term condition = barrier->condition;
    const auto loops = anatomy.loopsAround(*barrier);
    for (const Repeat *loop : llvm::reverse(loops)) {
      if (llvm::is_contained(side.loops, loop))
        break;
      const Term own = within(condition, loop->condition);
      condition = loop->condition &&
                  forAll(substituted(own, loop->iteration, loop->iteration.like(0)), isOpaque);
    }
    passes = passes || forAll(within(condition, side.access.condition), isOpaque);
  }
  return side.thread(passes);
}

bool Phases::passesEachTime(const Barriers &barriers, const Repeat &loop) const {
  return llvm::any_of(barriers, [&](const Barrier *barrier) {
    const auto loops = anatomy.loopsAround(*barrier);
    return !loops.empty() && loops.back() == &loop && implies(loop.continues, barrier->condition);
  });
}

/// The thread gets from that place to its access with no barrier.
Term Phases::comesDirectly(const Barriers &barriers, const Side &side, uint32_t from) const {
  Term comes = !passesAny(barriers, side, from, side.access.order);
  for (const Repeat *loop : side.loops)
    if (loop->order >= from && passesEachTime(barriers, *loop))
      comes = comes && equal(side.thread(loop->iteration), 0);
  return comes;
}

Term Phases::sharePhase(const Barriers &barriers, const Side &one, const Side &other) const {
  Term areLevel = one.access.condition.like(1);
  if (barriers.empty())
    return areLevel;
  Term share = !areLevel;
  size_t depth = 0;
  for (; depth < std::min(one.loops.size(), other.loops.size()) &&
         one.loops[depth] == other.loops[depth];
       ++depth) {
    const Repeat &loop = *one.loops[depth];
    for (const auto &[early, late] : {std::tie(one, other), std::tie(other, one)}) {
      const Term sooner = early.thread(loop.iteration);
      const Term later = late.thread(loop.iteration);
      const Term follows =
          passesEachTime(barriers, loop) ? equal(sooner + 1, later) : less(sooner, later);
      share = share ||
              (areLevel && follows && !passesAny(barriers, early, early.access.order, loop.end) &&
               comesDirectly(barriers, late, loop.order + 1));
    }
    areLevel = areLevel && equal(one.thread(loop.iteration), other.thread(loop.iteration));
  }
  const uint32_t middle = depth < one.loops.size() ? one.loops[depth]->end : one.access.order;
  return share || (areLevel && !passesAny(barriers, one, one.access.order, middle) &&
                   comesDirectly(barriers, other, middle));
}

Term Phases::areUnordered(SymbolicLaunch &launch, const Access &one, SymbolicThread &second,
                          const Access &other) const {
  SymbolicThread &first = launch.first;
  const Side early{first, one, anatomy.loopsAround(one)};
  const Side late{second, other, anatomy.loopsAround(other)};
  Term inBlock = !areEqual(first.threadIdx, second.threadIdx) && sharePhase(ofBlock, early, late);
  for (const auto &[size, barriers] : ofGroups)
    inBlock = inBlock && (sharePhase(barriers, early, late) ||
                          !equal(rankOf(first.threadIdx, launch.blockDim) / size,
                                 rankOf(second.threadIdx, launch.blockDim) / size));
  const bool areAtomics = one.kind == Access::Atomic && other.kind == Access::Atomic;
  return select(areEqual(first.blockIdx, second.blockIdx), areAtomics ? inBlock.like(0) : inBlock,
                sharePhase(ofGrid, early, late));
}

} // namespace warplint
