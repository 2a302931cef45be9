#include "engine/symbolic/Pointers.h"

#include "engine/symbolic/Logic.h"

#include <algorithm>

namespace warplint {
namespace {

struct Alternative {
  Term guard;
  Term value;
};
using Alternatives = llvm::SmallVector<Alternative, 4>;

bool isChoice(Term pointer) { return pointer.is(Op::Select) && pointer.isAddress(); }

void add(Alternatives &all, Term guard, Term value) {
  if (guard.isFalse())
    return;
  for (Alternative &known : all) {
    const bool sameObject =
        known.value.is(Op::Pointer) && value.is(Op::Pointer) && known.value->value == value->value;
    if (!sameObject && known.value != value)
      continue;
    known.guard = known.guard || guard;
    if (sameObject)
      known.value = value.pool().pointer(
          value.object(), select(within(guard, known.guard), value[0], known.value[0]));
    return;
  }
  all.push_back({guard, value});
}

void collect(Alternatives &all, Term guard, Term pointer) {
  for (; isChoice(pointer); pointer = pointer[2]) {
    add(all, guard && pointer[0], pointer[1]);
    guard = guard && !pointer[0];
  }
  add(all, guard, pointer);
}

} // namespace

llvm::SmallVector<Target, 1> targetsOf(Term pointer) {
  const Term always = pointer.pool().boolean(true);
  if (pointer.is(Op::Pointer))
    return {{always, pointer.object(), pointer[0]}};
  Alternatives all;
  collect(all, always, pointer);
  llvm::SmallVector<Target, 1> targets;
  for (const auto &[guard, value] : all)
    if (value.is(Op::Pointer))
      targets.push_back({guard, value.object(), value[0]});
  return targets;
}

Term mapAlternatives(Term pointer, llvm::function_ref<Term(Term)> change) {
  if (!isChoice(pointer))
    return change(pointer);
  const Term first = change(pointer[1]);
  const Term rest = mapAlternatives(pointer[2], change);
  return first == pointer[1] && rest == pointer[2] ? pointer : select(pointer[0], first, rest);
}

Term advance(Term pointer, Term bytes) {
  const Term distance = toOffset(bytes);
  return mapAlternatives(pointer, [&](Term one) {
    if (one.is(Op::Pointer))
      return one.pool().pointer(one.object(), one[0] + distance);
    return one.equals(0) && !distance.is(Op::Constant) ? one : one + distance;
  });
}

Term selectAddress(Term condition, Term then, Term otherwise) {
  Alternatives all;
  collect(all, condition, then.equals(0) ? cast(then, pointerType) : then);
  collect(all, !condition, otherwise.equals(0) ? cast(otherwise, pointerType) : otherwise);
  if (all.empty())
    return then;
  std::ranges::sort(all, {}, [](const Alternative &one) { return one.value->id; });
  Term result = all.front().value;
  Term covered = all.front().guard;
  for (const auto &[guard, value] : llvm::drop_begin(all)) {
    covered = covered || guard;
    result = condition.pool().make(Op::Select, pointerType, pointerType.range(),
                                   within(guard, covered), value, result);
  }
  return result;
}

} // namespace warplint
