#include "engine/symbolic/proof/Sum.h"

#include <algorithm>
#include <utility>

namespace warplint {
namespace {

Wide magnitudeOf(Wide value) { return value < 0 ? -value : value; }

} // namespace

void Sum::add(const Monomial &monomial, Wide coefficient) {
  Wide &total = parts[monomial];
  total += coefficient;
  if (total == 0)
    parts.erase(monomial);
}

Sum operator+(Sum left, const Sum &right) {
  for (const auto &[monomial, coefficient] : right.parts)
    left.add(monomial, coefficient);
  return left;
}

Sum operator*(const Sum &left, const Sum &right) {
  Sum product;
  for (const auto &[first, a] : left.parts) {
    for (const auto &[second, b] : right.parts) {
      Sum::Monomial both;
      std::ranges::merge(first, second, std::back_inserter(both));
      product.add(both, a * b);
    }
  }
  return product;
}

std::optional<Wide> Sum::constant() const {
  return degree() == 0 ? std::optional(constantPart()) : std::nullopt;
}

Wide Sum::constantPart() const {
  return !parts.empty() && parts.begin()->first.empty() ? parts.begin()->second : 0;
}

size_t Sum::degree() const {
  size_t highest = 0;
  for (const auto &[monomial, coefficient] : parts)
    highest = std::max(highest, monomial.size());
  return highest;
}

Wide Sum::largestCoefficient() const {
  Wide largest = 0;
  for (const auto &[monomial, coefficient] : parts)
    largest = std::max(largest, magnitudeOf(coefficient));
  return largest;
}

Wide Sum::content() const {
  Wide common = 0;
  for (const auto &[monomial, coefficient] : parts)
    for (Wide other = monomial.empty() ? 0 : magnitudeOf(coefficient); other != 0;)
      common = std::exchange(other, common % other);
  return common;
}

std::pair<Sum, Sum> Sum::split(Wide divisor) const {
  std::pair<Sum, Sum> halves;
  for (const auto &[monomial, coefficient] : parts) {
    if (coefficient % divisor == 0)
      halves.first.add(monomial, coefficient / divisor);
    else
      halves.second.add(monomial, coefficient);
  }
  return halves;
}

std::pair<Sum, Sum> Sum::split(const Monomial &divisor) const {
  std::pair<Sum, Sum> halves;
  for (const auto &[monomial, coefficient] : parts) {
    Monomial rest;
    std::ranges::set_difference(monomial, divisor, std::back_inserter(rest));
    if (rest.size() + divisor.size() == monomial.size())
      halves.first.add(rest, coefficient);
    else
      halves.second.add(monomial, coefficient);
  }
  return halves;
}

Wide floorQuotient(Wide dividend, Wide divisor) {
  return (dividend / divisor) - (dividend % divisor < 0 ? 1 : 0);
}

} // namespace warplint
