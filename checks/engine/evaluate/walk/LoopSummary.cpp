// A loop that is not unrolled is first studied in silence, with placeholders for all that it
// changes, to learn how each of those evolves. Then it is walked at a symbolic iteration.
#include "engine/evaluate/walk/Loop.h"

#include "engine/evaluate/machine/Recurrence.h"
#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {
namespace {

constexpr unsigned mostStudies = 4;
/// A compiler unrolls a loop that cannot be longer than this, with an exit after each copy.
constexpr Wide shortLoop = 64;
constexpr Traits variation = trait::lane | trait::varying;
/// What a compiler cannot know.
constexpr Traits runTime = trait::anyThread | trait::anyBlock | trait::parameter | trait::input |
                           trait::data | trait::rolled | variation;

/// Part of an object that the loop changes.
struct Carried {
  enum Kind : uint8_t {
    Bytes,      ///< A stretch that is written at unknown places.
    Counter,    ///< Has a closed form.
    Assigned,   ///< Keeps its value, or gets one that does not depend on earlier iterations.
    Retargeted, ///< A pointer that moves to another object.
    Opaque,
  };
  ObjectId object = 0;
  int64_t offset = 0;
  int64_t size = 0;
  Kind kind = Opaque;
  Term initial;
  /// For a pointer, this and `next` are distances from `initial`.
  Term placeholder;
  Term next;
  std::optional<Recurrence> recurrence;
  /// What earlier iterations may have left.
  Term earlier;
};

class Summary {
public:
  explicit Summary(Loop &loop)
      : loop(loop), walker(loop.walker), machine(loop.machine), terms(machine.terms),
        start(loop.save()), firstNewObject(machine.memory.nextObject()) {}

  void run() {
    study();
    if (machine.muted > 0) {
      loop.leave();
      return;
    }
    for (Carried &one : carried)
      classify(one);
    loop.restore(start);
    chooseIteration();
    iterate();
    settle();
  }

private:
  Term valueOf(const Carried &one, ScalarType type) {
    return machine.peek(terms.pointer(one.object, one.offset), type);
  }

  void set(const Carried &one, Term value) {
    machine.memory.write(machine.state, one.object, terms.constant(one.offset), value, one.size);
  }

  void addScalar(ObjectId object, int64_t offset, ScalarType type) {
    Carried one;
    one.object = object;
    one.offset = offset;
    one.size = type.bytes();
    one.initial = machine.memory.read(start.state, object, terms.constant(offset), type);
    if (type == pointerType)
      one.initial = machine.memory.asPointer(one.initial);
    carried.push_back(one);
  }

  void addAssignedVariables() {
    for (const clang::VarDecl *variable : walker.program.assignedIn(loop.statement)) {
      const Term address = walker.active->variables.lookup(variable);
      const std::optional<ScalarType> type = walker.layout.of(variable->getType()).scalar;
      if (address.exists() && address.is(Op::Pointer) && type &&
          !variable->getType()->isReferenceType() && address[0].equals(0) &&
          start.state.find(address.object()) != nullptr)
        addScalar(address.object(), 0, *type);
    }
  }

  /// Adds the cells that differ from `before`. True if one of them can steer the loop.
  bool addChanges(const State &before, const State &after) {
    bool isSignificant = false;
    for (const auto &[object, contents] : after.entries()) {
      const Contents *old = machine.memory.contentsOf(before, object);
      const bool isNew =
          object >= firstNewObject && machine.memory.region(object).lifetime != Lifetime::Static;
      if (old == contents.get() || isNew)
        continue;
      for (const Cell &cell : contents->cells) {
        const auto covers = [&, object = object](const Carried &one) {
          return one.object == object && one.offset <= cell.offset &&
                 one.offset + one.size >= cell.end();
        };
        const llvm::ArrayRef<Cell> was =
            old != nullptr ? old->overlapping(cell.offset, cell.end()) : llvm::ArrayRef<Cell>();
        const bool isSame = was.size() == 1 && was.front().value == cell.value;
        if (isSame || llvm::any_of(carried, covers))
          continue;
        if (cell.isFill) {
          Carried bytes;
          bytes.object = object;
          bytes.offset = cell.offset;
          bytes.size = cell.size;
          bytes.kind = Carried::Bytes;
          bytes.next = cell.value;
          // First, so that the scalars inside are put on top of it.
          carried.insert(carried.begin(), bytes);
        } else {
          addScalar(object, cell.offset, cell.value->type);
          isSignificant = isSignificant || !cell.value.isReal();
        }
      }
    }
    return isSignificant;
  }

  void refill(const Carried &bytes, Traits extra) {
    const Traits origin = bytes.next.has(trait::data) ? trait::data : trait::unknown;
    machine.memory.fill(
        machine.state, bytes.object, bytes.offset, bytes.offset + bytes.size,
        terms.symbol(offsetType, origin | extra | (bytes.next->traits & variation)));
  }

  void placePlaceholders() {
    for (Carried &one : carried) {
      if (one.kind == Carried::Bytes) {
        refill(one, trait::carried);
        continue;
      }
      const bool isPointer = one.initial.isAddress();
      one.placeholder =
          terms.symbol(isPointer ? offsetType : one.initial->type, trait::carried | trait::unknown);
      set(one, isPointer ? advance(one.initial, one.placeholder) : one.placeholder);
    }
  }

  void study() {
    const Nesting quiet(machine.muted);
    addAssignedVariables();
    for (unsigned round = 1;; ++round) {
      firstNewTerm = terms.nextId();
      placePlaceholders();
      const State before = machine.state;
      studiedTest = loop.enter();
      entered = machine.state.path;
      loop.runBody();
      bool grew = false;
      for (const State *end : {&machine.state, &loop.broken.parked, &loop.finished})
        grew = (!end->isDead() && addChanges(before, *end)) || grew;
      if (!grew || round == mostStudies)
        break;
      loop.restore(start);
    }
    mayBreak = loop.broken.parked.path != start.broken.path && !loop.broken.parked.isDead();
    goesOn = machine.state.path;
  }

  void classifyPointer(Carried &one, Term next) {
    const auto from = targetsOf(one.initial);
    const auto to = targetsOf(next);
    const auto sameObject = [](const Target &a, const Target &b) { return a.object == b.object; };
    one.kind = Carried::Retargeted;
    if (from.empty() || !std::ranges::equal(from, to, sameObject))
      return;
    one.kind = Carried::Opaque;
    one.next = (Polynomial(to.front().offset) - Polynomial(from.front().offset)).toTerm();
  }

  void classify(Carried &one) {
    if (one.kind == Carried::Bytes)
      return;
    one.next = machine.state.isDead() ? one.initial : valueOf(one, one.initial->type);
    if (one.initial.isAddress() || one.next.isAddress() || one.initial->type == pointerType)
      classifyPointer(one, one.next);
    if (one.kind == Carried::Retargeted || one.initial.isReal() || !one.placeholder.exists())
      return;
    if (!machine.state.isDead())
      one.recurrence = Recurrence::solve(one.placeholder, one.next, firstNewTerm);
    const bool keepsOrReplaces = llvm::all_of(choicesOf(one.next), [&](Term choice) {
      return choice == one.placeholder || choice.is(Op::Constant) ||
             !llvm::is_contained(variablesOf(choice, trait::carried), one.placeholder);
    });
    if (one.recurrence)
      one.kind = Carried::Counter;
    else if (keepsOrReplaces && !one.initial.isAddress())
      one.kind = Carried::Assigned;
  }

  /// The same kind of value as the variable's, with a pointer's `distance` put back on its start.
  static Term restored(const Carried &one, Term distance) {
    return one.initial.isAddress() ? advance(one.initial, distance) : distance;
  }

  Term counterAt(const Carried &one, Term index) const {
    const Term first = one.initial.isAddress() ? terms.constant(0) : one.initial;
    return one.recurrence ? one.recurrence->valueAt(first, index) : first;
  }

  Term opaqueValue(const Carried &one) {
    const Traits sources = one.initial->traits | one.next->traits;
    Traits traits = (sources & (variation | trait::exchanged)) |
                    (isRolled || (sources & runTime) != 0 ? trait::rolled : 0);
    // A loop that only follows its input, as one over argv does, computes more input.
    const bool isInput = !machine.isDevice() && !one.next.has(trait::data) &&
                         llvm::any_of(variablesOf(one.next, trait::input),
                                      [&](Term input) { return input->id >= firstNewTerm; });
    traits |= isInput ? trait::input : trait::unknown;
    if (one.initial.isReal())
      return terms.real(one.initial->type,
                        traits | (sources & (trait::anyThread | trait::anyBlock)),
                        (one.next->directTraits & ~trait::carried) & trait::anyThread);
    const Term value =
        terms.symbol(one.initial.isAddress() ? offsetType : one.initial->type, traits);
    machine.explain(value, {Origin::Loop, walker.siteOf(loop.statement.getBeginLoc())});
    return value;
  }

  void chooseIteration() {
    Wide last = intType.range().high;
    for (const Carried &one : carried)
      if (one.recurrence)
        last = std::min(last, one.recurrence->lastIteration());
    const Term trial = terms.symbol(offsetType, trait::iteration, "k", Range{0, last});
    Substitution atTrial;
    for (const Carried &one : carried)
      if (one.kind == Carried::Counter)
        atTrial.replace(one.placeholder, counterAt(one, trial));
    const Term test = atTrial(studiedTest);
    bound = boundOf(test, trial);
    last = std::min(last, bound.lastIteration.value_or(last));

    const auto isKnownToCompiler = [](Term atom) {
      return atom.has(trait::iteration) && !atom.has(runTime | trait::carried);
    };
    const bool hasKnownLimit = bound.lastIteration.value_or(shortLoop) < shortLoop ||
                               !impliedLiterals(test, isKnownToCompiler).empty();
    isRolled =
        test.has(trait::data) || !hasKnownLimit || (loop.unrollLimit && *loop.unrollLimit <= last);
    // `if (i == n) break;` says nothing against the iterations after n.
    const auto stopsAtOneValue = [](Term atom) {
      return atom.is(Op::Equal) && atom.hasDirectly(trait::iteration) && !atom.has(trait::opaque);
    };
    for (const Literal &stays : impliedLiterals(atTrial(within(goesOn, entered)), stopsAtOneValue))
      if (!stays.holds)
        lastByEquality.push_back(boundOf(stays.term(), trial).trips);
    iteration = terms.symbol(
        offsetType, trait::iteration | (isRolled ? trait::rolled : 0),
        "k" + std::to_string(
                  machine.trace.sites[walker.siteOf(loop.statement.getBeginLoc())].location.line),
        Range{0, std::max<Wide>(last, 1)});
  }

  Term isReached(std::vector<Term> &premises) {
    const auto onlyTheFirst = [&] {
      return equal(iteration, 0) || premises.emplace_back(machine.unknown(boolType));
    };
    Term reached = terms.boolean(true);
    if (bound.mayResume)
      reached = bound.trips.exists() ? less(iteration, bound.trips) : onlyTheFirst();
    for (const Term last : lastByEquality)
      reached = reached && (last.exists() ? !less(last, iteration) : onlyTheFirst());
    return reached;
  }

  /// Whether one iteration's CUDA calls can get in the way of the next.
  bool mayCarryHazard() const {
    const auto events = llvm::drop_begin(machine.walk().events, start.events);
    return llvm::any_of(events, [&](const AnyEvent &event) {
      return !std::holds_alternative<Access>(event) && !std::holds_alternative<Unseen>(event) &&
             !std::holds_alternative<NarrowArithmetic>(event);
    });
  }

  void iterateOnDevice() {
    std::vector<AnyEvent> &events = machine.walk().events;
    const size_t head = events.size();
    machine.record(Repeat(), walker.siteOf(loop.statement.getBeginLoc()));
    std::vector<Term> premises;
    loop.enter(isReached(premises));
    const Term enters = machine.state.path;
    loop.runBody();
    auto *repeat = head < events.size() ? std::get_if<Repeat>(&events[head]) : nullptr;
    if (repeat == nullptr)
      return;
    repeat->end = static_cast<uint32_t>(events.size());
    repeat->iteration = iteration;
    repeat->enters = enters;
    repeat->continues = machine.state.path;
    repeat->trips = mayBreak ? Term() : bound.trips;
    repeat->premises = std::move(premises);
    repeat->isSteady =
        llvm::none_of(carried, [](const Carried &one) { return one.kind == Carried::Retargeted; });
  }

  void iterate() {
    for (Carried &one : carried) {
      if (one.kind == Carried::Bytes) {
        refill(one, 0);
      } else if (one.kind == Carried::Counter) {
        set(one, restored(one, counterAt(one, iteration)));
      } else if (one.kind != Carried::Retargeted) {
        machine.use(one.initial);
        one.earlier = opaqueValue(one);
        set(one, select(equal(iteration, 0), one.initial, restored(one, one.earlier)));
      }
    }
    const Nesting inLoop(machine.loopDepth, isRolled);
    if (machine.isDevice())
      return iterateOnDevice();
    std::vector<Term> premises;
    loop.enter(isReached(premises));
    loop.runBody();
    if (!machine.state.isDead() && !walker.isInSecondIteration && !walker.isHurried() &&
        mayCarryHazard()) {
      const llvm::SaveAndRestore second(walker.isInSecondIteration, true);
      loop.enter();
      loop.runBody();
    }
  }

  /// What the last iteration assigned, unless that depends on which iteration was the last.
  Term lastAssigned(const Carried &one, Substitution &fromStart) {
    const Term value = fromStart(valueOf(one, one.initial->type));
    const bool choicesAreTimeless = llvm::none_of(
        choicesOf(value), [](Term choice) { return choice.hasDirectly(trait::iteration); });
    const bool followsInput = !machine.isDevice() && value.has(trait::input | trait::status);
    if (!value.hasDirectly(trait::iteration) || (choicesAreTimeless && followsInput))
      return value;
    machine.use(value);
    return opaqueValue(one);
  }

  Term finalValue(const Carried &one, Substitution &fromStart) {
    if (one.kind == Carried::Assigned)
      return lastAssigned(one, fromStart);
    if (one.kind == Carried::Counter && bound.trips.exists() && !mayBreak)
      return restored(one, counterAt(one, bound.trips));
    machine.use(valueOf(one, one.initial->type));
    return restored(one, opaqueValue(one));
  }

  void settle() {
    const Term fixedTest =
        loop.test != nullptr ? walker.constantOf(*loop.test) : terms.boolean(true);
    if (fixedTest.exists() && fixedTest.isTrue()) {
      machine.stop();
      loop.finished = {};
    }
    loop.leave();
    if (machine.state.isDead())
      return;
    Substitution fromStart;
    for (const Carried &one : carried)
      if (one.kind == Carried::Assigned)
        fromStart.replace(one.earlier, one.initial);
    llvm::SmallVector<Term> values;
    for (const Carried &one : carried) {
      const bool isKept = one.kind == Carried::Bytes || one.kind == Carried::Retargeted;
      values.push_back(isKept ? Term() : finalValue(one, fromStart));
    }
    for (const auto &[one, value] : llvm::zip(carried, values)) {
      if (one.kind == Carried::Bytes)
        refill(one, 0);
      else if (value.exists())
        set(one, value);
    }
    // A thread that gets here has passed every iteration's `return`, not just the one walked.
    const Term survival = within(machine.state.path, start.state.path);
    if (machine.isDevice() && survival.hasDirectly(trait::iteration) &&
        survival.hasDirectly(trait::anyThread | trait::anyBlock))
      machine.assume(machine.unknown(boolType));
    if (!machine.isDevice() && !mayBreak && !bound.trips.exists())
      assumeTestFails();
  }

  void assumeTestFails() {
    if (loop.test == nullptr || loop.test->HasSideEffects(walker.context))
      return;
    const Nesting quiet(machine.muted);
    const Term path = machine.state.path && !walker.condition(*loop.test);
    if (!path.isFalse())
      machine.state.path = path;
  }

  Loop &loop;
  Walker &walker;
  Machine &machine;
  TermPool &terms;
  const Loop::Checkpoint start;
  const ObjectId firstNewObject;
  uint32_t firstNewTerm = 0;
  std::vector<Carried> carried;
  /// From the study: the test, and the paths into the body and on to the next iteration.
  Term studiedTest;
  Term entered;
  Term goesOn;
  bool mayBreak = false;
  /// For each exit by equality, the iteration that takes it; no term if that is not known.
  llvm::SmallVector<Term, 1> lastByEquality;
  bool isRolled = true;
  LoopBound bound;
  Term iteration;
};

} // namespace

void summarize(Loop &loop) { Summary(loop).run(); }

} // namespace warplint
