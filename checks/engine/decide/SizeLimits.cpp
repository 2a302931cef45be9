#include "engine/decide/SizeLimits.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"
#include "engine/decide/prove/Questions.h"
#include "engine/decide/simulate/Scenario.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

/// Of each kernel as written, those with open sizes.
constexpr unsigned mostLaunches = 4;
constexpr unsigned mostLaunchesIfAsked = 16;
constexpr size_t mostIndices = 16;
/// Of data that has several axes, hardly one is longer.
constexpr int64_t longestAxis = int64_t{1} << 19;

using Found = std::optional<Violated<SizeLimit>>;
/// Of one launch, the smallest first.
using Limits = llvm::SmallVector<Violated<SizeLimit>, 1>;

bool isShapeValid(const Launch &launch, const Assignment &values) {
  return llvm::all_of(limitsOf(launch), [&](const ShapeLimit &limit) {
    return values[limit.value] >= 1 && values[limit.value] <= limit.most;
  });
}

/// A container keeps its length in a `size_t` however small it stays, so that one shows nothing.
bool hasWideInput(llvm::ArrayRef<Term> terms) {
  return llvm::any_of(sourcesOf(terms), [](Term source) {
    const bool isParameter = source.is(Op::Symbol) && !source.has(trait::opaque);
    return isWideInput(source) && (source->type.kind == ScalarType::Signed || isParameter);
  });
}

Found judge(const Trace &trace, SizeLimit limit, bool isExpected) {
  if (trace.largestInput && limit.elements <= *trace.largestInput)
    return {{std::move(limit), {Harm::Fault, Ground::Input}}};
  // The user's word on how large inputs get outweighs what the types suggest.
  if (!isExpected || trace.largestInput)
    return std::nullopt;
  return {{std::move(limit), {Harm::Fault, Ground::OutOfSight}}};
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

  Limits decide(const Assignment &start) {
    Limits limits;
    if (Found first = decideOne(start))
      limits.push_back(std::move(*first));
    // To widen the host's size leaves the kernel's own arithmetic as narrow as it was.
    if (trace.largestInput && !limits.empty() && limits.front().witness.access == nullptr) {
      asksHost = false;
      if (Found second = decideOne(start))
        limits.push_back(std::move(*second));
    }
    return limits;
  }

private:
  using Place = std::pair<Wrap, const Access *>;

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
    return judge(trace, std::move(limit),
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

Found findShapeLimit(const Trace &trace, const Launch &launch, const Assignment &start,
                     const ShapeLimit &limit) {
  std::optional<SizeLimit> found = smallestExcess(trace, launch, start, limit);
  if (!found)
    return std::nullopt;
  const std::vector<Term> sizes = sourcesOf(limit.value);
  const bool isOneAxis =
      sizes.size() == 1 && (sizes.front().has(trait::axis) || !sizes.front().has(trait::tensor));
  const bool isExpected = !isOneAxis || found->elements <= longestAxis;
  return judge(trace, std::move(*found), isExpected);
}

/// A place has one finding, so a shape's further limits go to its grid or its block.
SiteId siteOf(const Trace &trace, const SizeLimit &limit, bool isFirst) {
  const auto *shape = std::get_if<ShapeLimit>(&limit.how);
  if (shape == nullptr)
    return siteOfWrap(trace, limit);
  return isFirst ? limit.launch->site : siteOfExtent(*limit.launch, *shape);
}

std::optional<Assignment> ordinaryInputs(const Trace &trace, const Walk &kernel,
                                         const Launch &launch) {
  const auto scenarios = Scenarios(trace, kernel).of(launch).value_or(std::vector<Scenario>());
  if (scenarios.empty())
    return std::nullopt;
  // A ragged one takes a size from the input where there is a default.
  const auto ragged = llvm::find_if(scenarios, std::mem_fn(&Scenario::isRagged));
  return (ragged != scenarios.end() ? *ragged : scenarios.front()).inputs;
}

/// Asks `find` of launches until each kernel has an answer. `isOpen` is the cheap test.
Answers<SizeLimit>
askLaunches(const Trace &trace, llvm::function_ref<bool(const Walk &, const Launch &)> isOpen,
            llvm::function_ref<Limits(const Walk &, const Launch &, const Assignment &)> find) {
  Answers<SizeLimit> answers;
  const unsigned most = trace.largestInput ? mostLaunchesIfAsked : mostLaunches;
  auto launches = launchesByKernel(trace);
  std::map<Location, unsigned> asked;
  std::set<Location> answered;
  for (const Walk &kernel : trace.walks) {
    const Location &place = trace.sites[kernel.site].location;
    if (kernel.kind != Walk::Kernel || kernel.isRepeat)
      continue;
    std::optional<Launch> imagined;
    std::vector<const Launch *> own = distinctLaunches(trace, launches[&kernel]);
    if (!kernel.isLaunched && asked[place] == 0)
      own = {&imagined.emplace(imaginedLaunch(kernel, Habits(kernel)))};
    for (const Launch *launch : own) {
      if (answered.contains(place) || asked[place] > most || !isOpen(kernel, *launch))
        continue;
      if (++asked[place] > most) {
        addQuiet(answers, launch->site,
                 Reason{trace.largestInput ? Reason::Cap : Reason::Sample,
                        llvm::formatv("only {0} launches of '{1}' are asked for their size limits",
                                      most, kernel.name)});
        continue;
      }
      const std::optional<Assignment> start = ordinaryInputs(trace, kernel, *launch);
      bool isFirst = true;
      for (Violated<SizeLimit> &found : start ? find(kernel, *launch, *start) : Limits()) {
        const SiteId site = siteOf(trace, found.witness, std::exchange(isFirst, false));
        answers.push_back({site, std::move(found)});
        if (!trace.largestInput) {
          answered.insert(place);
          break;
        }
      }
    }
  }
  return answers;
}

} // namespace

std::optional<SizeLimit> smallestWrap(const Trace &trace, const Launch &launch,
                                      const Assignment &start) {
  WrapQuestion question(trace, *trace.kernelOf(launch), launch);
  std::optional<SizeLimit> found = question.find(start);
  if (found && question.isFixed())
    found->elements = 0;
  return found;
}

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

SiteId siteOfWrap(const Trace &trace, const SizeLimit &limit) {
  for (Term part = std::get<Wrap>(limit.how).part; part.exists();
       part = part.isVariable() ? Term() : part[0])
    if (const SiteId site = trace.products.lookup(part))
      return site;
  return limit.access != nullptr ? limit.access->site : limit.launch->site;
}

std::string describeSubject(const ShapeLimit &limit) {
  if (limit.kind == ShapeLimit::Threads || limit.kind == ShapeLimit::LaunchBound)
    return "the block's thread count";
  return llvm::formatv("the {0}'s {1} extent",
                       limit.kind == ShapeLimit::GridExtent ? "grid" : "block",
                       axisNames[limit.axis]);
}

Answers<SizeLimit> decideWrapLimits(const Trace &trace) {
  return askLaunches(
      trace,
      [&](const Walk &kernel, const Launch &launch) {
        return WrapQuestion(trace, kernel, launch).isWorthAsking();
      },
      [&](const Walk &kernel, const Launch &launch, const Assignment &start) {
        return WrapQuestion(trace, kernel, launch).decide(start);
      });
}

Answers<SizeLimit> decideShapeLimits(const Trace &trace) {
  return askLaunches(
      trace,
      [&](const Walk &kernel, const Launch &launch) {
        return kernel.isLaunched && !openLimitsOf(trace, kernel, launch).empty();
      },
      [&](const Walk &kernel, const Launch &launch, const Assignment &start) {
        Limits limits;
        for (const ShapeLimit &limit : openLimitsOf(trace, kernel, launch))
          if (Found one = findShapeLimit(trace, launch, start, limit))
            limits.push_back(std::move(*one));
        std::ranges::stable_sort(limits, {}, [](const auto &one) { return one.witness.elements; });
        // One cure serves all of a block's limits.
        bool hasBlock = false;
        llvm::erase_if(limits, [&](const Violated<SizeLimit> &one) {
          return std::get<ShapeLimit>(one.witness.how).kind != ShapeLimit::GridExtent &&
                 std::exchange(hasBlock, true);
        });
        return limits;
      });
}

} // namespace warplint
