// A term multiplied out. It equals the term only in its lowest bits, so it shows the shape of an
// index (strides, distances between addresses), and anything reported on that basis is evaluated
// again with real widths.
#pragma once

#include "engine/symbolic/Term.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <map>

namespace warplint {

class Polynomial {
public:
  /// A product of terms that are neither sums nor products, in the order of their ids.
  struct Monomial {
    llvm::SmallVector<Term, 2> factors;

    bool has(Traits traits) const;
    bool operator<(const Monomial &other) const;
    bool operator==(const Monomial &) const = default;
  };

  /// What may wrap around in fewer than `bits` bits stays one factor.
  explicit Polynomial(Term term, unsigned bits = intType.bits);

  Polynomial operator-(const Polynomial &other) const;
  const std::map<Monomial, Wide> &coefficients() const { return monomials; }
  Wide constantPart() const;
  bool isConstant() const;
  bool isZero() const { return monomials.empty(); }

  /// The sum of the monomials that satisfy `keep`.
  Polynomial filter(llvm::function_ref<bool(const Monomial &)> keep) const;
  /// What multiplies `variable`, if it occurs nowhere but as a plain factor, once a monomial.
  std::optional<Polynomial> slope(Term variable) const;
  /// Equal polynomials give the same 64-bit term.
  Term toTerm() const;

private:
  Polynomial(TermPool &pool, unsigned bits) : pool(&pool), bits(bits) {}
  void add(const Monomial &monomial, Wide coefficient);
  void accumulate(Term term, Wide scale, unsigned &budget);
  void accumulateProduct(Term term, Wide scale, unsigned &budget);

  TermPool *pool;
  unsigned bits;
  std::map<Monomial, Wide> monomials;
};

} // namespace warplint
