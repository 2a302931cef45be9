#include "engine/symbolic/Polynomial.h"

#include "engine/symbolic/Rewrite.h"
#include "engine/symbolic/TermPool.h"

#include <algorithm>

namespace warplint {
namespace {

constexpr unsigned expansionSteps = 400;
constexpr size_t mostProducts = 64;

uint32_t idOf(Term term) { return term->id; }

Wide times(Wide left, Wide right) { return apply(Op::Mul, offsetType, left, right).value_or(0); }

/// An unsigned constant with its top bit set is, in a sum, a negative one.
Wide signedValue(Term constant, unsigned bits) {
  const ScalarType type = constant->type;
  return type.bits < bits ? constant->value
                          : ScalarType{ScalarType::Signed, type.bits}.wrap(constant->value);
}

bool mayWrap(Term term) {
  const ScalarType type = term->type;
  if (term.is(Op::Cast))
    return !type.range().contains(term[0]->range);
  return term->range == type.range() && (type.kind != ScalarType::Signed || term.is(Op::Shl));
}

} // namespace

bool Polynomial::Monomial::has(Traits traits) const {
  return std::ranges::any_of(factors, [&](Term factor) { return factor.has(traits); });
}

bool Polynomial::Monomial::operator<(const Monomial &other) const {
  return std::ranges::lexicographical_compare(factors, other.factors, {}, idOf, idOf);
}

Polynomial::Polynomial(Term term, unsigned bits)
    : pool(&term.pool()), bits(std::max<unsigned>(bits, intType.bits)) {
  unsigned budget = expansionSteps;
  accumulate(term, 1, budget);
}

void Polynomial::add(const Monomial &monomial, Wide coefficient) {
  const Wide sum = monomials[monomial] += coefficient;
  if (sum == 0)
    monomials.erase(monomial);
}

void Polynomial::accumulate(Term term, Wide scale, unsigned &budget) {
  if (term.is(Op::Constant)) {
    add({}, times(scale, signedValue(term, bits)));
    return;
  }
  if (budget == 0 || (term->type.bits < bits && mayWrap(term))) {
    add({{term}}, scale);
    return;
  }
  --budget;
  if (term.is(Op::Add) || term.is(Op::Sub)) {
    accumulate(term[0], scale, budget);
    accumulate(term[1], term.is(Op::Add) ? scale : -scale, budget);
  } else if (term.is(Op::Cast)) {
    accumulate(term[0], scale, budget);
  } else if (term.is(Op::Shl) && term[1].is(Op::Constant) &&
             Range{0, 62}.contains(term[1]->range)) {
    accumulate(term[0], times(scale, Wide{1} << term[1]->value), budget);
  } else if (term.is(Op::Mul)) {
    accumulateProduct(term, scale, budget);
  } else {
    add({{term}}, scale);
  }
}

void Polynomial::accumulateProduct(Term term, Wide scale, unsigned &budget) {
  Polynomial left(*pool, bits);
  Polynomial right(*pool, bits);
  left.accumulate(term[0], scale, budget);
  right.accumulate(term[1], 1, budget);
  if (left.monomials.size() * right.monomials.size() > mostProducts) {
    add({{term}}, scale);
    return;
  }
  for (const auto &[first, a] : left.monomials) {
    for (const auto &[second, b] : right.monomials) {
      Monomial product = first;
      product.factors.append(second.factors);
      std::ranges::sort(product.factors, {}, idOf);
      add(product, times(a, b));
    }
  }
}

Polynomial Polynomial::operator-(const Polynomial &other) const {
  Polynomial difference = *this;
  for (const auto &[monomial, coefficient] : other.monomials)
    difference.add(monomial, -coefficient);
  return difference;
}

Wide Polynomial::constantPart() const {
  const auto found = monomials.find({});
  return found == monomials.end() ? 0 : found->second;
}

bool Polynomial::isConstant() const { return monomials.size() == monomials.count({}); }

Polynomial Polynomial::filter(llvm::function_ref<bool(const Monomial &)> keep) const {
  Polynomial kept(*pool, bits);
  for (const auto &[monomial, coefficient] : monomials)
    if (keep(monomial))
      kept.add(monomial, coefficient);
  return kept;
}

std::optional<Polynomial> Polynomial::slope(Term variable) const {
  Polynomial result(*pool, bits);
  for (const auto &[monomial, coefficient] : monomials) {
    Monomial rest = monomial;
    auto *const found = std::ranges::find(rest.factors, variable);
    const bool isFactor = found != rest.factors.end();
    if (isFactor)
      rest.factors.erase(found);
    if (!partsOf(rest.factors, variable->traits, [&](Term part) {
           return part == variable;
         }).empty())
      return std::nullopt;
    if (isFactor)
      result.add(rest, coefficient);
  }
  return result;
}

Term Polynomial::toTerm() const {
  Term sum = pool->constant(0);
  for (const auto &[monomial, coefficient] : llvm::reverse(monomials)) {
    Term product = pool->constant(1);
    for (const Term factor : monomial.factors)
      product = product * toOffset(factor);
    sum = sum + (product * coefficient);
  }
  return sum;
}

} // namespace warplint
