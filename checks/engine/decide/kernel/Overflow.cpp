#include "engine/decide/kernel/Overflow.h"

#include "engine/decide/Exemptions.h"
#include "engine/decide/Launches.h"
#include "engine/decide/simulate/Shortfalls.h"
#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Polynomial.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/FormatVariadic.h>
#include <set>

namespace warplint {
namespace {

constexpr size_t mostLaunches = 16;
constexpr Provenance likely{Harm::Fault, Ground::OutOfSight};

/// A constant that overflows matters where it is a size, and may be meant where it is a hash.
void judgeConstants(const Trace &trace, const Walk &walk, Answers<NarrowSize> &answers) {
  std::set<int64_t> sizes;
  for (const Allocate &made : walk.all<Allocate>())
    if (const Term size = trace.objects[made.object].size; size.exists() && size.is(Op::Constant))
      for (int64_t unit = 1; unit <= 16; unit *= 2)
        sizes.insert(static_cast<int64_t>(size->value) / unit);
  for (const NarrowArithmetic &event : walk.all<NarrowArithmetic>()) {
    if (event.kind != NarrowArithmetic::Overflows)
      continue;
    if (sizes.contains(static_cast<int64_t>(event.value->value)))
      addViolation(answers, event.site, {NarrowSize::Constant, &event}, {});
    else
      addQuiet(answers, event.site, exempt(Exemption::HashConstant));
  }
}

/// Whether the values that a launch allows take the arithmetic past its type.
bool mayOverflow(const NarrowArithmetic &event, Term exact) {
  return exact->range.high > event.value->type.range().high;
}

/// The grid's count of items has been through an `int`, whatever it was made from.
bool isFrom32Bits(Term extent) {
  const std::optional<Rounding> division = quotientOf(extent);
  return division && division->items->range.high <= UINT32_MAX;
}

/// As a grid is that fills the GPU once, and whose threads loop over the rest.
bool hasOpaqueCap(Term extent) {
  extent = withoutCasts(extent);
  const auto isCap = [](Term one) { return one.has(trait::opaque) && !roundingOf(one); };
  return extent.is(Op::Min) && (isCap(extent[0]) || isCap(extent[1]));
}

/// Whether the way to a launch has a test that holds an input below a constant, or a share of one.
bool isCapped(const Trace &trace, const Launch &launch, llvm::ArrayRef<Term> inputs) {
  const auto caps = [&](const Literal &test) {
    const Term limit = test.atom[test.holds ? 1 : 0];
    return (limit.is(Op::Constant) || (limit.is(Op::Div) && limit[0].is(Op::Constant))) &&
           llvm::any_of(variablesOf(test.atom[test.holds ? 0 : 1], trait::input | trait::opaque),
                        [&](Term one) { return llvm::is_contained(inputs, one); });
  };
  const auto isOrder = [](Term atom) { return atom.is(Op::Less); };
  return llvm::any_of(impliedLiterals(launch.path(), isOrder), caps) ||
         llvm::any_of(trace.deadEnds, [&](Term deadEnd) {
           return llvm::any_of(atomsOf(deadEnd), [&](Term atom) {
             return isOrder(atom) && atom[0].is(Op::Div) && caps({atom, false});
           });
         });
}

Reason cappedSize() {
  return {Reason::Sample, "the host tests the size, which may keep it small enough"};
}

Verdict<NarrowSize> judgeWidening(const Trace &trace, BoundLaunch &bound,
                                  const NarrowArithmetic &event) {
  const Launch &launch = bound.launch;
  const Walk &kernel = bound.kernel;
  const Term exact = bound(event.exact);
  if (event.value->type.range().contains(exact->range))
    return Holds();
  // Of a grid that is not made from the data's size, nothing says that it can be huge.
  Term blocks = exact.like(1);
  for (unsigned axis = 0; axis < 3; ++axis)
    if (const std::optional<Rounding> rounding = roundingOf(launch.grid[axis]);
        rounding && event.exact.has(trait::block(axis)) && !isFrom32Bits(launch.grid[axis]) &&
        !hasOpaqueCap(launch.grid[axis]))
      blocks = rounding->items;
  const bool hasSizes = llvm::any_of(variablesOf(event.exact, trait::parameter), [&](Term factor) {
    return !llvm::is_contained(kernel.threads.blockDim, factor) &&
           !llvm::is_contained(kernel.threads.gridDim, factor) &&
           bound(factor).has(trait::input | trait::opaque);
  });
  // A caller that passes a 64-bit size expects large ones.
  const bool isExpected = llvm::any_of(variablesOf(blocks, trait::input | trait::opaque),
                                       [](Term input) { return input->type.bits == 64; });
  if (!mayOverflow(event, exact) || (!hasSizes && !isExpected))
    return Reason{Reason::Opaque, "nothing shows that the launch is ever that large"};
  if (isCapped(trace, launch, variablesOf({exact, blocks}, trait::input | trait::opaque)))
    return cappedSize();
  const bool isInSight = isExpected && !exact.has(trait::opaque) && !blocks.has(trait::opaque);
  return Violated<NarrowSize>{{NarrowSize::WidenedLate, &event, &launch},
                              isInSight ? Provenance{Harm::Fault, Ground::Input} : likely};
}

bool scalesBlockIndex(Term sum) {
  return sum.has(trait::anyBlock) &&
         llvm::any_of(Polynomial(sum).coefficients(), [](const auto &entry) {
           const auto &[monomial, coefficient] = entry;
           return monomial.has(trait::anyBlock) && (coefficient > 1 || monomial.factors.size() > 1);
         });
}

void judgeKernel(const Trace &trace, const Walk &kernel, llvm::ArrayRef<const Launch *> all,
                 Answers<NarrowSize> &answers) {
  std::vector<const NarrowArithmetic *> suspects;
  llvm::DenseSet<SiteId> seen;
  for (const NarrowArithmetic &event : kernel.all<NarrowArithmetic>())
    if (event.kind == NarrowArithmetic::WidenedOnPurpose && scalesBlockIndex(event.exact) &&
        !event.exact.has(trait::opaque) && mayOverflow(event, event.exact) &&
        seen.insert(event.site).second)
      suspects.push_back(&event);
  if (suspects.empty())
    return;
  const std::vector<const Launch *> launches = distinctLaunches(trace, all);
  for (const Launch *launch : llvm::ArrayRef(launches).take_front(mostLaunches)) {
    BoundLaunch bound(trace, *launch, kernel);
    for (const NarrowArithmetic *event : suspects)
      answers.push_back({event->site, judgeWidening(trace, bound, *event)});
  }
  for (const NarrowArithmetic *event : suspects) {
    if (launches.empty())
      addViolation(answers, event->site, {NarrowSize::WidenedLate, event}, likely);
    else if (launches.size() > mostLaunches)
      addQuiet(answers, event->site,
               Reason{Reason::Cap,
                      llvm::formatv("only {0} launches of '{1}' are asked about late widening",
                                    mostLaunches, kernel.name)});
  }
}

/// A size that multiplies the same factors by two more has outgrown memory long before.
bool isDwarfed(const Polynomial::Monomial &product, llvm::ArrayRef<Term> sizes) {
  const auto idOf = [](Term factor) { return factor->id; };
  return llvm::any_of(sizes, [&](Term size) {
    const Polynomial whole(size);
    return llvm::any_of(llvm::make_first_range(whole.coefficients()), [&](const auto &larger) {
      return larger.factors.size() >= product.factors.size() + 2 &&
             std::ranges::includes(larger.factors, product.factors, {}, idOf, idOf);
    });
  });
}

/// A product that an input then divides passes 32 bits long before the buffer is large.
void judgeQuotients(const Trace &trace, llvm::ArrayRef<Term> sizes, Answers<NarrowSize> &answers) {
  const auto isOpen = [](Term one) { return withoutCasts(one).isVariable(); };
  const auto isDividedLate = [&](Term part) {
    return part.is(Op::Div) && part->type.bits == intType.bits && part[0].is(Op::Mul) &&
           isOpen(part[0][0]) && isOpen(part[0][1]) && isOpen(part[1]) &&
           part[0][0]->range.high * part[0][1]->range.high > part->type.range().high;
  };
  for (const Term quotient : partsOf(sizes, trait::input | trait::opaque, isDividedLate))
    if (const SiteId site = trace.products.lookup(quotient[0]))
      addViolation(answers, site, {NarrowSize::DividedLate}, likely);
}

/// On the host, a product of inputs that is the size of an allocation.
void judgeSizes(const Trace &trace, const Walk &walk, Answers<NarrowSize> &answers) {
  std::vector<Term> sizes;
  for (const Allocate &made : walk.all<Allocate>())
    if (const Term size = trace.objects[made.object].size; size.exists())
      sizes.push_back(size);
  judgeQuotients(trace, sizes, answers);
  llvm::DenseSet<Term> parts;
  parts.insert_range(partsOf(sizes, trait::input, [](Term) { return true; }));
  // Of the sizes that one function computes, that with the most factors overflows first.
  std::map<FrameId, std::pair<size_t, const NarrowArithmetic *>> largest;
  for (const NarrowArithmetic &event : walk.all<NarrowArithmetic>()) {
    if (event.kind != NarrowArithmetic::WidenedOnPurpose || !parts.contains(event.value) ||
        !mayOverflow(event, event.exact) || variablesOf(event.value, trait::input).size() < 2)
      continue;
    addQuiet(answers, event.site, exempt(Exemption::DwarfedSize));
    const Polynomial product(event.exact);
    for (const auto &[monomial, coefficient] : product.coefficients())
      if (auto &[factors, chosen] = largest[event.frame];
          monomial.factors.size() > factors && !isDwarfed(monomial, sizes)) {
        factors = monomial.factors.size();
        chosen = &event;
      }
  }
  for (const auto &[frame, entry] : largest)
    if (entry.second != nullptr)
      addViolation(answers, entry.second->site, {NarrowSize::WidenedLate, entry.second}, likely);
}

std::optional<size_t> wrappingThread(const Execution &execution, const Step &step) {
  const auto *access = step.as<Access>();
  const bool isArithmetic = step.as<NarrowArithmetic>() != nullptr && step.base().site != 0;
  if (access != nullptr ? step.offset().areAllKnown() : !isArithmetic)
    return std::nullopt;
  const auto wraps = [&](size_t thread) {
    // A negative result in an unsigned type is a difference that is tested afterwards.
    return access != nullptr
               ? step.offset()[thread] == overflowedValue
               : step.exact()[thread] > INT32_MAX && step.narrow()[thread] != unknownValue &&
                     step.narrow()[thread] != step.exact()[thread];
  };
  return findThread(step.reach->likely, execution.threads, wraps);
}

} // namespace

Answers<Touch> decideWraps(const Execution &execution) {
  Answers<Touch> answers;
  for (const Block &block : execution.blocks) {
    // What follows a wrap in a block is computed from it.
    for (const Step &step : block.steps) {
      const std::optional<size_t> thread = wrappingThread(execution, step);
      if (!thread)
        continue;
      const Basis rests = step.offset().basis | step.reach->basis | execution.scenario.gridBasis |
                          execution.scenario.blockBasis;
      if ((rests & (basis::chosen | basis::data)) != 0)
        addQuiet(answers, step.base().site,
                 Reason{Reason::Opaque, "it wraps only for values that may never occur"});
      else
        addViolation(answers, step.base().site, {&block, &step, *thread},
                     provenanceOf(execution, rests, step.reach->sure[*thread]));
      break;
    }
  }
  const Shortfalls shortfalls(execution);
  const bool hasStopped = !answers.empty();
  const auto doubtAbout = [&](const Event &event) {
    std::optional<Reason> doubt = shortfalls.at(event);
    return !doubt && hasStopped ? exempt(Exemption::SameCause) : doubt;
  };
  for (const Access &access : execution.toExplain<Access>())
    addQuiet(answers, access.site,
             access.offset.is(Op::Constant) ? std::nullopt : doubtAbout(access));
  for (const NarrowArithmetic &event : execution.toExplain<NarrowArithmetic>())
    if (event.site != 0)
      addQuiet(answers, event.site,
               event.value->type.range().contains(event.exact->range) ? std::nullopt
                                                                      : doubtAbout(event));
  return answers;
}

Answers<CutCount> decideNarrowings(const Trace &trace) {
  Answers<CutCount> answers;
  for (const Walk &walk : trace.walks) {
    for (const NarrowArithmetic &event : walk.all<NarrowArithmetic>()) {
      if (event.kind != NarrowArithmetic::Narrowed || !mayOverflow(event, event.exact) ||
          trace.largestInput <= event.value->type.range().high)
        continue;
      const std::vector<Term> inputs = variablesOf(event.exact, trait::tensor);
      for (const Launch &launch : walk.all<Launch>()) {
        if (launch.order < event.order || excludes(event.condition, launch.condition))
          continue;
        if (isCapped(trace, launch, inputs))
          addQuiet(answers, event.site, cappedSize());
        else
          addViolation(answers, event.site, {&event, &launch}, {Harm::Fault, Ground::Input});
        break;
      }
    }
  }
  return answers;
}

Answers<NarrowSize> decideWidths(const Trace &trace) {
  Answers<NarrowSize> answers;
  auto launches = launchesByKernel(trace);
  for (const Walk &walk : trace.walks) {
    if (!walk.isDevice()) {
      judgeConstants(trace, walk, answers);
      judgeSizes(trace, walk, answers);
    } else if (walk.kind == Walk::Kernel && !walk.isRepeat) {
      judgeKernel(trace, walk, launches[&walk], answers);
    }
  }
  return answers;
}

} // namespace warplint
