// The smallest inputs for which a launch's grid or block is rejected.
#include "engine/decide/Launches.h"
#include "engine/decide/LimitSearch.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

/// Of data that has several axes, hardly one is longer.
constexpr int64_t longestAxis = int64_t{1} << 19;

/// The kernel takes the block's index along that axis to 64 bits before it multiplies.
bool widensBlockIndex(const Walk &kernel, size_t axis) {
  const auto widens = [&](Term part) {
    return part.is(Op::Mul) && part[0].is(Op::Cast) && part->type.bits == offsetType.bits &&
           part[0][0] == kernel.threads.blockIdx[axis] && !part[1].is(Op::Constant);
  };
  return llvm::any_of(kernel.all<Access>(), [&](const Access &access) {
    return !partsOf(access.offset, trait::block(axis), widens).empty();
  });
}

bool expectsLarge(const Walk &kernel, const ShapeLimit &limit) {
  const Term count = withoutCasts(limit.value);
  const bool isProduct =
      count.is(Op::Mul) && count[0].has(trait::input) && count[1].has(trait::input);
  return isProduct || hasWideInput(limit.value) ||
         (limit.kind == ShapeLimit::GridExtent && count.isVariable() &&
          widensBlockIndex(kernel, limit.axis));
}

std::vector<ShapeLimit> openLimitsOf(const Trace &trace, const Walk &kernel, const Launch &launch) {
  std::vector<ShapeLimit> open;
  for (const ShapeLimit &limit : limitsOf(launch))
    if ((limit.kind != ShapeLimit::GridExtent || limit.axis > 0) &&
        limit.value->range.high > limit.most && limit.value.has(trait::input | trait::opaque) &&
        (trace.largestInput || expectsLarge(kernel, limit)))
      open.push_back(limit);
  return open;
}

std::optional<Violated<SizeLimit>> findShapeLimit(const Trace &trace, const Launch &launch,
                                                  const Assignment &start,
                                                  const ShapeLimit &limit) {
  std::optional<SizeLimit> found = smallestExcess(trace, launch, start, limit);
  if (!found)
    return std::nullopt;
  const std::vector<Term> sizes = sourcesOf(limit.value);
  const bool isOneAxis =
      sizes.size() == 1 && (sizes.front().has(trait::axis) || !sizes.front().has(trait::tensor));
  const bool isExpected = !isOneAxis || found->elements <= longestAxis;
  return judgeLimit(trace, std::move(*found), isExpected);
}

Answers<SizeLimit> findShapeLimits(const Trace &trace, const Walk &kernel, const Launch &launch,
                                   const Assignment &start) {
  std::vector<Violated<SizeLimit>> limits;
  for (const ShapeLimit &limit : openLimitsOf(trace, kernel, launch))
    if (auto one = findShapeLimit(trace, launch, start, limit))
      limits.push_back(std::move(*one));
  std::ranges::stable_sort(limits, {}, [](const auto &one) { return one.witness.elements; });
  Answers<SizeLimit> answers;
  bool hasBlock = false;
  for (const Violated<SizeLimit> &one : limits) {
    const auto &limit = std::get<ShapeLimit>(one.witness.how);
    // One cure serves all of a block's limits. A place can have only one finding.
    if (limit.kind == ShapeLimit::GridExtent || !std::exchange(hasBlock, true))
      answers.push_back({answers.empty() ? launch.site : siteOfExtent(launch, limit), one});
  }
  return answers;
}

} // namespace

std::optional<SizeLimit> smallestExcess(const Trace &trace, const Launch &launch,
                                        const Assignment &start, const ShapeLimit &limit) {
  if (limit.value->range.high <= limit.most)
    return std::nullopt;
  const Growth growth(trace, launch, start);
  const std::optional<Assignment> values = growth.smallest(
      growth.sizesIn(limit.value), [&](const Assignment &one) { return !wrapIn(limit.value, one); },
      [&](const Assignment &one) { return one[limit.value] > limit.most; });
  if (!values)
    return std::nullopt;
  const std::optional<Rounding> rounding = roundingOf(limit.value);
  return SizeLimit{trace.kernelOf(launch),
                   &launch,
                   *values,
                   {limit.value},
                   (*values)[rounding ? rounding->items : limit.value],
                   limit};
}

std::string describeSubject(const ShapeLimit &limit) {
  if (limit.kind == ShapeLimit::Threads || limit.kind == ShapeLimit::LaunchBound)
    return "the block's thread count";
  return llvm::formatv("the {0}'s {1} extent",
                       limit.kind == ShapeLimit::GridExtent ? "grid" : "block",
                       axisNames[limit.axis]);
}

Answers<SizeLimit> decideShapeLimits(const Trace &trace) {
  return searchLimits(
      trace,
      [&](const Walk &kernel, const Launch &launch) {
        return kernel.isLaunched && !openLimitsOf(trace, kernel, launch).empty();
      },
      [&](const Walk &kernel, const Launch &launch, const Assignment &start) {
        return findShapeLimits(trace, kernel, launch, start);
      });
}

} // namespace warplint
