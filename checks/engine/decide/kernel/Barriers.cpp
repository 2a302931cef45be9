#include "engine/decide/kernel/Barriers.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Exemptions.h"
#include "engine/decide/simulate/Shortfalls.h"
#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace warplint {
namespace {

bool isAsked(const Barrier &barrier) {
  return barrier.scope == Barrier::Block || barrier.scope == Barrier::Grid;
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

/// A trap ends the whole grid, so nobody waits for a thread whose data led to one.
bool decidesTrap(const Walk &kernel, Term atom) {
  const auto loads = [](Term condition, Term buffer) {
    return llvm::is_contained(variablesOf(condition, trait::data), buffer);
  };
  return llvm::any_of(variablesOf(atom, trait::data), [&](Term value) {
    return value.is(Op::Load) &&
           llvm::any_of(kernel.all<ThreadExit>(), [&](const ThreadExit &exit) {
             return exit.isFailure && exit.condition.has(trait::iteration) &&
                    loads(exit.condition, value[0]);
           });
  });
}

/// Whether a value is scaled or masked anywhere, as one is that is rounded to whole blocks.
bool mayBeRounded(Term value) {
  const auto rounds = [](Term part) {
    const bool scales =
        part.is(Op::Mul) && !(part[0].has(trait::opaque) && part[1].has(trait::opaque));
    return scales || part.is(Op::Shl) || part.is(Op::BitAnd) || part.is(Op::Rem);
  };
  return !partsOf(value, trait::opaque, rounds).empty();
}

/// The barrier is in a loop in which each thread counts from its own index up to a bound that the
/// block has loaded or worked out.
bool isInUnevenLoop(const Walk &kernel, const Barrier &barrier) {
  const Term thread = kernel.threads.threadIdx[0];
  const auto isUneven = [&](Term atom) {
    if (!atom.is(Op::Less) || !atom[0].hasDirectly(trait::iteration) ||
        !atom[0].hasDirectly(trait::threadX) || !atom[1].hasDirectly(trait::opaque) ||
        atom[1].has(trait::varying | trait::exchanged | trait::iteration))
      return false;
    const std::optional<Polynomial> step = Polynomial(atom[0]).slope(thread);
    return step && step->toTerm().equals(1);
  };
  return llvm::any_of(impliedLiterals(barrier.condition, isUneven), std::mem_fn(&Literal::holds)) &&
         llvm::none_of(atomsOf(barrier.condition), mayBeRounded);
}

void judgeBlock(const Execution &execution, const Block &block, Answers<Divergence> &answers) {
  std::vector<const Step *> exits;
  llvm::SmallPtrSet<const AnyEvent *, 4> judged;
  Term hasLeft = execution.trace.terms.boolean(false);
  for (const Step &step : block.steps) {
    if (step.as<ThreadExit>() != nullptr) {
      // A return that the whole block takes splits nothing.
      if (step.base().condition.has(trait::varying))
        exits.push_back(&step);
      hasLeft = hasLeft || step.base().condition;
    }
    // A `goto` to an earlier label takes threads where they are not followed.
    if (step.as<Unseen>() != nullptr && step.reach->possible != execution.lanes.everyone().sure)
      return;
    const auto *barrier = step.as<Barrier>();
    if (barrier == nullptr || !isAsked(*barrier))
      continue;
    const std::optional<size_t> arrives = firstThread(step.reach->likely);
    const ThreadSet absent = execution.lanes.everyone().sure & ~step.reach->possible;
    if (!arrives || absent.none()) {
      if (step.reach->likely.count() > 1 &&
          llvm::any_of(atomsOf(barrier->condition || hasLeft), [&](Term atom) {
            return splitsOnData(atom) && !decidesTrap(execution.kernel, atom);
          }))
        addViolation(answers, barrier->site, {Divergence::ByOwnData, {&block, &step, *arrives}},
                     provenanceOf(execution, basisOfThread(execution, 1) & basis::assumed, false));
      else if (absent.none() && isInUnevenLoop(execution.kernel, *barrier))
        addViolation(answers, barrier->site, {Divergence::ByTrips, {&block, &step, 0}},
                     {Harm::Fault, Ground::OutOfSight});
      continue;
    }
    ThreadSet stays = absent;
    for (const Step *exit : exits)
      stays &= ~exit->reach->possible;
    const size_t other = *firstThread(stays.any() ? stays : absent);
    const Step *exit = nullptr;
    for (const Step *one : exits)
      exit = one->reach->possible[other] ? one : exit;
    // Current GPUs allow a return, so what it breaks is up to the data that the others expect.
    const Basis rests = step.reach->basis | basisOfThread(execution, std::max(*arrives, other)) |
                        (exit != nullptr ? basis::opaque : 0);
    // A return is judged at the first barrier after it.
    if (exit != nullptr && !judged.insert(exit->event).second)
      addQuiet(answers, barrier->site, exempt(Exemption::SameCause));
    else if (exit != nullptr && hasDoneItsPart(execution, exit->base(), *barrier))
      addQuiet(answers, barrier->site, exempt(Exemption::FinishedThread));
    else
      addViolation(answers, barrier->site,
                   {Divergence::InBlock, {&block, &step, *arrives}, other, exit},
                   provenanceOf(execution, rests, step.reach->sure[*arrives]));
  }
}

/// A grid's barrier needs whole blocks too.
void judgeGrid(const Execution &execution, const Block &block, const Block &other,
               Answers<Divergence> &answers) {
  for (const Step &step : block.steps) {
    const auto *barrier = step.as<Barrier>();
    if (barrier == nullptr || barrier->scope != Barrier::Grid || step.reach->sure.none() ||
        llvm::any_of(other.steps, [&](const Step &one) {
          return one.event == step.event || one.as<Unseen>() != nullptr;
        }))
      continue;
    const Touch touch{&block, &step, *firstThread(step.reach->sure)};
    const Basis rests =
        step.reach->basis | basisOfBlock(execution, block) | basisOfBlock(execution, other);
    addViolation(answers, barrier->site,
                 {.kind = Divergence::InGrid, .arrives = touch, .absentBlock = &other},
                 provenanceOf(execution, rests, true));
  }
}

std::optional<Reason> doubtAbout(const Execution &execution, const Shortfalls &shortfalls,
                                 const Barrier &barrier) {
  const bool isGrid = barrier.scope == Barrier::Grid;
  if (llvm::any_of(execution.kernel.all<Unseen>(), [&](const Unseen &code) {
        return shortfalls.pathHas(code, trait::varying | trait::opaque);
      }))
    return Reason{Reason::Opaque, "some threads go through code that is not followed"};
  if (!shortfalls.pathHas(barrier, trait::varying | trait::opaque | (isGrid ? trait::anyBlock : 0)))
    return std::nullopt;
  return shortfalls.at(barrier);
}

} // namespace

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

Answers<Divergence> decideBarriers(const Execution &execution) {
  Answers<Divergence> answers;
  for (const Block &block : execution.blocks) {
    judgeBlock(execution, block, answers);
    for (const Block &other : execution.blocks)
      if (execution.isComplete && &other != &block)
        judgeGrid(execution, block, other, answers);
  }
  const Shortfalls shortfalls(execution);
  for (const Barrier &barrier : execution.toExplain<Barrier>())
    if (isAsked(barrier))
      addQuiet(answers, barrier.site, doubtAbout(execution, shortfalls, barrier));
  return answers;
}

} // namespace warplint
