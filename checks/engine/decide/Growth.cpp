#include "engine/decide/Growth.h"

#include "engine/decide/Launches.h"
#include "engine/symbolic/TermPool.h"
#include "engine/symbolic/ValueSearch.h"

#include <llvm/ADT/SetVector.h>

namespace warplint {
namespace {

constexpr Wide leastHashFactor = Wide{1} << 24;
/// No GPU holds many more bytes.
constexpr Wide largestSize = Wide{1} << 38;
constexpr size_t mostSizes = 8;

class WrapSearch {
public:
  explicit WrapSearch(const Assignment &values) : values(values) {}

  std::optional<Wrap> found;

  /// Its value if nothing wrapped, in which an unsigned difference may be negative.
  std::optional<Wide> exactly(Term term) {
    if (term.is(Op::Constant))
      return ScalarType{ScalarType::Signed, std::max(term->type.bits, intType.bits)}.wrap(
          term->value);
    if (const auto known = results.find(term); known != results.end())
      return known->second;
    const std::optional<Wide> value = found ? std::nullopt : compute(term);
    if (!found && value && term->type.bits == intType.bits && *value > term->type.range().high)
      found = {term, *value};
    return results[term] = value;
  }

private:
  std::optional<Wide> compute(Term term) {
    if (term.is(Op::Select) && term->type != boolType) {
      const std::optional<Wide> takesFirst = values.evaluate(term[0]);
      return takesFirst ? exactly(term[*takesFirst != 0 ? 1 : 2]) : std::nullopt;
    }
    if (term.is(Op::Cast) && term->type.bits >= intType.bits)
      return exactly(term[0]);
    const bool isHash =
        term.is(Op::Mul) && term[1].is(Op::Constant) && term[1]->value >= leastHashFactor;
    if (term.is(Op::Div) || term.is(Op::Rem) || term.is(Op::Min) || term.is(Op::Max))
      exactly(term[0]);
    if (isHash || (!term.is(Op::Add) && !term.is(Op::Sub) && !term.is(Op::Mul)))
      return values.evaluate(term);
    const std::optional<Wide> left = exactly(term[0]);
    const std::optional<Wide> right = exactly(term[1]);
    return left && right ? apply(term->op, offsetType, *left, *right) : std::nullopt;
  }

  const Assignment &values;
  llvm::SmallDenseMap<Term, std::optional<Wide>, 32> results;
};

/// What keeps a grid a function of its sizes: nothing negative is divided as if it were huge, and
/// no choice passes from a known value to one that is not modelled.
std::vector<Term> keepingExact(llvm::ArrayRef<Term> grid) {
  std::vector<Term> conditions;
  const auto isOfInterest = [](Term part) { return part.is(Op::Div) || part.is(Op::Select); };
  for (const Term extent : grid) {
    for (const Term part : partsOf(extent, ValueSearch::open, isOfInterest)) {
      if (part.is(Op::Div) && part->type.bits == offsetType.bits)
        conditions.push_back(less(part[0], Wide{1} << 62));
      else if (part.is(Op::Select) && part[1].has(trait::unknown) != part[2].has(trait::unknown))
        conditions.push_back(part[1].has(trait::unknown) ? !part[0] : part[0]);
    }
  }
  return conditions;
}

} // namespace

std::optional<Wrap> wrapIn(Term term, const Assignment &values) {
  WrapSearch search(values);
  search.exactly(term);
  return search.found;
}

std::vector<Term> sourcesOf(llvm::ArrayRef<Term> terms) {
  llvm::SetVector<Term> parts;
  const auto add = [&](Term part) {
    if (part.exists() && part.has(ValueSearch::open) && part->type != boolType &&
        !part.is(Op::Pointer) && !part.isReal())
      parts.insert(part);
  };
  std::ranges::for_each(terms, add);
  for (size_t next = 0; next < parts.size(); ++next)
    if (const Term part = parts[next]; !part.isVariable())
      std::ranges::for_each(part->operands, add);
  std::vector<Term> sources(parts.begin(), parts.end());
  std::erase_if(sources, [](Term part) { return !part.isVariable(); });
  return sources;
}

Growth::Growth(const Trace &trace, const Launch &launch, const Assignment &start)
    : start(start), conditions(keepingExact(launch.grid)) {
  std::vector<Term> arguments;
  for (const Binding &binding : launch.bindings) {
    if (binding.parameter.is(Op::Symbol))
      arguments.push_back(binding.argument);
    for (const Target &target : targetsOf(binding.argument))
      arguments.push_back(trace.sizeOf(target.object, launch));
  }
  passed.insert_range(variablesOf(arguments, ValueSearch::open));
  ofBlock.insert_range(variablesOf(launch.block, ValueSearch::open));
  const std::vector<Term> ofGrid = variablesOf(launch.grid, ValueSearch::open);
  const auto mayGrow = [&](Term one) {
    return passed.contains(one) || ofBlock.contains(one) || llvm::is_contained(ofGrid, one);
  };
  // As for a scenario, a test of other things than the launch's sizes may go either way.
  const auto isFree = [&](Term atom) {
    return !start.evaluate(atom) || llvm::none_of(variablesOf(atom, ValueSearch::open), mayGrow);
  };
  conditions.push_back(forSome(happens(launch), isFree));
  for (const Term deadEnd : trace.deadEnds)
    conditions.push_back(forSome(!deadEnd, isFree));
}

std::vector<Term> Growth::sizesIn(llvm::ArrayRef<Term> terms) const {
  std::vector<Term> sizes = sourcesOf(terms);
  std::erase_if(sizes, [&](Term size) {
    const bool mayTune = ofBlock.contains(size) || !size.hasDirectly(trait::input);
    // A block that comes out of a loop with no closed form is nobody's to choose.
    const bool isComputed = ofBlock.contains(size) && size.hasDirectly(trait::unknown) &&
                            size.pool().nameOf(size).empty();
    return size->type.bits < intType.bits || start[size] < 1 || size.has(trait::iteration) ||
           isComputed || (mayTune && !passed.contains(size) && !isWideInput(size));
  });
  sizes.resize(std::min(sizes.size(), mostSizes));
  return sizes;
}

std::optional<Assignment>
Growth::smallest(llvm::ArrayRef<Term> sizes, llvm::function_ref<bool(const Assignment &)> isAllowed,
                 llvm::function_ref<bool(const Assignment &)> breaks) const {
  Assignment values = start;
  const auto isLaunched = [&] {
    return llvm::all_of(conditions, [&](Term one) { return values.holds(one); });
  };
  const auto trySet = [&](Term size, Wide value, bool mustBreak) {
    const Wide old = values[size];
    values.set(size, value);
    const bool isKept = isLaunched() && isAllowed(values) && (!mustBreak || breaks(values));
    if (!isKept)
      values.set(size, old);
    return isKept;
  };
  for (bool isBroken = isLaunched() && breaks(values); !isBroken;) {
    bool hasGrown = false;
    for (const Term size : sizes) {
      const Wide most = std::min(size->range.high, largestSize);
      if (isBroken || values[size] >= most ||
          !trySet(size, std::min(Wide{values[size]} * 2, most), false))
        continue;
      hasGrown = true;
      isBroken = breaks(values);
    }
    if (!hasGrown)
      return std::nullopt;
  }
  // From the top bit down, so that a size which must be a multiple of another stays one.
  for (const Term size : sizes)
    for (Wide step = largestSize; step > 0; step /= 2)
      if (const Wide less = values[size] - step; less >= std::max<Wide>(size->range.low, 1))
        trySet(size, less, true);
  return values;
}

} // namespace warplint
