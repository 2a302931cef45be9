#include "engine/symbolic/proof/Prover.h"

#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Rewrite.h"
#include "engine/symbolic/proof/Operations.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Support/SaveAndRestore.h>

#include <deque>

namespace warplint {

struct Facts {
  Formulas formulas;
  llvm::MapVector<Term, Sum> numbers;
  llvm::DenseMap<Term, std::optional<z3::expr>> truths;
  /// Each load with its offset.
  std::vector<std::pair<Term, Sum>> loads;
  /// For each operation that may wrap, what is zero unless it has.
  std::vector<std::pair<Term, Sum>> losses;
};

struct Prover::State {
  unsigned stepsPerQuestion = 0;
  Integers integers;
  Definitions definitions;
  std::deque<Facts> facts;
};

namespace {

constexpr Traits moving = trait::anyThread | trait::anyBlock | trait::iteration | trait::varying;
constexpr size_t mostLoadsCompared = 24;
constexpr unsigned mostPasses = 3;
/// Whether an operation wraps is asked often, and gets this part of a question's steps.
constexpr unsigned wrapShare = 4;
/// What a larger condition says of the numbers that it chooses between is not looked into.
constexpr size_t largestChoice = 8;
constexpr Wide leastHashFactor = Wide{1} << 24;

bool isRingOperation(Term term) {
  return term.is(Op::Add) || term.is(Op::Sub) || term.is(Op::Mul) || term.is(Op::Shl) ||
         term.is(Op::Cast);
}

class Encoder {
public:
  Encoder(Prover::State &state, Facts &own, llvm::ArrayRef<const Facts *> known,
          const Premises &premises)
      : state(state), integers(state.integers), own(own), all(known), premises(premises),
        operations(integers, state.definitions, own.formulas) {
    all.push_back(&own);
  }

  /// Oldest first, so that a guard can show that what it guards does not wrap.
  void assume(Term condition) {
    const std::vector<Literal> literals = impliedLiterals(condition, [](Term) { return true; });
    for (const Literal &literal : llvm::reverse(literals)) {
      const llvm::SaveAndRestore sure(isEvaluated, true);
      operations.state(literal.holds ? truthOf(literal.atom) : !truthOf(literal.atom));
    }
    if (literals.size() < atomsOf(condition).size() || condition.isFalse())
      claim(condition);
  }

  void claim(Term condition) { operations.state(truthOf(condition)); }

  void measure(const Measure &one) {
    const llvm::SaveAndRestore sure(isEvaluated, true);
    Sum value = operations.recombined(congruentTo(one.value, offsetType.bits));
    own.numbers[one.symbol] = std::move(value);
  }

  Integers::Result decide(const Formulas &more = {}, unsigned share = 1) {
    std::vector<const Formulas *> parts;
    parts.reserve(all.size() + 1);
    for (const Facts *facts : all)
      parts.push_back(&facts->formulas);
    parts.push_back(&more);
    return integers.decide(parts, state.stepsPerQuestion / share);
  }

  /// With all that is known by now, which may rule out a wrap that came earlier. True if it does.
  bool findMoreFitting() {
    const size_t before = fitting.size();
    for (const auto &[term, loss] : own.losses) {
      Formulas wraps;
      wraps.all.push_back(!integers.isZero(loss, wraps));
      if (decide(wraps, wrapShare).answer == z3::unsat)
        fitting.insert(term);
    }
    return fitting.size() > before;
  }

  /// The operations that are proved not to wrap.
  llvm::DenseSet<Term> fitting;

  /// Loads of one place agree.
  void compareLoads() {
    std::vector<std::pair<Term, Sum>> loads;
    for (const Facts *facts : llvm::reverse(all))
      llvm::append_range(loads, facts->loads);
    loads.resize(std::min(loads.size(), mostLoadsCompared));
    for (const auto &[index, one] : llvm::enumerate(loads)) {
      for (const auto &[other, offset] : llvm::ArrayRef(loads).take_front(index)) {
        if (one.first[0] != other[0] || one.first->type != other->type ||
            (one.second - offset).constant())
          continue;
        const z3::expr agree = operations.isZero(numberOf(one.first) - numberOf(other));
        operations.state(z3::implies(operations.isZero(one.second - offset), agree));
      }
    }
  }

private:
  const Sum *find(Term term) const {
    for (const Facts *facts : all)
      if (const auto *found = facts->numbers.find(term); found != facts->numbers.end())
        return &found->second;
    return nullptr;
  }

  z3::expr truthOf(Term condition) {
    if (condition.is(Op::Constant))
      return integers.context.bool_val(condition.isTrue());
    for (const Facts *facts : all)
      if (const std::optional<z3::expr> found = facts->truths.lookup(condition))
        return *found;
    const z3::expr truth = buildTruth(condition);
    own.truths[condition] = truth;
    return truth;
  }

  z3::expr buildTruth(Term condition) {
    if (condition.isVariable())
      return operations.isAtLeastZero(numberOf(condition) - 1);
    if (condition.is(Op::Select)) {
      const llvm::SaveAndRestore perhaps(isEvaluated, false);
      const z3::expr test = truthOf(condition[0]);
      const z3::expr then = truthOf(condition[1]);
      return z3::ite(test, then, truthOf(condition[2]));
    }
    const Sum left = numberOf(condition[0]);
    const Sum gap = numberOf(condition[1]) - left;
    return condition.is(Op::Less) ? operations.isAtLeastZero(gap - 1) : operations.isZero(gap);
  }

  Sum numberOf(Term term) {
    if (term.is(Op::Constant))
      return term->value;
    if (const Sum *found = find(term))
      return *found;
    Sum number = buildNumber(term);
    return own.numbers[term] = std::move(number);
  }

  Sum buildNumber(Term term) {
    if (term.is(Op::Load)) {
      const llvm::SaveAndRestore perhaps(isEvaluated, false);
      const Sum offset = numberOf(term[1]);
      own.loads.emplace_back(term, offset);
      return operations.anyValue(term[0]->id, term->range, term[0].has(moving), offset);
    }
    if (term.isVariable() || term.isReal())
      return operations.anyValue(term->id, term->range, term.has(moving));
    if (term->type == boolType)
      return operations.choose(truthOf(term), 1, 0, true);
    if (term.is(Op::Select)) {
      const llvm::SaveAndRestore perhaps(isEvaluated, false);
      const z3::expr test =
          sizeOf(term[0]) <= largestChoice
              ? truthOf(term[0])
              : operations.isAtLeastZero(
                    operations.anyValue(term[0]->id, boolType.range(), term[0].has(moving)) - 1);
      const Sum then = numberOf(term[1]);
      const auto isConstant = [](Term choice) { return choice.is(Op::Constant); };
      return operations.choose(test, then, numberOf(term[2]),
                               llvm::all_of(choicesOf(term), isConstant));
    }
    if (term.is(Op::Cast) && term->type.range().contains(term[0]->type.range()))
      return numberOf(term[0]);
    return isRingOperation(term) ? ringOperation(term) : otherOperation(term);
  }

  static bool isSignedArithmetic(Term term) {
    return term->type.kind == ScalarType::Signed && !term.is(Op::Cast) && !term.is(Op::Shl);
  }

  Sum ringOperation(Term term) {
    const Range whole = term->type.range();
    const bool isSigned = isSignedArithmetic(term);
    Sum exact = combine(term, [&](Term operand) {
      return isSigned ? numberOf(operand) : congruentTo(operand, term->type.bits);
    });
    if (isEvaluated)
      exact = operations.recombined(std::move(exact));
    const bool isCounter = llvm::is_contained(premises.counters, term);
    if (isCounter)
      operations.state(operations.isAtLeastZero(Sum(whole.high) - exact));
    if ((isSigned && term.has(premises.open)) || (isCounter && whole.low < 0)) {
      if (isEvaluated && term->type.bits < offsetType.bits)
        operations.state(operations.liesIn(exact, whole));
      return exact;
    }
    if (whole.contains(integers.rangeOf(exact)))
      return exact;
    if (fitting.contains(term)) {
      operations.state(operations.liesIn(exact, whole));
      return exact;
    }
    if (premises.areInputsModest && isEvaluated && term.has(premises.open) &&
        term->type.bits >= intType.bits && exact.largestCoefficient() < leastHashFactor)
      operations.state(operations.isAtLeastZero(Sum(whole.high) - exact));
    Formulas wraps;
    wraps.all.push_back(!integers.liesIn(exact, whole, wraps));
    if (decide(wraps, wrapShare).answer == z3::unsat) {
      fitting.insert(term);
      return exact;
    }
    Sum wrapped = operations.wrap(exact, term->type);
    own.losses.emplace_back(term, exact - wrapped);
    return wrapped;
  }

  /// A sum with the same lowest bits, so that only the last of several wraps has to be judged.
  Sum congruentTo(Term term, unsigned bits) {
    if (term.is(Op::Constant) && term->type.bits >= bits)
      return ScalarType{ScalarType::Signed, static_cast<uint8_t>(bits)}.wrap(term->value);
    if (!isRingOperation(term) || term->type.bits < bits || find(term) != nullptr ||
        (isSignedArithmetic(term) && term->type.bits < offsetType.bits) ||
        llvm::is_contained(premises.counters, term))
      return numberOf(term);
    if (const auto found = congruent.find({term, bits}); found != congruent.end())
      return found->second;
    const Sum sum = combine(term, [&](Term operand) { return congruentTo(operand, bits); });
    return congruent[{term, bits}] = sum;
  }

  Sum combine(Term term, llvm::function_ref<Sum(Term)> operandOf) {
    Sum left = operandOf(term[0]);
    if (term.is(Op::Cast))
      return left;
    if (term.is(Op::Shl))
      return operations.multiply(left, operations.shift(1, numberOf(term[1]), true));
    const Sum right = operandOf(term[1]);
    if (term.is(Op::Mul))
      return operations.multiply(left, right);
    return term.is(Op::Add) ? left + right : left - right;
  }

  /// `a / b / c` is `a / (b * c)`, which code mixes freely when it takes an index apart.
  void joinDivisions(Term term, const Sum &quotient) {
    const Term inner = withoutCasts(term[0]);
    if (!inner.is(Op::Div) || numberOf(inner) != numberOf(term[0]))
      return;
    const Sum dividend = numberOf(inner[0]);
    const Sum first = numberOf(inner[1]);
    const Sum divisor = operations.multiply(first, numberOf(term[1]));
    if (!divisor.constant())
      operations.state(
          z3::implies(!operations.isZero(divisor),
                      operations.isZero(operations.divide(dividend, divisor).quotient - quotient)));
  }

  Sum otherOperation(Term term) {
    const Sum left = numberOf(term[0]);
    const Sum right = numberOf(term[1]);
    switch (term->op) {
    case Op::Div:
    case Op::Rem: {
      const auto [quotient, remainder] = operations.divide(left, right);
      joinDivisions(term, quotient);
      return term.is(Op::Div) ? quotient : remainder;
    }
    case Op::Shr:
      if (const std::optional<Wide> value = left.constant())
        return operations.shift(*value, right, false);
      return operations.divideDown(left, operations.shift(1, right, true)).quotient;
    case Op::BitAnd:
      return operations.bitAnd(left, right);
    case Op::BitOr:
    case Op::BitXor:
      return left + right - (operations.bitAnd(left, right) * (term.is(Op::BitOr) ? 1 : 2));
    default: {
      const z3::expr isFirst =
          operations.isAtLeastZero(term.is(Op::Min) ? right - left : left - right);
      return operations.choose(isFirst, left, right, false);
    }
    }
  }

  Prover::State &state;
  Integers &integers;
  Facts &own;
  std::vector<const Facts *> all;
  const Premises &premises;
  Operations operations;
  llvm::DenseMap<std::pair<Term, unsigned>, Sum> congruent;
  /// Whether the program has surely computed the term that is being encoded.
  bool isEvaluated = false;
};

} // namespace

Prover::Prover(unsigned stepsPerQuestion) : state(std::make_unique<State>()) {
  state->stepsPerQuestion = stepsPerQuestion;
}

Prover::~Prover() = default;

uint64_t Prover::stepsUsed() const { return state->integers.stepsUsed(); }

const Facts *Prover::learn(const Premises &premises, const Facts *base) {
  Facts &facts = state->facts.emplace_back();
  llvm::DenseSet<Term> fitting;
  for (unsigned pass = 1;; ++pass) {
    Encoder encoder(*state, facts, llvm::ArrayRef(&base, base != nullptr ? 1 : 0), premises);
    encoder.fitting = std::move(fitting);
    for (const Term condition : premises.conditions)
      encoder.assume(condition);
    for (const Measure &one : premises.measures)
      encoder.measure(one);
    if (pass == mostPasses || !encoder.findMoreFitting())
      return &facts;
    fitting = std::move(encoder.fitting);
    facts = Facts();
  }
}

Proof Prover::refute(Term goal, llvm::ArrayRef<const Facts *> known, Traits open) {
  if (goal.isFalse())
    return {Proof::Impossible, {}};
  Facts own;
  const Premises premises{.open = open};
  Encoder encoder(*state, own, known, premises);
  encoder.claim(goal);
  std::vector<const Formulas *> formulas;
  for (const Facts *facts : known.drop_front())
    formulas.push_back(&facts->formulas);
  state->integers.addDigits(own.formulas, formulas);
  encoder.compareLoads();
  // Most faults need no wrap, and without one the question is easier.
  Formulas nothingWraps;
  for (const Facts *facts : known)
    for (const Sum &loss : llvm::make_second_range(facts->losses))
      nothingWraps.all.push_back(state->integers.isZero(loss, nothingWraps));
  Integers::Result result = encoder.decide(nothingWraps);
  const bool needsWrap = result.answer == z3::unsat && !nothingWraps.all.empty();
  if (needsWrap)
    result = encoder.decide();
  const auto &[answer, model] = result;
  if (answer == z3::unsat)
    return {Proof::Impossible, {}};
  if (needsWrap)
    return {Proof::OnlyByWrapping, {}};
  if (!model)
    return {Proof::GaveUp, {}};
  Proof proof{Proof::Open, {}};
  const auto read = [&](const Facts &facts) {
    for (const auto &[term, number] : facts.numbers)
      if (const std::optional<Wide> value =
              term.isVariable() ? state->integers.valueIn(*model, number) : std::nullopt)
        proof.example.set(term, *value);
  };
  std::ranges::for_each(llvm::make_pointee_range(known), read);
  read(own);
  return proof;
}

} // namespace warplint
