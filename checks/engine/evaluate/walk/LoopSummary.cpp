// A loop that is not unrolled is first studied in silence, with placeholders for all that it
// changes, to learn how each of those evolves. Then it is walked at a symbolic iteration, for its
// events. What it leaves behind never mentions that iteration.
#include "engine/evaluate/walk/Loop.h"

#include "engine/evaluate/machine/Evolution.h"
#include "engine/evaluate/machine/Itinerary.h"
#include "engine/symbolic/Rewrite.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {
namespace {

constexpr unsigned mostStudies = 6;
constexpr Traits variation = trait::lane | trait::varying;

class Summary {
public:
  explicit Summary(Loop &loop)
      : loop(loop), walker(loop.walker), machine(loop.machine), terms(machine.terms),
        start(loop.save()), isRough(machine.muted > 0), evolution(machine, start.state, isRough),
        site(walker.siteOf(loop.statement.site)), firstNewObject(machine.memory.nextObject()) {}

  void run() {
    const Itinerary itinerary = study();
    if (!isRough) {
      loop.restore(start);
      iterate(itinerary);
    }
    settle(itinerary);
  }

private:
  void addAssignedVariables() {
    for (const ir::Variable *variable : loop.statement.assigned) {
      const Term address = walker.active->variables.lookup(variable);
      const std::optional<ScalarType> type = variable->type->scalar;
      if (address.exists() && address.is(Op::Pointer) && type && address[0].equals(0) &&
          start.state.find(address.object()) != nullptr)
        evolution.addScalar(address.object(), 0, *type);
    }
  }

  Itinerary study() {
    const Nesting quiet(machine.muted);
    addAssignedVariables();
    const Ends ends{machine.state, loop.finished, loop.broken.parked};
    for (unsigned round = 1;; ++round) {
      evolution.placePlaceholders();
      const Term test = loop.enter();
      const Term entered = machine.state.path;
      loop.runBody();
      if (round > mostStudies || !evolution.learn(ends)) {
        const Term goesOn = within(machine.state.path, entered);
        const Term breaks = ends.broken.isDead()
                                ? terms.boolean(false)
                                : within(ends.broken.path, ends.broken.path || machine.state.path);
        evolution.classify(ends, test, goesOn);
        return {machine, evolution, test, goesOn, breaks};
      }
      if (round == mostStudies)
        evolution.carryEverything();
      loop.restore(start);
    }
  }

  /// What the variable may hold after any number of iterations.
  Term opaqueValue(const Carried &one) {
    const Term next = one.next.exists() ? one.next : one.initial;
    const Traits sources = one.initial->traits | next->traits;
    Traits traits = (sources & (variation | trait::exchanged)) |
                    (isRolled || (sources & knownOnlyAtRunTime) != 0 ? trait::rolled : 0) |
                    (isRough ? trait::carried | trait::rough : 0);
    // A loop that only follows its input, as one over argv does, computes more input.
    const bool isInput = !machine.isDevice() && !next.has(trait::data) && !one.movesOn() &&
                         llvm::any_of(variablesOf(next, trait::input), [&](Term input) {
                           return input.is(Op::Symbol) && evolution.isFresh(input);
                         });
    traits |= isInput ? trait::input : trait::unknown;
    if (one.initial.isReal())
      return terms.real(one.initial->type,
                        traits | (sources & (trait::anyThread | trait::anyBlock)),
                        next->directTraits & trait::anyThread);
    const bool isDistance = one.initial.isAddress() && !one.movesOn();
    const Term value = terms.symbol(isDistance ? offsetType : one.initial->type, traits);
    machine.explain(value, {Origin::Loop, site});
    return one.movesOn() ? machine.memory.asPointer(value) : one.restored(value);
  }

  /// Whether one iteration's CUDA calls can get in the way of the next.
  bool mayCarryHazard() const {
    const auto events = llvm::drop_begin(machine.walk().events, start.events);
    return llvm::any_of(events, [&](const AnyEvent &event) {
      return !std::holds_alternative<Access>(event) && !std::holds_alternative<Unseen>(event) &&
             !std::holds_alternative<NarrowArithmetic>(event) &&
             !std::holds_alternative<ReadClock>(event);
    });
  }

  Repeat *recorded() const {
    std::vector<AnyEvent> &events = machine.walk().events;
    return head < events.size() ? std::get_if<Repeat>(&events[head]) : nullptr;
  }

  /// What a carried variable holds now; for a pointer, how far it has moved. No term if neither.
  Term numberIn(const Carried &one) const {
    if (machine.state.isDead())
      return {};
    const Term value = machine.peek(terms.pointer(one.object, one.offset), one.initial->type);
    if (!one.initial.isAddress())
      return value;
    const Term distance = value - one.initial;
    return distance.has(trait::address) ? Term() : distance;
  }

  /// Tells the simulation which symbol stands for the variable after the loop.
  void follow(const Carried &one, Term after) const {
    const auto found = std::ranges::find(followed, &one, &Followed::first);
    if (found == followed.end() || recorded() == nullptr)
      return;
    Repeat::Carry &carry = recorded()->carries[found - followed.begin()];
    carry.after = symbolIn(one, after);
    carry.leaving = numberIn(one);
  }

  static Term symbolIn(const Carried &one, Term opaque) {
    if (!one.initial.isAddress())
      return opaque;
    const std::vector<Term> symbols =
        partsOf(opaque, trait::unknown, [](Term part) { return part.is(Op::Symbol); });
    return *std::ranges::max_element(symbols, {}, [](Term symbol) { return symbol->id; });
  }

  void iterateOnDevice(const Itinerary &itinerary) {
    std::vector<AnyEvent> &events = machine.walk().events;
    head = events.size();
    machine.record(Repeat(), site);
    std::vector<Term> premises;
    loop.enter(itinerary.isReached(iteration, premises));
    const Term enters = machine.state.path;
    loop.runBody();
    Repeat *repeat = recorded();
    if (repeat == nullptr)
      return;
    for (const auto &[one, during] : followed)
      repeat->carries.push_back({.during = during, .next = numberIn(*one)});
    repeat->end = static_cast<uint32_t>(events.size());
    repeat->iteration = iteration;
    repeat->enters = enters;
    repeat->continues = machine.state.path;
    repeat->trips = itinerary.trips();
    repeat->premises = std::move(premises);
    repeat->isSteady = llvm::none_of(evolution.carried, std::mem_fn(&Carried::movesOn));
  }

  void beginIteration() {
    for (const Carried &one : evolution.carried) {
      if (one.kind == Carried::Bytes) {
        evolution.refill(one);
      } else if (one.hasClosedForm()) {
        evolution.set(one, one.restored(evolution.at(one.placeholder, iteration)));
      } else if (one.kind != Carried::Rotated || !one.initial.isAddress() ||
                 (!machine.isDevice() && evolution.isRenewed(one))) {
        machine.use(one.initial);
        const Term earlier = opaqueValue(one);
        if (one.kind == Carried::Roaming)
          machine.memory.standFor(earlier.object(), one.initial);
        if (one.kind == Carried::Rotated)
          withoutEarlier.replace(earlier, one.initial);
        if (machine.isDevice() && !one.movesOn() && !one.initial.isReal())
          followed.emplace_back(&one, symbolIn(one, earlier));
        evolution.set(one, select(equal(iteration, 0), one.initial, earlier));
      }
    }
  }

  void iterate(const Itinerary &itinerary) {
    isRolled = itinerary.isRolled(loop.statement.unrollLimit);
    iteration = terms.symbol(offsetType, trait::iteration | (isRolled ? trait::rolled : 0),
                             "k" + std::to_string(machine.trace.sites[site].location.line),
                             Range{0, std::max<Wide>(itinerary.lastIteration(), 1)});
    beginIteration();
    const Nesting inLoop(machine.loopDepth, isRolled);
    if (machine.isDevice())
      return iterateOnDevice(itinerary);
    std::vector<Term> premises;
    loop.enter(itinerary.isReached(iteration, premises));
    loop.runBody();
    if (!machine.state.isDead() && !walker.isInSecondIteration && !walker.isHurried() &&
        mayCarryHazard()) {
      const llvm::SaveAndRestore second(walker.isInSecondIteration, true);
      loop.enter();
      loop.runBody();
    }
  }

  /// Where only what is read from outside decides whether an iteration assigns, one iteration
  /// stands for whichever did so last.
  bool isDecidedByOneIteration(const Carried &one, const Itinerary &itinerary) const {
    const auto isPlain = [&](Term value) {
      return !value.exists() || evolution.isKeptOrReplaced(one, value);
    };
    if (isRough || !itinerary.mayAlwaysGoOn() || !isPlain(one.next) || !isPlain(one.atBreak))
      return false;
    if (one.atExit.exists())
      return one.atExit == one.placeholder || one.kind == Carried::Roaming;
    return one.next == one.placeholder || !one.atBreak.exists() ||
           !one.atBreak.hasDirectly(trait::carried);
  }

  Term asInFirstIteration(Term value) const {
    Substitution first;
    // Which element was the last to be loaded stays open.
    for (const Term load :
         partsOf(value, trait::iteration, [](Term part) { return part.is(Op::Load); }))
      first.replace(load, load);
    first.replace(iteration, iteration.like(0));
    return first(value);
  }

  Term finalValue(const Carried &one, const Itinerary &itinerary, Term replayed) {
    const Term walked = machine.peek(terms.pointer(one.object, one.offset), one.initial->type);
    if (one.kind == Carried::Rotated)
      return withoutEarlier(walked);
    const auto opaque = [&] {
      machine.use(walked);
      const Term value = opaqueValue(one);
      if (one.kind == Carried::Roaming)
        machine.memory.standFor(value.object(), walked);
      follow(one, value);
      return value;
    };
    if (replayed.exists())
      return replayed;
    if (const Term exact = itinerary.finalValueOf(one); exact.exists()) {
      const Term isExact = itinerary.areTripsExact();
      return isExact.isTrue() ? exact : select(isExact, exact, opaque());
    }
    if (one.initial.isReal() || !isDecidedByOneIteration(one, itinerary))
      return opaque();
    return asInFirstIteration(walked);
  }

  /// Which iteration left the loop, or made an object that outlives it, is not known.
  void forgetIteration(const Itinerary &itinerary) {
    const Term some = terms.symbol(offsetType, trait::unknown | (iteration->traits & trait::rolled),
                                   {}, iteration->range);
    machine.explain(some, {Origin::Loop, site});
    Substitution unknown;
    unknown.replace(iteration, some);
    machine.memory.rewrite(machine.state, firstNewObject, unknown);
    // Where what it reads decides, a witness may choose the iteration that leaves.
    const bool isChosen = itinerary.mayAlwaysGoOn();
    if (!isChosen)
      machine.state.path = unknown(machine.state.path);
    for (State *left : walker.parkedStates()) {
      if (left->isDead() || endsProgram(*left))
        continue;
      if (!isChosen || (walker.handler != nullptr && left == &walker.handler->suspected.parked))
        left->path = unknown(left->path);
      else if (!machine.isDevice() && itinerary.isSteeredOutOfSight() && isBoundIn(left->path))
        mayHaveLeftAnyway(*left);
      else
        continue;
      machine.memory.rewrite(*left, 0, unknown);
    }
  }

  bool endsProgram(const State &left) const {
    const Activation &active = *walker.active;
    return &left == &active.returned.parked && active.function != nullptr &&
           active.function->isMain;
  }

  /// Whether choosing an iteration past the loop's end can make the condition false.
  bool isBoundIn(Term condition) const {
    return llvm::any_of(atomsOf(condition), [&](Term atom) {
      return !atom.has(trait::opaque) &&
             llvm::is_contained(variablesOf(atom, trait::iteration), iteration);
    });
  }

  /// That one iteration stayed does not show that all did.
  void mayHaveLeftAnyway(State &left) {
    left.path = left.path || (start.state.path && machine.unknown(boolType));
    machine.memory.pathsMayOverlap = true;
  }

  void leave(const Itinerary &itinerary) {
    if (!itinerary.isEndless())
      return loop.leave();
    const Term staying =
        machine.state.path || (loop.finished.isDead() ? terms.boolean(false) : loop.finished.path);
    machine.stop();
    loop.finished = {};
    loop.leave();
    // What only counts its way to a `break` gets there in the end, and so does a thread that
    // searches and has no other way out.
    const bool mustBreak =
        machine.isDevice() && (machine.state.path || staying) == start.state.path;
    if (!machine.state.isDead() && (!itinerary.mayAlwaysGoOn() || mustBreak))
      machine.state.path = machine.state.path || staying;
  }

  void settle(const Itinerary &itinerary) {
    leave(itinerary);
    if (!machine.state.isDead()) {
      std::vector<Term> values = itinerary.replay();
      values.resize(evolution.carried.size());
      for (auto [one, value] : llvm::zip(evolution.carried, values))
        if (one.kind != Carried::Bytes)
          value = finalValue(one, itinerary, value);
      for (const auto &[one, value] : llvm::zip(evolution.carried, values)) {
        if (one.kind == Carried::Bytes)
          evolution.refill(one, isRough ? trait::carried | trait::rough : 0);
        else
          evolution.set(one, value);
      }
    }
    if (isRough)
      return;
    forgetIteration(itinerary);
    if (machine.state.isDead())
      return;
    // A thread that gets here has passed every iteration's `return`, not just the one walked.
    const Term survival = within(machine.state.path, start.state.path);
    if (machine.isDevice() && survival.hasDirectly(trait::iteration) &&
        survival.hasDirectly(trait::anyThread | trait::anyBlock))
      machine.assume(machine.unknown(boolType));
    if (!machine.isDevice() && !itinerary.mayBreak() && !itinerary.trips().exists())
      assumeTestFails();
  }

  void assumeTestFails() {
    if (!loop.statement.test || loop.statement.testHasSideEffects)
      return;
    const Nesting quiet(machine.muted);
    const Term path = machine.state.path && !walker.condition(*loop.statement.test);
    if (!path.isFalse())
      machine.state.path = path;
  }

  Loop &loop;
  Walker &walker;
  Machine &machine;
  TermPool &terms;
  const Loop::Checkpoint start;
  /// It lies in a loop that is being studied, so only its effect on values is wanted.
  const bool isRough;
  Evolution evolution;
  const SiteId site;
  const ObjectId firstNewObject;
  bool isRolled = true;
  Term iteration;
  /// Takes out what stood for the buffers of earlier iterations.
  Substitution withoutEarlier;
  /// On the device: the order of the Repeat, and its carries with their symbols.
  size_t head = SIZE_MAX;
  using Followed = std::pair<const Carried *, Term>;
  std::vector<Followed> followed;
};

} // namespace

void summarize(Loop &loop) {
  // What left the first pass of a `do` loop has nothing to do with the later ones.
  State leftAlready = std::exchange(loop.broken.parked, State());
  Summary(loop).run();
  loop.machine.memory.merge(loop.machine.state, leftAlready);
}

} // namespace warplint
