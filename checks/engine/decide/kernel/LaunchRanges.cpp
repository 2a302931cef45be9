#include "engine/decide/kernel/LaunchRanges.h"

#include "engine/decide/Launches.h"
#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Pointers.h"

namespace warplint {
namespace {

/// Wider than any product of two values, as far as Range tells those apart.
constexpr ScalarType unbounded{ScalarType::Signed, 120};

/// Ranges that do not meet belong to code that is not reached, of which nothing is claimed.
Range meet(Range range, Range bounds) {
  const Range both{std::max(range.low, bounds.low), std::min(range.high, bounds.high)};
  return both.low <= both.high ? both : range;
}

} // namespace

LaunchRanges::LaunchRanges(const Trace &trace, const Walk &kernel, const Launch *launch)
    : trace(trace), launch(launch) {
  if (launch == nullptr)
    return;
  const auto bindAxis = [&](Term index, Term size, Term extent) {
    variables[size] = meet(size->range, extent->range);
    variables[index] = meet(index->range, {0, extent->range.high - 1});
  };
  const ThreadSpace &threads = kernel.threads;
  for (size_t axis = 0; axis < 3; ++axis) {
    bindAxis(threads.threadIdx[axis], threads.blockDim[axis], launch->block[axis]);
    bindAxis(threads.blockIdx[axis], threads.gridDim[axis], launch->grid[axis]);
  }
  for (const Binding &binding : launch->bindings)
    if (binding.parameter.is(Op::Symbol))
      variables[binding.parameter] = meet(binding.parameter->range, binding.argument->range);
}

std::optional<Range> LaunchRanges::roomOf(ObjectId object) const {
  const Object &own = trace.objects[object];
  if (own.isDynamicShared && launch != nullptr)
    return Range{0, launch->sharedBytes->range.low};
  if (own.size.exists() && !own.isOpaque && !own.isDynamicShared)
    return Range{0, own.size->range.low};
  const std::optional<Term> argument =
      launch != nullptr ? argumentFor(*launch, object) : std::nullopt;
  if (!argument)
    return std::nullopt;
  std::optional<Range> room;
  for (const Target &target : targetsOf(*argument)) {
    const Term size = trace.sizeOf(target.object, *launch);
    if (trace.objects[target.object].isOpaque || !size.exists())
      return std::nullopt;
    const Range start = target.offset->range;
    const Range one{-start.low, size->range.low - start.high};
    room = room ? Range{std::max(room->low, one.low), std::min(room->high, one.high)} : one;
  }
  return room;
}

Range LaunchRanges::rangeOf(Ranges &known, Term term) const {
  if (const auto found = known.find(term); found != known.end())
    return found->second;
  if (term.isVariable() || term.is(Op::Constant) || term.isReal() || term->type == boolType)
    return variables.lookup_or(term, term->range);
  const Range whole = term->type.range();
  Range range = rangeOf(known, term[term.is(Op::Select) ? 2 : 0]);
  if (term.is(Op::Select)) {
    const Range then = rangeOf(known, term[1]);
    range = {std::min(range.low, then.low), std::max(range.high, then.high)};
  } else if (!term.is(Op::Cast)) {
    range = applyToRanges(term->op, unbounded, range, rangeOf(known, term[1]));
    if (term.has(trait::iteration) && term->type.kind == ScalarType::Signed && !term.is(Op::Shl))
      range = meet(range, whole);
  }
  return known[term] = whole.contains(range) ? range : whole;
}

void LaunchRanges::narrow(Ranges &known, Term term, Range bounds) const {
  const Range range = meet(rangeOf(known, term), bounds);
  known[term] = range;
  if (term.is(Op::Cast) && term->type.range().contains(rangeOf(known, term[0])))
    narrow(known, term[0], range);
}

LaunchRanges::Ranges &LaunchRanges::under(Term condition) {
  const auto [entry, isNew] = byCondition.try_emplace(condition);
  Ranges &known = entry->second;
  if (!isNew)
    return known;
  const auto comparesNumbers = [](Term atom) {
    return !atom.isVariable() && !atom[0].isReal() && !atom[0].isAddress();
  };
  const Range all = unbounded.range();
  // Oldest first, as later guards are built on the values that earlier ones bound.
  const std::vector<Literal> guards = impliedLiterals(condition, comparesNumbers);
  for (const auto &[atom, holds] : llvm::reverse(guards)) {
    const Range left = rangeOf(known, atom[0]);
    const Range right = rangeOf(known, atom[1]);
    if (atom.is(Op::Less)) {
      narrow(known, atom[0], holds ? Range{all.low, right.high - 1} : Range{right.low, all.high});
      narrow(known, atom[1], holds ? Range{left.low + 1, all.high} : Range{all.low, left.high});
    } else if (holds) {
      narrow(known, atom[0], right);
    } else if (right.low == right.high && right.low == left.low) {
      narrow(known, atom[0], {left.low + 1, all.high});
    }
  }
  return known;
}

bool LaunchRanges::provesInBounds(const Access &access) {
  const std::optional<Range> room = roomOf(access.object);
  if (!room || access.width() == 0)
    return false;
  return provesWithin({room->low, room->high - access.width()}, access.offset, access.condition);
}

bool LaunchRanges::provesWithin(Range bounds, Term value, Term condition) {
  return bounds.contains(rangeOf(under(condition.like(1)), value)) ||
         bounds.contains(rangeOf(under(condition), value));
}

} // namespace warplint
