// What the intrinsics that synchronise have in common with cooperative groups.
#pragma once

#include "engine/evaluate/models/Call.h"

namespace warplint {

/// The result of a call in which threads exchange its arguments.
Term exchangedResult(Machine &machine, const Call &call);
/// A vote or a shuffle. `operands` are what follows the mask.
Term warpOperation(Machine &machine, const Call &call, Term mask, llvm::ArrayRef<Argument> operands,
                   Term width);
/// What a value has once threads have exchanged it.
inline constexpr Traits exchangeTraits = trait::lane | trait::varying | trait::shuffled;
/// Records the operation. Gives its result where that is exact, and otherwise no term.
Term exchangeInWarp(Machine &machine, const WarpOp &operation, bool isBarrier, SiteId site,
                    int64_t lanes = warpSize);

/// For a cooperative group that a library is given: the thread's rank, if known; and its barrier.
Term rankInGroup(Machine &machine, const Argument &group);
void syncGroup(Machine &machine, const Argument &group, SiteId site);
/// No term for a function of cooperative groups that has no model.
Term callGroups(Machine &machine, const Call &call);

} // namespace warplint
