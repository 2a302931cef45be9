#include "engine/symbolic/proof/Integers.h"

#include "engine/symbolic/proof/Steps.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace warplint {
namespace {

constexpr unsigned mostRounds = 48;
constexpr size_t mostFactorings = 200;
constexpr size_t mostDigits = 48;
constexpr size_t mostPaired = 48;
constexpr Wide fewValues = 32;
/// Up to this, the bounds of a factor are worth a rule.
constexpr Wide narrowRange = Wide{1} << 16;

Wide limited(Wide value) { return std::clamp(value, -Integers::endless, Integers::endless); }

Wide times(Wide left, Wide right) {
  Wide product = 0;
  if (__builtin_mul_overflow(left, right, &product))
    return (left < 0) == (right < 0) ? Integers::endless : -Integers::endless;
  return limited(product);
}

Range times(Range left, Range right) {
  const std::array corners{times(left.low, right.low), times(left.low, right.high),
                           times(left.high, right.low), times(left.high, right.high)};
  return {std::ranges::min(corners), std::ranges::max(corners)};
}

/// With no common factor, and rounded so that it is at least zero where `sum` is.
Sum reduced(const Sum &sum) {
  const Wide common = std::max<Wide>(sum.content(), 1);
  return (sum - sum.constantPart()).split(common).first + floorQuotient(sum.constantPart(), common);
}

} // namespace

Sum Integers::newUnknown(Unknown unknown) {
  unknown.range = {limited(unknown.range.low), limited(unknown.range.high)};
  unknown.hasFewValues = unknown.hasFewValues || unknown.range.high - unknown.range.low < fewValues;
  unknowns.push_back(unknown);
  return Sum(Sum::Monomial{static_cast<uint32_t>(unknowns.size() - 1)});
}

bool Integers::moves(const Sum &sum) const {
  return llvm::any_of(llvm::make_first_range(sum.coefficients()), [&](const Sum::Monomial &part) {
    return llvm::any_of(part, [&](uint32_t factor) { return unknowns[factor].moves; });
  });
}

Range Integers::rangeOf(const Sum &sum) const {
  Range total;
  for (const auto &[monomial, coefficient] : sum.coefficients()) {
    Range part{coefficient, coefficient};
    for (const uint32_t factor : monomial)
      part = times(part, unknowns[factor].range);
    total.low = std::min(total.low, part.low) <= -endless ? -endless : total.low + part.low;
    total.high = std::max(total.high, part.high) >= endless ? endless : total.high + part.high;
  }
  return {limited(total.low), limited(total.high)};
}

z3::expr Integers::number(Wide value) {
  return offsetType.wrap(value) == value ? context.int_val(static_cast<int64_t>(value))
                                         : context.int_val(toString(value).c_str());
}

z3::expr Integers::linear(const Sum &sum) {
  z3::expr_vector parts(context);
  for (const auto &[monomial, coefficient] : sum.coefficients()) {
    if (monomial.empty()) {
      parts.push_back(number(coefficient));
      continue;
    }
    auto found = constants.find(monomial);
    if (found == constants.end()) {
      const z3::symbol name = context.int_symbol(static_cast<int>(constants.size()));
      found = constants.emplace(monomial, context.constant(name, context.int_sort())).first;
    }
    parts.push_back(coefficient == 1 ? found->second : number(coefficient) * found->second);
  }
  if (parts.empty())
    return number(0);
  return parts.size() == 1 ? parts[0] : z3::sum(parts);
}

z3::expr Integers::isAtLeastZero(const Sum &sum, Formulas &formulas) {
  if (const Range range = rangeOf(sum); range.low >= 0 || range.high < 0)
    return context.bool_val(range.low >= 0);
  const Sum plain = reduced(sum);
  if (plain.degree() > 1 || plain.coefficients().size() > 2)
    formulas.compared.insert(plain);
  return linear(plain - plain.constantPart()) >= number(-plain.constantPart());
}

z3::expr Integers::isZero(const Sum &sum, Formulas &formulas) {
  const z3::expr isNotBelow = isAtLeastZero(sum, formulas);
  return isNotBelow && isAtLeastZero(sum * -1, formulas);
}

z3::expr Integers::liesIn(const Sum &sum, Range range, Formulas &formulas) {
  const z3::expr isNotBelow = isAtLeastZero(sum - range.low, formulas);
  return isNotBelow && isAtLeastZero(Sum(range.high) - sum, formulas);
}

z3::expr Integers::boundsOf(const Sum &unknown) {
  const Range range = rangeOf(unknown);
  const z3::expr value = linear(unknown);
  return (range.low > -endless ? value >= number(range.low) : context.bool_val(true)) &&
         (range.high < endless ? value <= number(range.high) : context.bool_val(true));
}

void Integers::addDigits(Formulas &formulas, llvm::ArrayRef<const Formulas *> known) {
  std::set<Sum> digits;
  for (const Sum &compared : formulas.compared) {
    const Sum sum = compared - compared.constantPart();
    for (const Wide coefficient : llvm::make_second_range(sum.coefficients())) {
      const Wide unit = std::max(coefficient, -coefficient);
      const Sum upper = sum.split(unit).first;
      if (unit > 1 && upper.coefficients().size() > 1)
        digits.insert(reduced(std::max(upper, upper * -1)));
    }
  }
  // Two threads that take their indices apart alike mostly have the same parts.
  for (const auto &[index, one] : llvm::enumerate(known))
    for (const Formulas *other : known.take_front(index))
      for (const auto &[divisor, quotient] : one->quotients)
        for (const Sum &twin :
             llvm::make_second_range(llvm::make_range(other->quotients.equal_range(divisor))))
          if (twin != quotient && digits.size() < mostDigits)
            digits.insert(quotient - twin);
  for (const Sum &digit : digits) {
    const z3::expr value = linear(digit);
    formulas.all.push_back(value <= -1 || value >= 1 || (value >= 0 && value <= 0));
  }
}

/// A product is zero with its multiplier, and otherwise at least as far from zero as its factor.
/// It has no equation, since Z3 spends long on those.
z3::expr Integers::ruleOf(const Product &product) {
  const z3::expr factor = linear(product.first);
  const z3::expr multiplier = linear(product.second);
  const z3::expr result = linear(product.first * product.second);
  z3::expr rule = context.bool_val(true);
  for (const int sign : {1, -1}) {
    if (sign < 0 && rangeOf(product.first).low >= 0)
      continue;
    const z3::expr size = sign * factor;
    const z3::expr total = sign * result;
    rule = rule && (size <= -1 || multiplier <= -1 || total >= 0) &&
           (size <= -1 || multiplier >= 1 || total <= 0) &&
           (size <= -1 || multiplier <= 0 || total - size >= 0) &&
           (size <= -1 || multiplier >= 0 || total + size <= 0);
  }
  return rule;
}

/// Whether the model keeps the product's rule; false if its numbers are too large to tell.
bool Integers::isKept(const Product &product, const z3::model &model, Values &values) {
  bool isKnown = true;
  const auto valueOf = [&](const Sum &sum) {
    Wide total = 0;
    for (const auto &[monomial, coefficient] : sum.coefficients()) {
      const auto [entry, isNew] = values.try_emplace(monomial);
      if (isNew)
        entry->second = valueIn(model, Sum(monomial));
      isKnown = isKnown && entry->second;
      total += times(coefficient, entry->second.value_or(0));
    }
    return total;
  };
  const Wide factor = valueOf(product.first);
  const Wide multiplier = valueOf(product.second);
  const Wide total = valueOf(product.first * product.second) * (factor < 0 ? -1 : 1);
  const Wide size = std::max(factor, -factor);
  return isKnown &&
         (multiplier == 0 ? total == 0 : (multiplier > 0 ? total >= size : total <= -size));
}

/// An index is `row * width + column` for some of its factors, and so are its row and its column.
void Integers::addFactorings(const Sum &sum, std::set<Sum> &seen, std::set<Product> &products) {
  if (sum.degree() < 2 || seen.size() >= mostFactorings || !seen.insert(sum).second)
    return;
  std::set<uint32_t> factors;
  for (const Sum::Monomial &monomial : llvm::make_first_range(sum.coefficients()))
    if (monomial.size() > 1)
      factors.insert(monomial.begin(), monomial.end());
  for (const uint32_t factor : factors) {
    const auto [multiplier, rest] = sum.split(Sum::Monomial{factor});
    if (multiplier.coefficients().size() < 2)
      continue;
    const Sum width(Sum::Monomial{factor});
    products.emplace(width, reduced(multiplier));
    products.emplace(width, reduced(multiplier - multiplier.constantPart()));
    addFactorings(reduced(multiplier), seen, products);
    addFactorings(reduced(rest), seen, products);
  }
}

Integers::Tiers Integers::productsIn(llvm::ArrayRef<const Formulas *> parts,
                                     std::set<Sum::Monomial> &monomials) {
  Tiers tiers;
  auto &[factorings, signs, pairs, bounds, others] = tiers;
  std::set<Sum> seen;
  std::vector<Sum::Monomial> pending;
  for (const Formulas *part : llvm::reverse(parts)) {
    for (const Sum &sum : part->compared) {
      addFactorings(sum, seen, factorings);
      llvm::append_range(pending, llvm::make_first_range(sum.coefficients()));
    }
  }
  const size_t compared = pending.size();
  std::vector<Sum::Monomial> paired;
  for (size_t index = 0; index < pending.size(); ++index) {
    const Sum::Monomial monomial = pending[index];
    if (monomial.size() < 2 || !monomials.insert(monomial).second)
      continue;
    for (const uint32_t unknown : monomial) {
      const Sum factor(Sum::Monomial{unknown});
      const Sum rest = Sum(monomial).split(Sum::Monomial{unknown}).first;
      signs.insert({{factor, rest}, {rest, factor}});
      const Range range = unknowns[unknown].range;
      for (const Wide bound : {range.low, range.high})
        if (range.high - range.low <= narrowRange)
          bounds.emplace(rest, factor - bound);
      pending.push_back(rest.coefficients().begin()->first);
    }
    if (index >= compared)
      continue;
    for (const Sum::Monomial &other : paired) {
      Sum::Monomial common;
      std::ranges::set_intersection(monomial, other, std::back_inserter(common));
      if (!common.empty())
        (monomial.size() == common.size() + 1 && other.size() == monomial.size() ? pairs : bounds)
            .emplace(Sum(common), (Sum(monomial) - Sum(other)).split(common).first);
    }
    if (paired.size() < mostPaired)
      paired.push_back(monomial);
  }
  for (std::set<Product> *tier : {&factorings, &signs, &pairs, &bounds})
    for (auto next = tier->begin(); next != tier->end();)
      if (const auto one = next++; moves(one->first))
        others.insert(tier->extract(one));
  return tiers;
}

std::optional<Wide> Integers::valueIn(const z3::model &model, const Sum &sum) {
  const z3::expr value = model.eval(linear(sum), true);
  if (int64_t small = 0; value.is_numeral_i64(small))
    return small;
  uint64_t large = 0;
  return value.is_numeral_u64(large) ? std::optional<Wide>(large) : std::nullopt;
}

/// Rules that make each product exact at the model's value of a factor which has few.
std::vector<Integers::Product> Integers::casesIn(const z3::model &model,
                                                 const std::set<Sum::Monomial> &monomials) {
  std::vector<Product> cases;
  for (const Sum::Monomial &monomial : monomials) {
    for (const uint32_t unknown : monomial) {
      const Sum factor(Sum::Monomial{unknown});
      if (const std::optional<Wide> value =
              unknowns[unknown].hasFewValues ? valueIn(model, factor) : std::nullopt)
        cases.emplace_back(Sum(monomial).split(Sum::Monomial{unknown}).first, factor - *value);
    }
  }
  return cases;
}

Integers::Result Integers::decide(llvm::ArrayRef<const Formulas *> parts, unsigned mostSteps) {
  z3::solver solver(context, z3::solver::simple());
  for (const Formulas *part : parts)
    for (const z3::expr &formula : part->all)
      solver.add(formula);
  std::set<Sum::Monomial> monomials;
  std::optional<Tiers> tiers;
  std::set<Product> added;
  const uint64_t lastStep = steps + mostSteps;
  // Until no rule is broken, fractions may stand for integers: they are far quicker to find.
  bool allowsFractions = true;
  for (unsigned round = 0; round < mostRounds && steps < lastStep; ++round) {
    z3::params parameters(context);
    parameters.set("rlimit", static_cast<unsigned>(lastStep - steps));
    // The newer one does not keep to its steps.
    parameters.set("arith.solver", 2U);
    parameters.set("arith.ignore_int", allowsFractions);
    // Both cost more than they save on formulas this small.
    parameters.set("relevancy", 0U);
    parameters.set("arith.propagate_eqs", false);
    solver.set(parameters);
    const z3::check_result answer = solver.check();
    steps = stepsSoFar(solver);
    const bool hasFractions = answer == z3::unknown && allowsFractions &&
                              llvm::StringRef(solver.reason_unknown()).contains("incomplete");
    if (answer != z3::sat && !hasFractions)
      return {answer, std::nullopt};
    const z3::model model = solver.get_model();
    if (!tiers)
      tiers = productsIn(parts, monomials);
    Values values;
    const auto addIfBroken = [&](const Product &product) {
      const bool isBroken = !isKept(product, model, values) && added.insert(product).second;
      if (isBroken)
        solver.add(ruleOf(product));
      return isBroken;
    };
    const auto addBroken = [&](const std::set<Product> &tier) {
      return llvm::count_if(tier, addIfBroken) > 0;
    };
    if (llvm::any_of(*tiers, addBroken))
      continue;
    if (hasFractions)
      allowsFractions = false;
    else if (llvm::count_if(casesIn(model, monomials), addIfBroken) == 0)
      return {z3::sat, model};
  }
  return {};
}

} // namespace warplint
