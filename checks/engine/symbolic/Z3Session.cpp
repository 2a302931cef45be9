#include "engine/symbolic/Z3Session.h"
#include "engine/symbolic/proof/Steps.h"

#include <z3++.h>

#include <unordered_map>
#include <vector>

namespace warplint {
namespace {

constexpr unsigned stepsPerQuestion = 100'000;
/// Where a few questions have been too hard, most that follow are their like.
constexpr unsigned mostFailuresAtEase = 2;
constexpr unsigned fewSteps = 15'000;

bool isLowMask(Wide value) { return value > 0 && (value & (value + 1)) == 0; }

/// A witness that wraps by accident would fail when it is checked, so none is looked for.
bool mayWrap(Term term) {
  const Range whole = term->type.range();
  return (term.is(Op::Add) || term.is(Op::Sub) || term.is(Op::Mul) || term.is(Op::Shl) ||
          term.is(Op::Cast)) &&
         (term->range.high == whole.high || (whole.low < 0 && term->range.low == whole.low));
}

class Encoder {
public:
  explicit Encoder(z3::solver &solver) : solver(solver), context(solver.ctx()) {}

  z3::expr encode(Term term) {
    if (const auto found = encoded.find(term->id); found != encoded.end())
      return found->second;
    const z3::expr result = build(term);
    if (mayWrap(term))
      solver.add(result >= number(term->range.low) && result <= number(term->range.high));
    encoded.emplace(term->id, result);
    return result;
  }

  Assignment decode(const z3::model &model) {
    Assignment values;
    for (const Term variable : variables) {
      const z3::expr value = model.eval(integer(variable), true);
      int64_t small = 0;
      uint64_t large = 0;
      if (value.is_numeral_i64(small))
        values.set(variable, small);
      else if (value.is_numeral_u64(large))
        values.set(variable, large);
    }
    return values;
  }

private:
  z3::expr number(Wide value) { return context.int_val(toString(value).c_str()); }

  z3::expr integer(Term term) {
    const z3::expr value = encode(term);
    return value.is_bool() ? z3::ite(value, number(1), number(0)) : value;
  }

  z3::expr anyValueOf(Term term) {
    const z3::symbol name = context.int_symbol(static_cast<int>(term->id));
    if (term->type == boolType)
      return context.constant(name, context.bool_sort());
    z3::expr value = context.constant(name, context.int_sort());
    // Values that fit an int keep products from wrapping, and read well.
    constexpr Wide modest = (Wide{1} << 31) - 1;
    const Range range = term->range;
    const bool keepModest = term.isVariable() && range.low < modest && range.high > -modest;
    solver.add(value >= number(keepModest ? std::max(range.low, -modest) : range.low));
    solver.add(value <= number(keepModest ? std::min(range.high, modest) : range.high));
    return value;
  }

  z3::expr build(Term term) {
    if (term.is(Op::Constant))
      return term->type == boolType ? context.bool_val(term.isTrue()) : number(term->value);
    if (term.isVariable()) {
      variables.push_back(term);
      return anyValueOf(term);
    }
    if (term.is(Op::Select)) {
      const z3::expr condition = encode(term[0]);
      const z3::expr then = encode(term[1]);
      return z3::ite(condition, then, encode(term[2]));
    }
    if (term.is(Op::Cast))
      return converted(term);
    const z3::expr left = integer(term[0]);
    return operation(term, left, integer(term[1]));
  }

  z3::expr converted(Term term) {
    z3::expr value = integer(term[0]);
    const Range whole = term->type.range();
    if (whole.contains(term[0]->range))
      return value;
    if (term->type.bits < 32)
      return z3::mod(value - number(whole.low), number(whole.high - whole.low + 1)) +
             number(whole.low);
    if (whole.low == 0)
      return wrappedBelowZero(term, value);
    if (term[0]->type.bits > term->type.bits)
      return value;
    return z3::ite(value > number(whole.high), value - number(Wide{1} << term->type.bits), value);
  }

  z3::expr wrappedBelowZero(Term term, const z3::expr &value) {
    if (term->type.kind == ScalarType::Signed)
      return value;
    return z3::ite(value < 0, value + number(Wide{1} << term->type.bits), value);
  }

  /// C++ rounds towards zero; Z3 rounds down.
  static z3::expr quotient(Term term, const z3::expr &left, const z3::expr &right) {
    if (term[0]->range.low >= 0)
      return left / right;
    return z3::ite(left >= 0, left / right, -((-left) / right));
  }

  z3::expr shifted(Term term, const z3::expr &value, const z3::expr &amount) {
    const auto by = [&](Wide bits) {
      const z3::expr factor = number(Wide{1} << bits);
      return term.is(Op::Shl) ? value * factor : value / factor;
    };
    const Wide lowest = std::clamp<Wide>(term[1]->range.low, 0, term->type.bits);
    const Wide highest = std::clamp<Wide>(term[1]->range.high, 0, term->type.bits);
    z3::expr result = by(highest);
    for (Wide bits = highest - 1; bits >= lowest; --bits)
      result = z3::ite(amount == number(bits), by(bits), result);
    return result;
  }

  z3::expr masked(Term term, const z3::expr &value) {
    if (const std::optional<Wide> mask = term[1].constant()) {
      if (isLowMask(*mask))
        return z3::mod(value, number(*mask + 1));
      if (const Wide cleared = term->type.wrap(~*mask); isLowMask(cleared))
        return value - z3::mod(value, number(cleared + 1));
    }
    return anyValueOf(term);
  }

  z3::expr operation(Term term, const z3::expr &left, const z3::expr &right) {
    switch (term->op) {
    case Op::Equal:
      return left == right;
    case Op::Less:
      return left < right;
    case Op::Add:
      if (term[1].is(Op::Constant) && term[1]->value > term->type.range().high / 2 &&
          term->type.kind != ScalarType::Signed)
        return wrappedBelowZero(term, left + right - number(Wide{1} << term->type.bits));
      return left + right;
    case Op::Sub:
      return wrappedBelowZero(term, left - right);
    case Op::Mul:
      return left * right;
    case Op::Div:
    case Op::Rem:
      if (!term[1].equals(0))
        solver.add(right != 0);
      return term.is(Op::Div) ? quotient(term, left, right)
                              : left - (right * quotient(term, left, right));
    case Op::Shl:
    case Op::Shr:
      return shifted(term, left, right);
    case Op::BitAnd:
      return masked(term, left);
    case Op::Min:
      return z3::ite(left < right, left, right);
    case Op::Max:
      return z3::ite(left < right, right, left);
    default:
      return anyValueOf(term);
    }
  }

  z3::solver &solver;
  z3::context &context;
  std::unordered_map<uint32_t, z3::expr> encoded;
  std::vector<Term> variables;
};

} // namespace

std::string solverVersion() { return Z3_get_full_version(); }

Z3Session::Z3Session() : context(std::make_unique<z3::context>()) {}

Z3Session::~Z3Session() = default;

std::optional<Assignment> Z3Session::solve(Term goal, Effort effort) {
  z3::solver solver(*context, z3::solver::simple());
  z3::params parameters(*context);
  const bool isAtEase = effort == Effort::Full && failures < mostFailuresAtEase;
  parameters.set("rlimit", isAtEase ? stepsPerQuestion : fewSteps);
  // The complete nonlinear procedure does not honour the step limit.
  parameters.set("arith.nl.nra", false);
  // These take most of the time on products of sizes, and seldom lead to a witness.
  for (const char *method : {"arith.enable_hnf", "arith.nl.grobner", "arith.nl.horner"})
    parameters.set(method, false);
  solver.set(parameters);
  Encoder encoder(solver);
  solver.add(encoder.encode(goal));
  const z3::check_result result = solver.check();
  steps = stepsSoFar(solver);
  gaveUp = result == z3::unknown;
  failures += gaveUp && effort == Effort::Full ? 1 : 0;
  if (result != z3::sat)
    return std::nullopt;
  return encoder.decode(solver.get_model());
}

} // namespace warplint
