#include "engine/symbolic/Assignment.h"

#include <algorithm>

namespace warplint {

void Assignment::set(Term variable, Wide value) {
  if (variable.is(Op::Constant))
    return;
  values[variable] = value;
  known.clear();
}

std::optional<Wide> Assignment::evaluate(Term term) const {
  if (term.is(Op::Constant))
    return term->value;
  if (term.isVariable()) {
    const auto found = values.find(term);
    return found == values.end() ? std::nullopt : std::optional(found->second);
  }
  if (const auto found = known.find(term); found != known.end())
    return found->second;
  const std::optional<Wide> value = compute(term);
  return known[term] = value;
}

std::optional<Wide> Assignment::compute(Term term) const {
  if (term.isReal())
    return std::nullopt;
  const std::optional<Wide> first = evaluate(term[0]);
  if (term.is(Op::Select)) {
    if (first)
      return evaluate(term[*first != 0 ? 1 : 2]);
    const std::optional<Wide> either = evaluate(term[1]);
    return either == evaluate(term[2]) ? either : std::nullopt;
  }
  if (!first)
    return std::nullopt;
  if (term.is(Op::Cast))
    return term->type.wrap(*first);
  const std::optional<Wide> second = evaluate(term[1]);
  return second ? apply(term->op, term->type, *first, *second) : std::nullopt;
}

int64_t Assignment::operator[](Term term) const {
  return static_cast<int64_t>(evaluate(term).value_or(std::max<Wide>(term->range.low, 0)));
}

} // namespace warplint
