// A pointer term is a guarded set of (object, byte offset).
#pragma once

#include "engine/symbolic/TermPool.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace warplint {

struct Target {
  Term guard;
  ObjectId object = 0;
  Term offset;
};

/// The objects that a pointer may point into. Their guards exclude each other; null is left out.
llvm::SmallVector<Target, 1> targetsOf(Term pointer);

/// Rebuilds a pointer from what `change` makes of each of its alternatives.
Term mapAlternatives(Term pointer, llvm::function_ref<Term(Term)> change);

Term advance(Term pointer, Term bytes);
inline Term advance(Term pointer, int64_t bytes) {
  return bytes == 0 ? pointer : advance(pointer, pointer.pool().constant(bytes));
}

/// select() for pointers: lists each object once, however often pointers are merged.
Term selectAddress(Term condition, Term then, Term otherwise);

} // namespace warplint
