#include "engine/decide/Certainty.h"
#include "engine/decide/Launches.h"
#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Polynomial.h"

#include <llvm/ADT/DenseSet.h>
#include <set>

namespace warplint {
namespace {

const char *const cure = "make the first operand 64 bits wide, as in '(size_t)a * b'";
constexpr size_t mostLaunches = 4;

void reportWrap(const Execution &execution, Reporter &reporter, const Touch &touch, Basis rests,
                const std::string &what) {
  const Event &event = touch.step->base();
  if ((rests & (basis::chosen | basis::data)) != 0 ||
      reporter.hasReportedLine(event.site, Severity::Warning))
    return;
  Diagnostic finding =
      reporter.report(severityOf(execution, rests, touch.step->reach->sure[touch.thread]),
                      event.site, "{0} overflows 32 bits", what);
  finding.callChain(event);
  if (touch.step->as<NarrowArithmetic>() != nullptr)
    finding
        .note(event.site, "for {0} it should be {1}", describe(execution, touch),
              touch.step->exact()[touch.thread])
        .evidence("value", touch.step->exact()[touch.thread]);
  else
    finding.note(event.site, "it does for {0}", describe(execution, touch));
  noteLaunch(finding, execution, touch);
  finding.note(event.site, cure);
}

void inspectWraps(const Execution &execution, Reporter &reporter) {
  for (const Block &block : execution.blocks) {
    for (const Step &step : block.steps) {
      const auto *access = step.as<Access>();
      const bool isArithmetic = step.as<NarrowArithmetic>() != nullptr && step.base().site != 0;
      if (access != nullptr ? step.offset().areAllKnown() : !isArithmetic)
        continue;
      const auto wraps = [&](size_t thread) {
        // A negative result in an unsigned type is a difference that is tested afterwards.
        return access != nullptr
                   ? step.offset()[thread] == overflowedValue
                   : step.exact()[thread] > INT32_MAX && step.narrow()[thread] != unknownValue &&
                         step.narrow()[thread] != step.exact()[thread];
      };
      const std::optional<size_t> thread = findThread(step.reach->likely, execution.threads, wraps);
      const Basis rests = step.offset().basis | step.reach->basis | execution.scenario.gridBasis |
                          execution.scenario.blockBasis;
      if (thread && (access == nullptr || !reporter.hasReportedLine(access->site)))
        reportWrap(execution, reporter, {&block, &step, *thread}, rests,
                   access != nullptr ? "the index of " + reporter.quote(*access)
                                     : reporter.quote(step.base().site, "this product"));
      if (thread)
        break;
    }
  }
}

/// A constant that overflows matters where it is a size, and may be meant where it is a hash.
void checkConstants(const Trace &trace, Reporter &reporter, const Walk &walk) {
  std::set<int64_t> sizes;
  for (const Allocate &made : walk.all<Allocate>())
    if (const Term size = trace.objects[made.object].size; size.exists() && size.is(Op::Constant))
      for (int64_t unit = 1; unit <= 16; unit *= 2)
        sizes.insert(static_cast<int64_t>(size->value) / unit);
  for (const NarrowArithmetic &event : walk.all<NarrowArithmetic>())
    if (event.kind == NarrowArithmetic::Overflows &&
        sizes.contains(static_cast<int64_t>(event.value->value)) &&
        !reporter.hasReportedLine(event.site))
      reporter
          .report(Severity::Error, event.site, "{0} overflows 32 bits",
                  reporter.quote(event.site, "this size"))
          .callChain(event)
          .note(event.site, "it should be {0}, but is {1}, and sizes an allocation",
                toString(event.exact), toString(event.value))
          .note(event.site, cure)
          .evidence("value", static_cast<int64_t>(event.exact->value));
}

void reportLateWidening(Reporter &reporter, Severity severity, const NarrowArithmetic &event,
                        const Launch *launch) {
  if (reporter.hasReportedLine(event.site, severity))
    return;
  Diagnostic finding = reporter.report(severity, event.site,
                                       "{0} is computed in 32 bits, and widened only afterwards",
                                       reporter.quote(event.site, "this product"));
  finding.callChain(event);
  if (launch != nullptr)
    finding.note(launch->site, "nothing keeps this launch small enough for it to fit");
  finding.note(event.site, cure);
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

void checkLateWidening(const Trace &trace, Reporter &reporter, const Walk &kernel,
                       llvm::ArrayRef<const Launch *> launches) {
  llvm::DenseSet<SiteId> seen;
  for (const NarrowArithmetic &event : kernel.all<NarrowArithmetic>()) {
    if (event.kind != NarrowArithmetic::WidenedOnPurpose || !event.exact.has(trait::anyBlock) ||
        event.exact.has(trait::opaque) || !mayOverflow(event, event.exact) ||
        !seen.insert(event.site).second)
      continue;
    if (launches.empty())
      reportLateWidening(reporter, Severity::Advice, event, nullptr);
    for (const Launch *launch : launches.take_front(mostLaunches)) {
      BoundLaunch bound(trace, *launch, kernel);
      const Term exact = bound(event.exact);
      // Of a grid that is not made from the data's size, nothing says that it can be huge.
      Term blocks = exact.like(1);
      for (unsigned axis = 0; axis < 3; ++axis)
        if (const std::optional<Rounding> rounding = roundingOf(launch->grid[axis]);
            rounding && event.exact.has(trait::block(axis)) && !isFrom32Bits(launch->grid[axis]))
          blocks = rounding->items;
      const bool hasSizes =
          llvm::any_of(variablesOf(event.exact, trait::parameter), [&](Term factor) {
            return !llvm::is_contained(kernel.threads.blockDim, factor) &&
                   !llvm::is_contained(kernel.threads.gridDim, factor) &&
                   bound(factor).has(trait::input | trait::opaque);
          });
      // A caller that passes a 64-bit size expects large ones.
      const bool isExpected = llvm::any_of(variablesOf(blocks, trait::input | trait::opaque),
                                           [](Term input) { return input->type.bits == 64; });
      if (!mayOverflow(event, exact) || (!hasSizes && !isExpected))
        continue;
      const std::vector<Term> inputs = variablesOf({exact, blocks}, trait::input | trait::opaque);
      // A test that holds one of them below a constant, or below a share of one.
      const auto isCapped = [&](const Literal &test) {
        const Term limit = test.atom[test.holds ? 1 : 0];
        return (limit.is(Op::Constant) || (limit.is(Op::Div) && limit[0].is(Op::Constant))) &&
               llvm::any_of(
                   variablesOf(test.atom[test.holds ? 0 : 1], trait::input | trait::opaque),
                   [&](Term one) { return llvm::is_contained(inputs, one); });
      };
      const auto isOrder = [](Term atom) { return atom.is(Op::Less); };
      const bool isRuledOut =
          llvm::any_of(impliedLiterals(launch->condition, isOrder), isCapped) ||
          llvm::any_of(trace.deadEnds, [&](Term deadEnd) {
            return llvm::any_of(atomsOf(deadEnd), [&](Term atom) {
              return isOrder(atom) && atom[0].is(Op::Div) && isCapped({atom, false});
            });
          });
      if (!isRuledOut)
        reportLateWidening(reporter,
                           isExpected && !exact.has(trait::opaque) && !blocks.has(trait::opaque)
                               ? Severity::Warning
                               : Severity::Advice,
                           event, launch);
    }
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

/// On the host, a product of inputs that is the size of an allocation.
void checkSizes(const Trace &trace, Reporter &reporter, const Walk &walk) {
  std::vector<Term> sizes;
  for (const Allocate &made : walk.all<Allocate>())
    if (const Term size = trace.objects[made.object].size; size.exists())
      sizes.push_back(size);
  llvm::DenseSet<Term> parts;
  parts.insert_range(partsOf(sizes, trait::input, [](Term) { return true; }));
  // Of the sizes that one function computes, that with the most factors overflows first.
  std::map<FrameId, std::pair<size_t, const NarrowArithmetic *>> largest;
  for (const NarrowArithmetic &event : walk.all<NarrowArithmetic>()) {
    if (event.kind != NarrowArithmetic::WidenedOnPurpose || !parts.contains(event.value) ||
        !mayOverflow(event, event.exact) || variablesOf(event.value, trait::input).size() < 2)
      continue;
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
      reportLateWidening(reporter, Severity::Advice, *entry.second, nullptr);
}

void checkIndexOverflow(const Trace &trace, Reporter &reporter) {
  auto launches = launchesByKernel(trace);
  for (const Walk &walk : trace.walks) {
    if (!walk.isDevice()) {
      checkConstants(trace, reporter, walk);
      checkSizes(trace, reporter, walk);
    } else if (walk.kind == Walk::Kernel && !walk.isRepeat) {
      checkLateWidening(trace, reporter, walk, launches[&walk]);
    }
  }
}

const RegisterCheck
    registration({"cuda-index-overflow", "kernel",
                  "An index or a size that does not fit the 32 bits it is computed in",
                  checkIndexOverflow, inspectWraps});

} // namespace
} // namespace warplint
