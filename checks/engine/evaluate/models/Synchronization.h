// What the intrinsics that synchronise have in common with cooperative groups.
#pragma once

#include "engine/evaluate/models/Call.h"

namespace warplint {

Term barrier(Machine &machine, const Call &call, Barrier::Scope scope, int64_t groupSize = 0,
             Barrier::Strength strength = Barrier::Whole);
/// The result of a call in which threads exchange its arguments.
Term exchangedResult(Machine &machine, const Call &call);
/// A vote or a shuffle. `operands` are what follows the mask.
Term warpOperation(Machine &machine, const Call &call, Term mask, llvm::ArrayRef<Argument> operands,
                   Term width);
/// No term for a function of cooperative groups that has no model.
Term callGroups(Machine &machine, const Call &call);

} // namespace warplint
