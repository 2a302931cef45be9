#include "Random.h"
#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Solver.h"

#include <gtest/gtest.h>

namespace warplint {
namespace {

class Terms : public testing::Test {
protected:
  TermPool pool;
  Term n = pool.symbol(intType, trait::input, "n");
  Term u = pool.symbol(unsignedType, trait::input, "u");
  Term flag = pool.symbol(boolType, trait::input, "flag");
};

TEST_F(Terms, WrapAsCxxDoes) {
  EXPECT_TRUE((pool.constant(0, unsignedType) - 1).equals(0xffffffff));
  EXPECT_TRUE(cast(pool.constant(200), {ScalarType::Signed, 8}).equals(-56));
  EXPECT_TRUE((pool.constant(-7, intType) / 2).equals(-3));
  EXPECT_TRUE((pool.constant(1, intType) / 0).has(trait::unknown));
}

TEST_F(Terms, ComparisonsHaveOneSpelling) {
  EXPECT_EQ(less(n.like(0), n), !less(n, 1));
  EXPECT_EQ(equal(toOffset(n), 3), equal(n.like(3), n));
  EXPECT_TRUE((less(n, 5) && flag && !less(n, 5)).isFalse());
  EXPECT_EQ((flag && less(n, 5)) || (flag && !less(n, 5)), flag);
}

TEST_F(Terms, KnowWhatIsUniformOverAWarp) {
  const Term thread =
      pool.symbol(unsignedType, trait::threadX | trait::lane | trait::varying, "t", Range{0, 255});
  EXPECT_TRUE((thread / 32).isWarpUniform());
  EXPECT_TRUE((thread / 32).has(trait::varying));
  EXPECT_FALSE((thread / 16).isWarpUniform());
  EXPECT_FALSE((u * 4).has(trait::varying));
}

TEST_F(Terms, MergedPointersListEachObjectOnce) {
  pool.declareObject(0, pool.boolean(true), 0);
  pool.declareObject(1, pool.boolean(true), 0);
  Term first = pool.pointer(0);
  Term second = pool.pointer(1);
  for (int round = 0; round < 8; ++round) {
    const Term swaps = equal(n, round);
    std::tie(first, second) = std::pair(select(swaps, second, first), select(swaps, first, second));
  }
  EXPECT_EQ(targetsOf(first).size(), 2U);
  EXPECT_TRUE(equal(first, second).isFalse());
}

TEST_F(Terms, PolynomialsShowStrides) {
  const Polynomial address((toOffset(n) + 2) * toOffset(u) * 4);
  const std::optional<Polynomial> slope = address.slope(n);
  ASSERT_TRUE(slope);
  EXPECT_EQ(slope->toTerm(), toOffset(u) * 4);
  EXPECT_FALSE(Polynomial(n / 2).slope(n));
}

TEST_F(Terms, SolverHonoursWishesAndDeadEnds) {
  const std::vector deadEnds{equal(n, 257)};
  Solver solver(deadEnds);
  const std::optional<Assignment> witness =
      solver.find(equal(n % 256, 1) && less(n.like(1), n), {equal(n, 257), less(n, 600)});
  ASSERT_TRUE(witness);
  EXPECT_EQ((*witness)[n], 513);
  EXPECT_FALSE(solver.isPossible(equal(n % 4, 1) && equal(n % 2, 0)));
}

struct Sample {
  Term term;
  Wide value = 0;
};

/// Builds a random term, and computes its value beside it with no simplification.
std::optional<Sample> grow(Random &random, const std::vector<Sample> &samples) {
  const Sample left = random.pick(samples);
  Sample right = random.pick(samples);
  const ScalarType type = left.term->type;
  right = {cast(right.term, type), type.wrap(right.value)};
  const size_t kind = random.below(6);
  if (kind == 0) {
    const ScalarType to = random.pick(std::array{intType, unsignedType, offsetType, sizeType,
                                                 ScalarType{ScalarType::Unsigned, 8}});
    return Sample{cast(left.term, to), to.wrap(left.value)};
  }
  if (kind == 1 || kind == 2) {
    const Sample other = random.below(2) == 0 ? right : random.pick(samples);
    const bool holds = kind == 1 ? left.value < other.value : left.value == other.value;
    const Term test = kind == 1 ? less(left.term, other.term) : equal(left.term, other.term);
    return Sample{select(test, left.term, right.term), holds ? left.value : right.value};
  }
  const Op op =
      random.pick(std::array{Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Rem, Op::Shl, Op::Shr,
                             Op::BitAnd, Op::BitOr, Op::BitXor, Op::Min, Op::Max});
  const std::optional<Wide> value = apply(op, type, left.value, right.value);
  const bool overflows = type.kind == ScalarType::Signed &&
                         value != apply(op, {ScalarType::Signed, 120}, left.value, right.value);
  if (!value || overflows)
    return std::nullopt;
  return Sample{binary(op, left.term, right.term), *value};
}

TEST_F(Terms, SimplificationKeepsValuesAndRanges) {
  for (unsigned seed = 0; seed < 400; ++seed) {
    Random random(seed);
    Assignment values;
    const Term small = pool.symbol(intType, trait::input, "s", Range{0, 31});
    std::vector<Sample> samples{{n, static_cast<Wide>(random.below(2000)) - 1000},
                                {u, random.pick(std::array<Wide, 4>{0, 1, 77, 0xffffffff})},
                                {small, random.below(32)}};
    for (const Sample &variable : samples)
      values.set(variable.term, variable.value);
    for (const Wide constant : {-1, 0, 1, 2, 31, 32})
      samples.push_back({pool.constant(constant, intType), constant});
    for (int round = 0; round < 60; ++round) {
      const std::optional<Sample> sample = grow(random, samples);
      if (!sample)
        continue;
      const std::string context = "seed " + std::to_string(seed) + ": " + toString(sample->term);
      ASSERT_TRUE(values.evaluate(sample->term) == sample->value) << context;
      ASSERT_TRUE(sample->term->range.contains({sample->value, sample->value})) << context;
      samples.push_back(*sample);
    }
  }
}

TEST_F(Terms, LogicAgreesWithItsDefinitions) {
  Random random(1);
  std::vector<Term> conditions{flag, less(n, 5), equal(n, 9), less(u, 7), equal(u, 100)};
  const std::vector<Term> atoms = conditions;
  for (int round = 0; round < 500; ++round) {
    const Term left = random.pick(conditions);
    const Term right = !random.pick(conditions);
    EXPECT_EQ(implies(left, right), (left && !right).isFalse());
    EXPECT_EQ(excludes(left, right), (left && right).isFalse());
    EXPECT_EQ(within(left, right) && right, left && right);
    const auto isImplied = [&](Term atom) { return implies(left, atom) != implies(left, !atom); };
    EXPECT_EQ(std::ssize(impliedLiterals(left, [](Term) { return true; })),
              std::ranges::count_if(atoms, isImplied));
    conditions.push_back(random.below(2) == 0 ? (left && right) : (left || right));
  }
}

} // namespace
} // namespace warplint
