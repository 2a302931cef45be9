// A polynomial over the integers, in numbered unknowns. Unlike a Polynomial, it never wraps.
#pragma once

#include "engine/symbolic/Scalar.h"

#include <llvm/ADT/SmallVector.h>

#include <map>

namespace warplint {

class Sum {
public:
  /// Unknowns in rising order, with repeats.
  using Monomial = llvm::SmallVector<uint32_t, 3>;

  Sum(Wide constant = 0) { add({}, constant); }
  explicit Sum(const Monomial &monomial) { add(monomial, 1); }

  friend Sum operator+(Sum left, const Sum &right);
  friend Sum operator-(const Sum &left, const Sum &right) { return left + (right * -1); }
  friend Sum operator*(const Sum &left, const Sum &right);
  bool operator==(const Sum &) const = default;
  bool operator<(const Sum &other) const { return parts < other.parts; }

  const std::map<Monomial, Wide> &coefficients() const { return parts; }
  std::optional<Wide> constant() const;
  Wide constantPart() const;
  size_t degree() const;
  Wide largestCoefficient() const;
  /// The greatest common divisor of all coefficients but the constant; zero if there are none.
  Wide content() const;

  /// The quotient of the parts that `divisor` divides, and the other parts.
  std::pair<Sum, Sum> split(Wide divisor) const;
  std::pair<Sum, Sum> split(const Monomial &divisor) const;
  /// Whether one of its parts has this unknown, itself a sum of one part, as a factor.
  bool has(const Sum &unknown) const { return split(unknown.parts.begin()->first).first != 0; }

private:
  void add(const Monomial &monomial, Wide coefficient);

  std::map<Monomial, Wide> parts;
};

Wide floorQuotient(Wide dividend, Wide divisor);

} // namespace warplint
