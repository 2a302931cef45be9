#include "engine/decide/schedule/Script.h"

#include "engine/decide/simulate/Protocol.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace warplint {
namespace {

/// For an outermost loop that has signals, and one that has none.
constexpr size_t actsWithSignals = 5000;
constexpr size_t actsWithout = 1500;
/// In lanes computed, for one block.
constexpr uint64_t mostWork = 6'000'000;
/// More than a ring has stages.
constexpr int64_t enoughIterations = 8;
constexpr int64_t fewestIterations = 2;

template <typename Kind> bool has(llvm::ArrayRef<AnyEvent> events) {
  return llvm::any_of(events,
                      [](const AnyEvent &one) { return std::holds_alternative<Kind>(one); });
}

/// Only data decides it, and alike for all threads of a block.
bool isSharedDoubt(Term atom) {
  return atom.has(trait::opaque) && !atom.has(trait::varying | trait::lane | trait::ticket);
}

} // namespace

class Script::Player {
public:
  Player(Script &script, const Execution &execution, const Protocol &protocol,
         std::vector<Act> &acts)
      : script(script), execution(execution), protocol(protocol), lanes(script.lanes), acts(acts),
        hasSignals(has<Signal>(execution.kernel.events)), live(lanes.everyone().sure),
        followed(live), firstWork(lanes.work()) {}

  void play(llvm::ArrayRef<AnyEvent> events, const Reach &alive, const Iteration *around) {
    for (size_t index = 0; index < events.size() && followed.any(); ++index) {
      const AnyEvent &event = events[index];
      const auto *loop = std::get_if<Repeat>(&event);
      index += loop != nullptr ? execution.bodyOf(*loop).size() : 0;
      if (!matters(event))
        continue;
      const Step step{&event, &lanes.both(lanes.reachOf(baseOf(event).condition), alive), around};
      if ((step.reach->possible & followed).none())
        continue;
      if (loop != nullptr)
        repeat(*loop, step, alive);
      else if (lanes.work() - firstWork > mostWork)
        stop({step.event, &lanes.everyone()}, Reason::Cap, "its steps were used up");
      else
        add(step);
    }
  }

private:
  bool matters(const AnyEvent &event) const {
    if (const auto *access = std::get_if<Access>(&event))
      return execution.spaceOf(*access) == Space::Shared;
    if (const auto *fence = std::get_if<Fence>(&event))
      return fence->kind != Fence::Memory;
    return has<Barrier>(event) || has<Signal>(event) || has<AsyncStep>(event) ||
           has<Repeat>(event) || has<ThreadExit>(event) || has<Unseen>(event);
  }

  void stop(const Step &step, Reason::Kind kind, const char *why) {
    acts.push_back({step, Act::Stop});
    followed &= ~step.reach->possible;
    if (!script.stop)
      script.stop = {kind, std::string("the block's schedule ends where ") + why, step.base().site};
  }

  static bool isDecided(const Reach &reach) { return reach.sure == reach.possible; }
  bool hasAll(const Reach &reach) const { return (live & ~reach.possible).none(); }

  Values valueOf(Term term, const Step &step, bool &areKnown) {
    const Values values = lanes.valueOf(term);
    // Instructions take 32 bits, and sums of such numbers cannot overflow.
    const auto fits = [](int64_t value) { return value >= INT32_MIN && value <= UINT32_MAX; };
    const bool allFit = values.areAllKnown() && fits(values.low) && fits(values.high);
    if (term.exists() && ((values.basis & basis::data) != 0 ||
                          (!allFit && findThread(step.reach->possible, execution.threads,
                                                 [&](size_t one) { return !fits(values[one]); }))))
      areKnown = false;
    return values;
  }

  void add(const Step &step) {
    Act act{.step = step, .isPresumed = isPresumed};
    bool areKnown = true;
    const auto *barrier = step.as<Barrier>();
    if (const auto *exit = step.as<ThreadExit>())
      return leave(*exit, step);
    if (const auto *access = step.as<Access>()) {
      act.step.values = {lanes.valueOf(access->offset),
                         access->writes() ? lanes.valueOf(access->value) : Values()};
      act.size = valueOf(access->size, step, areKnown);
      act.rank = lanes.valueOf(access->rank);
      if (!areKnown || !access->size.exists())
        return;
    } else if (const auto *signal = step.as<Signal>()) {
      act.step.values = {valueOf(signal->offset, step, areKnown),
                         valueOf(signal->amount, step, areKnown)};
      act.rank = valueOf(signal->rank, step, areKnown);
      if (!areKnown || !isDecided(*step.reach))
        return stop(step, Reason::Opaque, "data or unseen code decides how a barrier is used");
    } else if (const auto *batches = step.as<AsyncStep>()) {
      act.step.values[1] = lanes.valueOf(batches->batchesLeft);
    } else if (step.as<Unseen>() != nullptr ||
               (barrier != nullptr && barrier->scope == Barrier::Unknown)) {
      if (hasSignals || !hasAll(*step.reach))
        return stop(step, Reason::Unmodelled, "code that is not followed may order threads");
      act.kind = Act::Skip;
    } else if (barrier != nullptr && barrier->scope != Barrier::Group && !isDecided(*step.reach) &&
               !hasAll(*step.reach)) {
      return stop(step, Reason::Opaque, "data or unseen code decides who comes to a barrier");
    }
    acts.push_back(act);
  }

  /// An assertion that nothing decides is taken to hold.
  void leave(const ThreadExit &exit, const Step &step) {
    Term condition = exit.condition;
    if (!exit.isFailure)
      live &= ~step.reach->sure;
    else if (step.reach->sure.any())
      stop({step.event, &lanes.everyone()}, Reason::Sample, "the values fail an assertion");
    else if (const std::optional<Literal> fails = takeNewestLiteral(condition);
             fails && fails->atom.has(trait::opaque))
      lanes.presume({fails->atom, !fails->holds});
  }

  /// Gives the threads that leave the loop in this iteration what it has made of their carries.
  void settle(const Repeat &loop, const ThreadSet &leaving, std::vector<Values> &results) {
    if (leaving.none())
      return;
    const bool isFirst = results.empty();
    results.resize(loop.carries.size());
    for (const auto &[carry, result] : llvm::zip(loop.carries, results))
      if (const Values now = lanes.valueOf(carry.leaving); carry.after.exists())
        result = isFirst ? now : lanes.choose(leaving, now, result);
  }

  void advance(const Repeat &loop) {
    const auto next = llvm::map_to_vector(
        loop.carries, [&](const Repeat::Carry &carry) { return lanes.valueOf(carry.next); });
    for (const auto &[carry, value] : llvm::zip(loop.carries, next))
      lanes.bind(carry.during, value);
  }

  /// False if the threads cannot be followed past iterations that are left out.
  bool skip(const Repeat &loop, Step step) {
    const llvm::ArrayRef<AnyEvent> body = execution.bodyOf(loop);
    const auto widthOf = [](const AnyEvent &event) {
      const auto *barrier = std::get_if<Barrier>(&event);
      if (barrier == nullptr)
        return has<Unseen>(event) ? INT64_MAX : int64_t{0};
      return barrier->scope == Barrier::Group ? barrier->groupSize : INT64_MAX;
    };
    const AnyEvent *widest = std::ranges::max_element(body, {}, widthOf);
    const int64_t width = body.empty() ? 0 : widthOf(*widest);
    if (has<Signal>(body) || (width == INT64_MAX && !hasAll(*step.reach))) {
      stop(step, Reason::Sample, "a loop with barriers goes on for longer than it is played");
      return false;
    }
    step.event = width > 0 ? widest : step.event;
    if (width > 0 || has<AsyncStep>(body))
      acts.push_back({step, Act::Skip});
    return true;
  }

  bool hasPlayedEnough(int64_t number, bool signals, bool isOpen) const {
    if (acts.size() - firstOfNest > (signals ? actsWithSignals : actsWithout))
      return signals || number >= fewestIterations;
    if (isOpen)
      return number >= (signals ? enoughIterations : fewestIterations);
    return !signals && number >= enoughIterations;
  }

  void repeat(const Repeat &loop, const Step &step, const Reach &entering) {
    if (protocol.polls(&loop))
      return stop(step, Reason::Unmodelled, "threads wait for a flag in memory");
    if (step.iteration == nullptr)
      firstOfNest = acts.size();
    const bool signals = has<Signal>(execution.bodyOf(loop));
    std::ranges::for_each(loop.premises, [&](Term premise) { lanes.assume(premise); });
    const Term ownEntry = within(loop.enters, loop.condition);
    const Term ownTest = within(loop.continues, loop.condition);
    for (const Literal &literal : impliedLiterals(ownTest, isSharedDoubt))
      if (signals)
        lanes.presume(literal);
    const Reach *alive = &lanes.both(entering, *step.reach);
    std::vector<Values> results;
    bool isOpen = false;
    bool isExact = true;
    for (int64_t number = 0; alive->possible.any() && followed.any(); ++number) {
      lanes.setIteration(loop.iteration, number);
      const Reach &enters = lanes.both(lanes.reachOf(loop.enters), *alive);
      if (enters.possible.any() &&
          (isExact ? hasPlayedEnough(number, signals, isOpen) || (number > 0 && !loop.isSteady)
                   : isOpen)) {
        const std::optional<int64_t> resumed = isOpen ? std::nullopt : lastIterationsOf(loop);
        const bool leavesOut = resumed.value_or(INT64_MAX) > number;
        isExact = false;
        if ((leavesOut && !skip(loop, {step.event, alive, step.iteration})) || !resumed)
          break;
        number = std::max(number, *resumed) - 1;
        continue;
      }
      isPresumed = isPresumed || (signals && rested(ownEntry));
      play(execution.bodyOf(loop), *alive,
           &script.iterations.emplace_back(Iteration{&loop, number, step.iteration}));
      const bool isLast = number >= loop.iteration->range.high;
      const Reach &next =
          lanes.both(lanes.reachOf(isLast ? loop.continues.like(0) : loop.continues), *alive);
      isOpen = isOpen || !isDecided(next) || (next.possible.any() && rested(ownTest));
      isPresumed = isPresumed || (signals && isOpen);
      settle(loop, alive->possible & ~next.possible, results);
      advance(loop);
      alive = &next;
    }
    lanes.setIteration(loop.iteration, unknownValue);
    for (const auto &[index, carry] : llvm::enumerate(loop.carries))
      if (carry.after.exists())
        lanes.bind(carry.after, isExact && !isOpen && !results.empty() ? results[index] : Values());
  }

  /// Whether the condition holds only as it is presumed to.
  bool rested(Term condition) { return (lanes.reachOf(condition).basis & basis::data) != 0; }

  /// The first of a loop's last iterations, if they can be played without those before.
  std::optional<int64_t> lastIterationsOf(const Repeat &loop) {
    const Values trips = lanes.valueOf(loop.trips);
    const auto isNeeded = [&](const Repeat::Carry &carry) {
      const Values now = lanes.valueOf(carry.during);
      return isKnown(now.high) && (now.basis & basis::data) == 0;
    };
    if (!trips.areAllKnown() || !trips.isUniform() || loop.enters != loop.continues ||
        !loop.isSteady || llvm::any_of(loop.carries, isNeeded))
      return std::nullopt;
    // A pipeline drains over as many iterations as it has stages.
    return trips.high -
           (acts.size() - firstOfNest > actsWithout ? fewestIterations : enoughIterations);
  }

  Script &script;
  const Execution &execution;
  const Protocol &protocol;
  Lanes &lanes;
  std::vector<Act> &acts;
  bool hasSignals;
  /// The threads that may not have left the kernel, and those that have not been stopped.
  ThreadSet live;
  ThreadSet followed;
  uint64_t firstWork;
  size_t firstOfNest = 0;
  bool isPresumed = false;
};

Script::Script(const Execution &execution, const Extent &cluster)
    : lanes(execution.scenario, true) {
  const Walk &kernel = execution.kernel;
  for (const Signal &wait : kernel.all<Signal>())
    if (wait.passes.exists())
      lanes.assume(wait.passes);
  for (const Repeat &loop : kernel.all<Repeat>()) {
    const llvm::ArrayRef<AnyEvent> body = execution.bodyOf(loop);
    for (const AnyEvent &event :
         loop.trips.exists() || has<Access>(body) ? body.take_front(0) : body)
      if (has<Signal>(event))
        spins.insert(baseOf(event).site);
  }
  const Protocol protocol(execution);
  for (int64_t rank = 0; rank < cluster[0] * cluster[1] * cluster[2]; ++rank) {
    blocks.push_back(
        {{rank % cluster[0], rank / cluster[0] % cluster[1], rank / cluster[0] / cluster[1]}});
    lanes.enterBlock(blocks.back().index);
    Player(*this, execution, protocol, acts.emplace_back())
        .play(kernel.events, lanes.everyone(), nullptr);
  }
}

} // namespace warplint
