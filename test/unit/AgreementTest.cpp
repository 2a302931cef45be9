// The lane simulator and the two encodings for Z3 each restate C++'s arithmetic. These hold them to
// concrete evaluation, on random terms.
#include "Random.h"
#include "engine/decide/kernel/LaunchRanges.h"
#include "engine/decide/simulate/Lanes.h"
#include "engine/symbolic/Rewrite.h"
#include "engine/symbolic/Solver.h"
#include "engine/symbolic/Z3Session.h"
#include "engine/symbolic/proof/Prover.h"

#include <gtest/gtest.h>

namespace warplint {
namespace {

constexpr std::array types{intType,
                           unsignedType,
                           offsetType,
                           sizeType,
                           ScalarType{ScalarType::Unsigned, 8},
                           ScalarType{ScalarType::Signed, 16}};
constexpr std::array allOperations{Op::Add, Op::Sub,    Op::Mul,   Op::Div,    Op::Rem, Op::Shl,
                                   Op::Shr, Op::BitAnd, Op::BitOr, Op::BitXor, Op::Min, Op::Max};
constexpr std::array<Wide, 10> constants{-32, -3, -1, 0, 1, 2, 7, 31, 32, 1000};
constexpr ScalarType unbounded{ScalarType::Signed, 127};
constexpr Traits anyTrait = ~Traits{0};

/// Grows numbers and conditions from some variables.
class Grower {
public:
  Grower(Random &random, std::vector<Term> variables)
      : random(random), numbers(std::move(variables)) {}

  Term next() {
    const Term left = random.pick(numbers);
    const Term other = random.below(3) == 0 ? left.pool().constant(random.pick(constants), intType)
                                            : random.pick(numbers);
    const Term right = cast(other, left->type);
    const size_t kind = random.below(9);
    if (kind == 0)
      return keep(cast(left, random.pick(types)));
    if (kind == 1 || (kind <= 3 && conditions.empty()))
      return keep(random.below(2) == 0 ? less(left, other) : equal(left, other));
    if (kind == 2) {
      const Term first = random.pick(conditions);
      return keep(!(first && random.pick(conditions)));
    }
    if (kind == 3)
      return keep(select(random.pick(conditions), left, right));
    return keep(binary(random.pick(allOperations), left, right));
  }

private:
  Term keep(Term term) {
    if (!term.is(Op::Constant) && !term.has(trait::unknown))
      (term->type == boolType ? conditions : numbers).push_back(term);
    return term;
  }

  Random &random;
  std::vector<Term> numbers;
  std::vector<Term> conditions;
};

bool anyPart(Term term, llvm::function_ref<bool(Term)> wanted) {
  return !partsOf(term, anyTrait, wanted).empty();
}

/// What an operation would give if its type had no bounds.
std::optional<Wide> unwrapped(const Assignment &values, Term part) {
  const bool isArithmetic = part.is(Op::Add) || part.is(Op::Sub) || part.is(Op::Mul) ||
                            part.is(Op::Shl) || part.is(Op::Div);
  if (!values.evaluate(part) || !isArithmetic)
    return values.evaluate(part);
  const Wide left = *values.evaluate(part[0]);
  const Wide right = *values.evaluate(part[1]);
  Wide product = 0;
  if (part.is(Op::Mul) || part.is(Op::Shl))
    return __builtin_mul_overflow(left, part.is(Op::Mul) ? right : Wide{1} << right, &product)
               ? unbounded.range().high
               : product;
  if (part.is(Op::Div))
    return left / right;
  return part.is(Op::Add) ? left + right : left - right;
}

/// No part divides by zero, shifts too far or overflows a signed type.
bool isDefined(const Assignment &values, Term term) {
  return !anyPart(term, [&](Term part) {
    const std::optional<Wide> value = values.evaluate(part);
    return !value || (part->type.kind == ScalarType::Signed && unwrapped(values, part) != value);
  });
}

class Agreement : public testing::Test {
protected:
  static constexpr Extent block{12, 3, 1};

  Agreement() {
    for (unsigned axis = 0; axis < 3; ++axis) {
      const std::string name(axisNames[axis]);
      kernel.threads.threadIdx[axis] =
          trace.terms.symbol(unsignedType, trait::thread(axis) | trait::lane | trait::varying,
                             "t" + name, Range{0, 1023});
      kernel.threads.blockIdx[axis] =
          trace.terms.symbol(unsignedType, trait::block(axis), "b" + name, Range{0, 65'534});
      kernel.threads.blockDim[axis] =
          trace.terms.symbol(unsignedType, trait::parameter, "d" + name, Range{1, 1024});
      kernel.threads.gridDim[axis] =
          trace.terms.symbol(unsignedType, trait::parameter, "g" + name, Range{1, 65'535});
    }
  }

  std::vector<Term> variables() const {
    return {kernel.threads.threadIdx[0], kernel.threads.threadIdx[1], kernel.threads.blockIdx[0], n,
            size};
  }

  Assignment valuesOf(int64_t thread, int64_t blockIndex, Wide ofN, Wide ofSize) const {
    Assignment values;
    const std::array<Wide, 5> numbers{thread % block[0], thread / block[0], blockIndex, ofN,
                                      ofSize};
    for (const auto &[variable, number] : llvm::zip(variables(), numbers))
      values.set(variable, number);
    return values;
  }

  static Wide pickN(Random &random) {
    return random.pick(std::array<Wide, 6>{-1000, -1, 0, 5, 77, 100'000});
  }
  static Wide pickSize(Random &random) {
    return random.pick(std::array<Wide, 4>{0, 3, 4096, 2'000'000'000});
  }

  Trace trace;
  Walk kernel;
  Term n = trace.terms.symbol(intType, trait::parameter, "n");
  Term size = trace.terms.symbol(sizeType, trait::parameter, "size");
};

TEST_F(Agreement, LanesGiveTheConcreteValueInEachThread) {
  unsigned compared = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const Wide ofN = pickN(random);
    const Wide ofSize = pickSize(random);
    Scenario scenario;
    scenario.kernel = &kernel;
    scenario.block = block;
    scenario.parameters[n] = {static_cast<int64_t>(ofN)};
    scenario.parameters[size] = {static_cast<int64_t>(ofSize)};
    Lanes lanes(scenario);
    Grower grower(random, variables());
    std::vector<Term> terms(50);
    std::ranges::generate(terms, [&] { return grower.next(); });
    // The second block finds the first one's caches filled.
    for (const int64_t blockIndex : {0, 60'000}) {
      lanes.enterBlock(Extent{blockIndex, 0, 0});
      for (int64_t thread = 0; thread < scenario.threads(); ++thread) {
        const Assignment values = valuesOf(thread, blockIndex, ofN, ofSize);
        for (const Term term : terms) {
          if (!isDefined(values, term) ||
              anyPart(term, [&](Term part) { return !isKnown(values[part]); }))
            continue;
          const Values simulated = lanes.valueOf(term);
          ASSERT_EQ(simulated[thread], values[term])
              << "seed " << seed << ", thread " << thread << ": " << toString(term);
          ASSERT_TRUE(simulated.low <= simulated[thread] && simulated[thread] <= simulated.high);
          ++compared;
        }
      }
    }
  }
  EXPECT_GT(compared, 500'000U);
}

TEST_F(Agreement, LanesTellANegativeNumberFromAHugeOne) {
  Scenario scenario;
  scenario.kernel = &kernel;
  scenario.block = block;
  scenario.parameters[n] = {-1};
  scenario.parameters[size] = {0};
  Lanes lanes(scenario);
  EXPECT_TRUE(lanes.reachOf(equal(n, size - 1)).possible.none());
  EXPECT_TRUE(lanes.reachOf(less(n, size - 1)).sure.any());
}

TEST_F(Agreement, RangesProveNoAccessThatLeavesItsArray) {
  constexpr int64_t bytes = 64;
  trace.objects.emplace_back().size = trace.terms.constant(bytes);
  unsigned proved = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const Wide ofN = pickN(random);
    const Wide ofSize = pickSize(random);
    Launch launch;
    for (size_t axis = 0; axis < 3; ++axis) {
      launch.block[axis] = trace.terms.constant(block[axis], unsignedType);
      launch.grid[axis] = trace.terms.constant(axis == 0 ? 2 : 1, unsignedType);
    }
    launch.bindings = {{n, n.like(ofN), "n"}, {size, size.like(ofSize), "size"}};
    LaunchRanges ranges(trace, kernel, &launch);
    Grower grower(random, variables());
    Access access;
    access.size = trace.terms.constant(1);
    Term guard = trace.terms.boolean(true);
    for (int round = 0; round < 50; ++round) {
      const Term term = grower.next();
      guard = term->type == boolType ? term : guard;
      access.offset = toOffset(term);
      access.condition =
          guard && (random.below(2) == 0 ? less(term, bytes + random.below(2)) : guard);
      if (term.has(trait::unknown) || !ranges.provesInBounds(access))
        continue;
      ++proved;
      for (int64_t rank = 0; rank < 2 * block[0] * block[1]; ++rank) {
        const Assignment values = valuesOf(rank / 2, rank % 2, ofN, ofSize);
        if (isDefined(values, access.offset) && isDefined(values, access.condition) &&
            values.holds(access.condition))
          ASSERT_TRUE(values[access.offset] >= 0 && values[access.offset] < bytes)
              << "seed " << seed << ": " << toString(term);
      }
    }
  }
  EXPECT_GT(proved, 3'000U);
}

/// Z3Session says what it leaves out.
bool isEncodedExactly(const Assignment &values, Term term) {
  return isDefined(values, term) && !anyPart(term, [&](Term part) {
           if (part.is(Op::BitAnd))
             return !part[1].equals(31) && !part[1].equals(part->type.wrap(-32));
           if (part.is(Op::Cast))
             return part->type.bits == 32 && part[0]->type.bits == 64 &&
                    values.evaluate(part) != values.evaluate(part[0]);
           const bool subtracts =
               part.is(Op::Sub) || (part.is(Op::Add) && part[1].is(Op::Constant) &&
                                    part[1]->value > part->type.range().high / 2);
           return part.is(Op::BitOr) || part.is(Op::BitXor) ||
                  (!subtracts && unwrapped(values, part) != values.evaluate(part));
         });
}

TEST_F(Agreement, TheEncodingAdmitsTheConcreteValueAndNoOther) {
  Z3Session session;
  unsigned compared = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Wide ofN = pickN(random);
    const Wide ofSize = pickSize(random);
    const Assignment values = valuesOf(static_cast<int64_t>(random.below(36)), 3, ofN, ofSize);
    Term pinned = trace.terms.boolean(true);
    for (const Term variable : variables())
      pinned = pinned && equal(variable, values[variable]);
    Grower grower(random, variables());
    for (int round = 0; round < 25; ++round) {
      const Term term = grower.next();
      if (term.is(Op::Constant) || !isEncodedExactly(values, term))
        continue;
      const Term isRight = term->type == boolType ? (values.holds(term) ? term : !term)
                                                  : equal(term, *values.evaluate(term));
      const std::string context = "seed " + std::to_string(seed) + ": " + toString(term);
      const std::optional<Assignment> witness = session.solve(pinned && isRight);
      ASSERT_TRUE(witness && witness->holds(pinned && isRight)) << context;
      ASSERT_FALSE(session.solve(pinned && !isRight)) << context;
      ++compared;
    }
  }
  EXPECT_GT(compared, 600U);
}

TEST_F(Agreement, TheProverNeverRefutesWhatHappens) {
  unsigned compared = 0;
  unsigned refuted = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Wide ofN = pickN(random);
    const Wide ofSize = pickSize(random);
    const Assignment values = valuesOf(static_cast<int64_t>(random.below(36)), 3, ofN, ofSize);
    Premises pinned;
    for (const Term variable : variables())
      pinned.conditions.push_back(equal(variable, *values.evaluate(variable)));
    Prover prover(50'000);
    const Facts *known = prover.learn(pinned);
    Grower grower(random, variables());
    for (int round = 0; round < 25; ++round) {
      const Term term = grower.next();
      if (term.is(Op::Constant) || !isDefined(values, term))
        continue;
      const Term isRight = term->type == boolType ? (values.holds(term) ? term : !term)
                                                  : equal(term, *values.evaluate(term));
      ASSERT_NE(prover.refute(isRight, known, 0).outcome, Proof::Impossible)
          << "seed " << seed << ": " << toString(term);
      refuted += prover.refute(!isRight, known, 0).outcome == Proof::Impossible ? 1 : 0;
      ++compared;
    }
  }
  EXPECT_GT(compared, 800U);
  EXPECT_GT(refuted, compared / 2);
}

TEST_F(Agreement, NoWitnessOfTheSolverFailsConcretely) {
  unsigned found = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    Random random(seed);
    Solver solver;
    Grower grower(random, variables());
    for (int round = 0; round < 10; ++round) {
      const Term term = grower.next();
      const Term goal = term->type == boolType ? term : equal(term, random.pick(constants));
      if (const std::optional<Assignment> witness = solver.find(goal)) {
        ASSERT_TRUE(witness->holds(goal)) << "seed " << seed << ": " << toString(goal);
        for (const Term variable : variablesOf(goal, anyTrait))
          if (const std::optional<Wide> value = witness->evaluate(variable))
            ASSERT_TRUE(variable->range.contains({*value, *value})) << "seed " << seed;
        ++found;
      }
    }
  }
  EXPECT_GT(found, 100U);
}

} // namespace
} // namespace warplint
