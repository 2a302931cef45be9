#include "engine/decide/prove/Questions.h"

namespace warplint {
namespace {

/// Past this many, the gaps between the distances at which two bundles overlap are not kept.
constexpr size_t mostDistances = 160;

Term overlaps(Term distance, const Bundle &one, const Bundle &other) {
  std::vector<Range> distances;
  for (const Range &first : one.spans)
    for (const Range &second : other.spans)
      distances.push_back({second.low - first.high + 1, second.high - first.low});
  distances = joined(std::move(distances));
  if (distances.size() > mostDistances)
    distances = {{distances.front().low, distances.back().high}};
  Term any = distance.pool().boolean(false);
  for (const Range &range : distances)
    any = any || (!less(distance, range.low) && less(distance, range.high));
  return any;
}

Proof leanFirst(bool isLeanDifferent, llvm::function_ref<Proof(bool isLean)> refute) {
  if (isLeanDifferent && refute(true).outcome == Proof::Impossible)
    return {Proof::Impossible, {}};
  return refute(false);
}

} // namespace

bool mayConflict(const Trace &trace, const Bundle &one, const Bundle &other) {
  const Access &first = one.first();
  const Access &second = other.first();
  if (first.kind == Access::Atomic && second.kind == Access::Atomic)
    return isGlobal(trace, first) && (first.isBlockWide || second.isBlockWide);
  return first.writes() || second.writes();
}

Proof refuteMeeting(SymbolicLaunch &launch, const Phases &phases, const Bundle &one,
                    const Bundle &other, Term also) {
  const Access &first = one.first();
  const Access &second = other.first();
  const bool isOneObject = first.object == second.object;
  SymbolicThread &thread = isShared(launch.anatomy.trace, first) ? launch.sibling : launch.stranger;
  const auto refuteAt = [&](Term guard, Term firstStart, Term secondStart) -> Proof {
    const Term unordered = phases.areUnordered(launch, first, thread, second) && guard;
    if (unordered.isFalse())
      return {Proof::Impossible, {}};
    return leanFirst(
        SymbolicLaunch::hasLeanVisit(one) || SymbolicLaunch::hasLeanVisit(other), [&](bool isLean) {
          const std::array visits{launch.visitOf(launch.first, one, isLean),
                                  launch.visitOf(thread, other, isLean), launch.measure(firstStart),
                                  launch.measure(secondStart)};
          const Term distance =
              (visits[0].offset + visits[2].offset) - (visits[1].offset + visits[3].offset);
          return launch.refute(unordered && overlaps(distance, one, other), visits);
        });
  };
  also = also.exists() ? also : first.condition.like(1);
  if (isOneObject)
    return refuteAt(also, first.offset.like(0), first.offset.like(0));
  for (const Home &home : launch.homesOf(first.object))
    for (const Home &same : launch.homesOf(second.object))
      if (home.buffer == same.buffer)
        if (Proof proof = refuteAt(also && home.guard && same.guard, home.start, same.start);
            proof.outcome != Proof::Impossible)
          return proof;
  return {Proof::Impossible, {}};
}

Proof refuteOverrun(SymbolicLaunch &launch, const Bundle &bundle) {
  for (const Home &home : launch.homesOf(bundle.first().object)) {
    Proof proof = leanFirst(SymbolicLaunch::hasLeanVisit(bundle), [&](bool isLean) {
      const std::array visits{launch.visitOf(launch.first, bundle, isLean),
                              launch.measure(home.start), launch.measure(home.size)};
      const Term offset = visits[0].offset + visits[1].offset;
      const Term leaves = less(offset, -bundle.spans.front().low) ||
                          less(visits[2].offset, offset + bundle.spans.back().high);
      return launch.refute(leaves && home.guard, visits);
    });
    if (proof.outcome != Proof::Impossible)
      return proof;
  }
  return {Proof::Impossible, {}};
}

} // namespace warplint
