#include "engine/decide/Certainty.h"
#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Rewrite.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace warplint {
namespace {

const char *const cure = "move the barrier to where every thread of the block reaches it";

void reportSplit(const Execution &execution, Reporter &reporter, const Touch &arrives,
                 size_t absent, const Step *exit) {
  const Step &step = *arrives.step;
  const Basis rests = step.reach->basis | execution.scenario.blockBasis;
  const Severity severity = exit != nullptr
                                ? Severity::Advice
                                : severityOf(execution, rests, step.reach->sure[arrives.thread]);
  if (reporter.hasReported(step.base().site, severity))
    return;
  Diagnostic finding =
      reporter.report(severity, step.base().site,
                      exit != nullptr ? "part of the block has returned before this barrier"
                                      : "only part of the block reaches this barrier");
  finding.callChain(step.base())
      .note(step.base().site, "{0} waits here, and {1} does not", describe(execution, arrives),
            describeThread(execution, absent));
  if (exit != nullptr)
    finding.note(exit->base().site, "it returns here, which current GPUs allow; but what it would "
                                    "have stored for the others is missing");
  noteLaunch(finding, execution, arrives, Symptom::Barrier);
  finding.note(step.base().site, cure);
}

/// A test of data that the block's threads load from different places.
bool splitsOnData(Term atom) {
  if (!isDataBranch(atom) || atom.has(trait::exchanged) || !atom.has(trait::lane))
    return false;
  return llvm::any_of(variablesOf(atom, trait::data), [](Term value) {
    const auto isDivided = [](Term part) {
      return part.is(Op::Div) || part.is(Op::Shr) || part.is(Op::BitAnd);
    };
    return !value.is(Op::Load) || (value[1].hasDirectly(trait::threadX) &&
                                   partsOf(value[1], trait::anyThread, isDivided).empty());
  });
}

void checkDataBranch(const Execution &execution, Reporter &reporter, const Block &block,
                     const Step &step, Term hasLeft) {
  const Event &barrier = step.base();
  if (step.reach->likely.count() < 2 || reporter.hasReported(barrier.site) ||
      llvm::none_of(atomsOf(barrier.condition || hasLeft), splitsOnData))
    return;
  Diagnostic finding =
      reporter.report(severityOf(execution, 0, false), barrier.site,
                      "whether a thread reaches this barrier depends on data that it alone loads");
  finding.callChain(barrier);
  noteLaunch(finding, execution, {&block, &step, *firstThread(step.reach->likely)});
  finding.note(barrier.site, cure);
}

/// Threads that return with their stores to shared memory done owe the others nothing.
bool hasDoneItsPart(const Execution &execution, const Event &exit, const Event &barrier) {
  const auto storesShared = [&](const AnyEvent &event) {
    const auto *access = std::get_if<Access>(&event);
    return access != nullptr && access->writes() && execution.spaceOf(*access) == Space::Shared;
  };
  const llvm::ArrayRef<AnyEvent> events = execution.kernel.events;
  return exit.order < barrier.order && llvm::any_of(events.take_front(exit.order), storesShared) &&
         llvm::none_of(events.slice(exit.order, barrier.order - exit.order), storesShared);
}

void inspectBlock(const Execution &execution, Reporter &reporter, const Block &block) {
  std::vector<const Step *> exits;
  llvm::SmallPtrSet<const AnyEvent *, 4> judged;
  Term hasLeft = execution.trace.terms.boolean(false);
  for (const Step &step : block.steps) {
    if (step.as<ThreadExit>() != nullptr) {
      exits.push_back(&step);
      hasLeft = hasLeft || step.base().condition;
    }
    // A `goto` to an earlier label takes threads where they are not followed.
    if (step.as<Unseen>() != nullptr && step.reach->possible != execution.lanes.everyone().sure)
      return;
    const auto *barrier = step.as<Barrier>();
    if (barrier == nullptr || (barrier->scope != Barrier::Block && barrier->scope != Barrier::Grid))
      continue;
    const std::optional<size_t> arrives = firstThread(step.reach->likely);
    const ThreadSet absent = execution.lanes.everyone().sure & ~step.reach->possible;
    if (!arrives || absent.none()) {
      checkDataBranch(execution, reporter, block, step, hasLeft);
      continue;
    }
    ThreadSet stays = absent;
    for (const Step *exit : exits)
      stays &= ~exit->reach->possible;
    const size_t other = *firstThread(stays.any() ? stays : absent);
    const Step *exit = nullptr;
    for (const Step *one : exits)
      exit = one->reach->possible[other] ? one : exit;
    // A return is judged at the first barrier after it.
    if (exit == nullptr ||
        (judged.insert(exit->event).second && !hasDoneItsPart(execution, exit->base(), *barrier)))
      reportSplit(execution, reporter, {&block, &step, *arrives}, other, exit);
  }
}

/// A grid's barrier needs whole blocks too.
void checkGridBarriers(const Execution &execution, Reporter &reporter, const Block &block,
                       const Block &other) {
  for (const Step &step : block.steps) {
    const auto *barrier = step.as<Barrier>();
    if (barrier == nullptr || barrier->scope != Barrier::Grid || step.reach->sure.none() ||
        reporter.hasReported(barrier->site) || llvm::any_of(other.steps, [&](const Step &one) {
          return one.event == step.event || one.as<Unseen>() != nullptr;
        }))
      continue;
    const Touch touch{&block, &step, *firstThread(step.reach->sure)};
    Diagnostic finding = reporter.report(
        severityOf(execution, step.reach->basis | execution.scenario.gridBasis, true),
        barrier->site, "only part of the grid reaches this barrier");
    finding.callChain(*barrier).note(barrier->site, "{0} waits here, and no thread of {1} does",
                                     describe(execution, touch), describeBlock(execution, other));
    noteLaunch(finding, execution, touch);
    finding.note(barrier->site, "move the barrier to where every thread of the grid reaches it");
  }
}

void inspectBarriers(const Execution &execution, Reporter &reporter) {
  for (const Block &block : execution.blocks) {
    inspectBlock(execution, reporter, block);
    for (const Block &other : execution.blocks)
      if (execution.isComplete && &other != &block)
        checkGridBarriers(execution, reporter, block, other);
  }
}

const RegisterCheck registration({"cuda-divergent-barrier", "sync",
                                  "A barrier that only part of a block reaches", nullptr,
                                  inspectBarriers});

} // namespace
} // namespace warplint
