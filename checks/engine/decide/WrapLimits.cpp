// The smallest inputs for which an index or a size of a launch passes 32 bits.
#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"
#include "engine/decide/LimitSearch.h"
#include "engine/decide/prove/Questions.h"
#include "engine/symbolic/ValueSearch.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

constexpr size_t mostIndices = 16;
/// Of one launch.
constexpr size_t mostWrapsIfAsked = 8;

using Found = std::optional<Violated<SizeLimit>>;

bool isShapeValid(const Launch &launch, const Assignment &values) {
  return llvm::all_of(limitsOf(launch), [&](const ShapeLimit &limit) {
    return values[limit.value] >= 1 && values[limit.value] <= limit.most;
  });
}

class WrapQuestion {
public:
  WrapQuestion(const Trace &trace, const Walk &kernel, const Launch &launch)
      : trace(trace), kernel(kernel), launch(launch),
        ofHost(launch.grid.begin(), launch.grid.end()) {
    std::vector<Term> used;
    for (const Access &access : kernel.all<Access>()) {
      if (!isGlobal(trace, access) || access.offset.has(trait::opaque) ||
          llvm::is_contained(used, access.offset) || indices.size() >= mostIndices)
        continue;
      indices.emplace_back(&access, surelyReachable(access.condition));
      used.insert(used.end(), {access.offset, access.condition});
      for (const Term atom : atomsOf(access.condition))
        if (atom.is(Op::Less) && atom[0].has(trait::anyBlock) && bounds.size() < mostIndices &&
            !atom[1].has(trait::anyBlock | trait::varying | trait::iteration | trait::opaque))
          bounds.try_emplace(atom[1], &access);
    }
    const std::vector<Term> parameters = variablesOf(used, trait::parameter);
    for (const Binding &binding : launch.bindings) {
      if (llvm::is_contained(parameters, binding.parameter) &&
          binding.parameter->type != boolType) {
        ofHost.push_back(binding.argument);
        hasWideSizes = hasWideSizes || binding.parameter->type.bits == offsetType.bits;
      }
      for (const Target &target : targetsOf(binding.argument))
        if (const Term size = trace.sizeOf(target.object, launch);
            size.exists() && trace.largestInput)
          ofHost.push_back(size);
    }
  }

  bool isFixed() const {
    return llvm::none_of(ofHost, [](Term one) { return one.has(ValueSearch::open); });
  }
  bool isWorthAsking() const {
    return !indices.empty() && (launch.site != 0 || hasWideSizes) &&
           (trace.largestInput || hasWideSizes || isFixed() || hasWideInput(ofHost));
  }

  std::optional<SizeLimit> find(const Assignment &start) const {
    const Growth growth(trace, launch, start);
    const std::vector<Term> sizes = growth.sizesIn(ofHost);
    // What wraps for ordinary inputs is meant to.
    if (!isFixed() && wrapAt(start))
      return std::nullopt;
    const std::optional<Assignment> values = growth.smallest(
        sizes, [&](const Assignment &one) { return isShapeValid(launch, one) || wrapOnHost(one); },
        [&](const Assignment &one) { return wrapAt(one).has_value(); });
    if (!values)
      return std::nullopt;
    const auto [wrap, access] = wrapAt(*values).value_or(Place());
    Wide elements = wrap.part->type.range().high + 1;
    // A size may be divided on its way to the index.
    for (const Term size : sizes)
      elements = std::max<Wide>(elements, (*values)[size]);
    return SizeLimit{&kernel, launch.site != 0 ? &launch : nullptr, *values,
                     ofHost,  static_cast<int64_t>(elements),       wrap,
                     access};
  }

  Answers<SizeLimit> decide(const Assignment &start) {
    Answers<SizeLimit> limits;
    while (Found found = decideOne(start)) {
      const SiteId site = siteOfWrap(trace, found->witness);
      if (limits.size() == mostWrapsIfAsked) {
        addQuiet(
            limits, site,
            Reason{Reason::Cap, llvm::formatv("only {0} size limits of a launch of '{1}' are told",
                                              mostWrapsIfAsked, kernel.name)});
        break;
      }
      limits.push_back({site, *found});
      if (!trace.largestInput)
        break;
      leaveOut(found->witness);
    }
    return limits;
  }

private:
  using Place = std::pair<Wrap, const Access *>;

  /// To widen one product leaves the others as narrow as they were.
  void leaveOut(const SizeLimit &limit) {
    asksHost = asksHost && limit.access != nullptr;
    const Term wrapped = std::get<Wrap>(limit.how).part;
    const auto hasIt = [&](Term term) {
      return !partsOf(term, ~Traits{0}, [&](Term part) { return part == wrapped; }).empty();
    };
    std::erase_if(indices, [&](const auto &index) { return hasIt(index.first->offset); });
    bounds.remove_if([&](const auto &bound) { return hasIt(bound.first); });
  }

  Found decideOne(const Assignment &start) const {
    std::optional<SizeLimit> found = find(start);
    if (!found)
      return std::nullopt;
    SizeLimit &limit = *found;
    const Wrap wrap = std::get<Wrap>(limit.how);
    const Access *access = limit.access;
    if (isFixed() && limit.launch != nullptr)
      return {{std::move(limit), {}}};
    // A tensor may have that many elements, but hardly along one axis.
    const bool isNarrowed = wrap.part.is(Op::Cast) && hasWideInput(wrap.part) &&
                            !(wrap.part[0].isVariable() && wrap.part[0].has(trait::axis));
    const bool isProduct = !partsOf(wrap.part, ValueSearch::open, [](Term part) {
                              return part.is(Op::Mul) && !part[1].is(Op::Constant);
                            }).empty();
    if (limit.launch == nullptr)
      return hasWideSizes && isProduct && access != nullptr
                 ? Found({std::move(limit), {Harm::Fault, Ground::Assumed}})
                 : std::nullopt;
    return judgeLimit(trace, std::move(limit),
                      access == nullptr
                          ? isNarrowed
                          : (hasWideSizes && isProduct) || hasWideInput(drivers(wrap.part)));
  }

  /// The host's terms that a part of an index is made from.
  std::vector<Term> drivers(Term part) const {
    std::vector<Term> found;
    for (unsigned axis = 0; axis < 3; ++axis)
      if (part.has(trait::block(axis)))
        found.push_back(launch.grid[axis]);
    const std::vector<Term> parameters = variablesOf(part, trait::parameter);
    for (const Binding &binding : launch.bindings)
      if (llvm::is_contained(parameters, binding.parameter))
        found.push_back(binding.argument);
    return found;
  }

  std::optional<Wrap> wrapOnHost(const Assignment &values) const {
    if (isFixed() || !asksHost)
      return std::nullopt;
    for (const Term size : ofHost)
      if (const std::optional<Wrap> wrap = wrapIn(size, values))
        return wrap;
    return std::nullopt;
  }

  /// For the first thread of the last block, in the first and in the last iteration of its loops.
  std::optional<Place> wrapAt(const Assignment &host) const {
    if (const std::optional<Wrap> wrap = wrapOnHost(host))
      return Place{*wrap, nullptr};
    Assignment values;
    for (size_t axis = 0; axis < 3; ++axis) {
      values.set(kernel.threads.threadIdx[axis], 0);
      values.set(kernel.threads.blockIdx[axis], host[launch.grid[axis]] - 1);
      values.set(kernel.threads.blockDim[axis], host[launch.block[axis]]);
      values.set(kernel.threads.gridDim[axis], host[launch.grid[axis]]);
    }
    for (const Binding &binding : launch.bindings) {
      if (binding.parameter.is(Op::Pointer))
        values.set(trace.terms.isPresent(binding.parameter.object()),
                   binding.argument.equals(0) ? 0 : 1);
      else if (const auto value = host.evaluate(binding.argument);
               value && binding.parameter.is(Op::Symbol))
        values.set(binding.parameter, *value);
    }
    for (const bool isLast : {false, true}) {
      // In the last column of blocks, a guard may stop what the rows alone bring about.
      if (isLast && host[launch.grid[1]] > 1)
        values.set(kernel.threads.blockIdx[0], 0);
      for (const Repeat &loop : loops) {
        const Wide trips =
            isLast && loop.trips.exists() ? values.evaluate(loop.trips).value_or(1) : 1;
        if (loop.iteration.exists())
          values.set(loop.iteration, std::max<Wide>(trips - 1, 0));
      }
      for (const auto &[access, isReached] : indices)
        if (const std::optional<Wrap> wrap = wrapIn(access->offset, values);
            wrap && values.holds(isReached))
          return Place{*wrap, access};
    }
    for (const auto &[bound, access] : bounds)
      if (const std::optional<Wrap> wrap = wrapIn(bound, values))
        return Place{*wrap, access};
    return std::nullopt;
  }

  const Trace &trace;
  const Walk &kernel;
  const Launch &launch;
  const std::vector<std::reference_wrapper<const Repeat>> loops = kernel.all<Repeat>();
  /// Each with the condition under which it is surely made.
  std::vector<std::pair<const Access *, Term>> indices;
  /// What their guards and loops compare a position with.
  llvm::MapVector<Term, const Access *> bounds;
  /// The grid, and the arguments that those use.
  std::vector<Term> ofHost;
  bool hasWideSizes = false;
  bool asksHost = true;
};

} // namespace

std::optional<SizeLimit> smallestWrap(const Trace &trace, const Launch &launch,
                                      const Assignment &start) {
  WrapQuestion question(trace, *trace.kernelOf(launch), launch);
  std::optional<SizeLimit> found = question.find(start);
  if (found && question.isFixed())
    found->elements = 0;
  return found;
}

SiteId siteOfWrap(const Trace &trace, const SizeLimit &limit) {
  for (Term part = std::get<Wrap>(limit.how).part; part.exists();
       part = part.isVariable() ? Term() : part[0])
    if (const SiteId site = trace.products.lookup(part))
      return site;
  return limit.access != nullptr ? limit.access->site : limit.launch->site;
}

Answers<SizeLimit> decideWrapLimits(const Trace &trace) {
  return searchLimits(
      trace,
      [&](const Walk &kernel, const Launch &launch) {
        return WrapQuestion(trace, kernel, launch).isWorthAsking();
      },
      [&](const Walk &kernel, const Launch &launch, const Assignment &start) {
        return WrapQuestion(trace, kernel, launch).decide(start);
      });
}

} // namespace warplint
