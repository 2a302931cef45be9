// Decides formulas over sums. Z3 sees each product as one more unknown, and so only linear
// arithmetic, which it decides quickly and within its steps. Rules of multiplication are added as
// its models break them. Each rule is true, so what has no model is impossible.
#pragma once

#include "engine/symbolic/proof/Sum.h"

#include <llvm/ADT/ArrayRef.h>

#include <set>
#include <vector>
#include <z3++.h>

namespace warplint {

struct Formulas {
  std::vector<z3::expr> all;
  /// The sums of several parts that they compare with zero.
  std::set<Sum> compared;
  /// Each divisor with the quotients by it.
  std::multimap<Sum, Sum> quotients;
  /// Each remainder with its quotient, and what it is in terms of that.
  std::vector<std::array<Sum, 3>> remainders;
};

class Integers {
public:
  /// Stands for no bound at all.
  static constexpr Wide endless = Wide{1} << 100;

  z3::context context;

  struct Unknown {
    /// Formulas must state it themselves.
    Range range;
    /// It is tried at each of them.
    bool hasFewValues = false;
    /// It differs between threads or iterations, so it is seldom the width of a row.
    bool moves = false;
  };
  Sum newUnknown(Unknown unknown);
  bool moves(const Sum &sum) const;
  Range rangeOf(const Sum &sum) const;

  z3::expr isAtLeastZero(const Sum &sum, Formulas &formulas);
  z3::expr isZero(const Sum &sum, Formulas &formulas);
  z3::expr liesIn(const Sum &sum, Range range, Formulas &formulas);
  /// As liesIn() for its own range, which that takes for granted.
  z3::expr boundsOf(const Sum &unknown);

  /// Adds true formulas that make Z3 decide the sums digit by digit, from the largest coefficient
  /// down. Left to itself, it tries the values of an index one at a time.
  void addDigits(Formulas &formulas, llvm::ArrayRef<const Formulas *> known);

  void keep(const z3::expr &formula) { kept.push_back(formula); }

  struct Result {
    z3::check_result answer = z3::unknown;
    /// In it, a product may still differ from what its factors give.
    std::optional<z3::model> model;
  };
  Result decide(llvm::ArrayRef<const Formulas *> parts, unsigned mostSteps);
  std::optional<Wide> valueIn(const z3::model &model, const Sum &sum);
  uint64_t stepsUsed() const { return steps; }

private:
  /// A factor, and what it multiplies.
  using Product = std::pair<Sum, Sum>;
  /// Of a model's monomials, as far as they have been read.
  using Values = std::map<Sum::Monomial, std::optional<Wide>>;

  z3::expr number(Wide value);
  z3::expr linear(const Sum &sum);
  z3::expr ruleOf(const Product &product);
  bool isKept(const Product &product, const z3::model &model, Values &values);
  void addFactorings(const Sum &sum, std::set<Sum> &seen, std::set<Product> &products);
  /// Those that proofs need most often come first.
  using Tiers = std::array<std::set<Product>, 5>;
  Tiers productsIn(llvm::ArrayRef<const Formulas *> parts, std::set<Sum::Monomial> &monomials);
  std::vector<Product> casesIn(const z3::model &model, const std::set<Sum::Monomial> &monomials);

  std::vector<Unknown> unknowns;
  std::map<Sum::Monomial, z3::expr> constants;
  std::vector<z3::expr> kept;
  uint64_t steps = 0;
};

} // namespace warplint
