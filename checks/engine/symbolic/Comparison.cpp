// Builds comparisons in one spelling each, so that `n > 0` and `!(n < 1)` are the same atom.
#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Reals.h"
#include "engine/symbolic/TermPool.h"

namespace warplint {
namespace {

Term withoutWidening(Term term) {
  while (term.is(Op::Cast) && term->type.range().contains(term[0]->range))
    term = term[0];
  return term;
}

Term valueOf(TermPool &pool, Wide value) {
  return pool.constant(value, value < 0 ? offsetType : sizeType);
}

Term atom(Op op, Term left, Term right) {
  const auto plain = [](Term term) {
    return term.is(Op::Constant) ? valueOf(term.pool(), term->value) : term;
  };
  return left.pool().make(op, boolType, boolType.range(), plain(left), plain(right));
}

Term equalOverChoice(Term choice, Term other) {
  auto &cache = choice.pool().equalityCache();
  if (const auto found = cache.find({choice, other}); found != cache.end())
    return found->second;
  const Term then = equal(choice[1], other);
  const Term result = decide(choice[0], then, equal(choice[2], other));
  return cache[{choice, other}] = result;
}

Term equalAddresses(Term pointer, Term other) {
  TermPool &pool = pointer.pool();
  if (pointer.is(Op::Select))
    return equalOverChoice(pointer, other);
  if (other.is(Op::Select))
    return equalOverChoice(other, pointer);
  if (other.equals(0))
    return !pool.isPresent(pointer.object());
  if (other.is(Op::Pointer) && other->value == pointer->value)
    return equal(pointer[0], other[0]);
  if (other.is(Op::Pointer) && !pointer.has(trait::opaque) && !other.has(trait::opaque))
    return pool.boolean(false);
  return pointer->id < other->id ? atom(Op::Equal, pointer, other)
                                 : atom(Op::Equal, other, pointer);
}

} // namespace

Term equal(Term left, Term right) {
  if (left.isReal() || right.isReal())
    return realComparison(Op::Equal, left, right);
  left = withoutWidening(left);
  right = withoutWidening(right);
  TermPool &pool = left.pool();
  if (left == right)
    return pool.boolean(true);
  if (left.isAddress() || right.isAddress())
    return left.isAddress() ? equalAddresses(left, right) : equalAddresses(right, left);
  if (left->range.high < right->range.low || right->range.high < left->range.low)
    return pool.boolean(false);
  if (left.is(Op::Constant) && right.is(Op::Constant))
    return pool.boolean(true);
  if (left.is(Op::Constant) || (!right.is(Op::Constant) && left->id > right->id))
    std::swap(left, right);
  if (right.is(Op::Constant) && left->type == boolType)
    return right.isTrue() ? left : !left;
  if (right.is(Op::Constant) && left.is(Op::Select))
    return equalOverChoice(left, right);
  if (right.equals(0) && left.is(Op::Cast) && left->type.bits >= left[0]->type.bits)
    return equal(left[0], right);
  return atom(Op::Equal, left, right);
}

Term less(Term left, Term right) {
  if (left.isReal() || right.isReal())
    return realComparison(Op::Less, left, right);
  left = withoutWidening(left);
  right = withoutWidening(right);
  TermPool &pool = left.pool();
  if (left.is(Op::Pointer) && right.is(Op::Pointer) && left->value == right->value)
    return less(left[0], right[0]);
  if (left == right || left->range.low >= right->range.high)
    return pool.boolean(false);
  if (left->range.high < right->range.low)
    return pool.boolean(true);
  if (left.is(Op::Constant))
    return !less(right, left->value + 1);
  if (right.equals(left->range.low + 1))
    return equal(left, left->range.low);
  if (right.is(Op::Constant) && left.is(Op::Select) && left[1].is(Op::Constant) &&
      !left.isAddress()) {
    const Term then = less(left[1], right);
    return decide(left[0], then, less(left[2], right));
  }
  return atom(Op::Less, left, right);
}

Term equal(Term left, Wide right) { return equal(left, valueOf(left.pool(), right)); }

Term less(Term left, Wide right) { return less(left, valueOf(left.pool(), right)); }

} // namespace warplint
