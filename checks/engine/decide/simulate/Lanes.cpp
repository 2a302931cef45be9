#include "engine/decide/simulate/Lanes.h"

#include "engine/decide/Certainty.h"

namespace warplint {
namespace {

constexpr Traits steering = trait::anyThread | trait::anyBlock | trait::iteration;

/// Data decides it, and nothing says that the data keeps threads apart.
bool isUpToData(Term atom) {
  if (atom.hasDirectly(trait::unknown) ||
      atom.has(trait::ticket | trait::shuffled | trait::address))
    return false;
  const auto isDataFlag = [](Term side) {
    return side.hasDirectly(trait::data) && boolType.range().contains(side->range);
  };
  return isDataBranch(atom) || (atom.is(Op::Less) && atom.hasDirectly(trait::data)) ||
         (atom.is(Op::Equal) && (isDataFlag(atom[0]) || isDataFlag(atom[1])));
}

/// Zero stands in for data only where any other value would keep the same threads apart. As the
/// pitch, mask or bound of an index it would make them all meet.
bool hidesIndex(Term operation, unsigned side, const Values &other) {
  return (other.basis & basis::data) != 0 && operation[side].hasDirectly(steering) &&
         !operation.is(Op::Add) && !operation.is(Op::Sub) && !operation.is(Op::BitXor) &&
         !operation.is(Op::BitOr);
}

bool isFixedZero(const Values &values) {
  return values.isUniform() && values.low == 0 && values.basis == 0;
}

} // namespace

Lanes::Lanes(const Scenario &scenario, bool bindsOpaque)
    : scenario(scenario), calculator(scenario.threads()), reaches(2),
      changing(trait::iteration | (bindsOpaque ? trait::opaque : 0)) {
  const ThreadSet all = ThreadSet().set() >> (maxThreadsPerBlock - scenario.threads());
  reaches[1] = {all, all, all};
  int64_t stride = 1;
  for (size_t axis = 0; axis < 3; stride *= scenario.block[axis++])
    threadIndices[axis] = calculator.make(
        [&](size_t thread) { return static_cast<int64_t>(thread) / stride % scenario.block[axis]; },
        0);
  for (const auto &[parameter, number] : scenario.parameters)
    bound[parameter] = Values::same(number.value, number.basis);
}

void Lanes::enterBlock(const std::optional<Extent> &index) {
  if (std::exchange(isInBlock, index.has_value()) != index.has_value())
    caches[0] = Cache();
  caches[1] = caches[2] = Cache();
  for (size_t axis = 0; axis < 3; ++axis) {
    bound[scenario.kernel->threads.threadIdx[axis]] = index ? threadIndices[axis] : Values();
    bound[scenario.kernel->threads.blockIdx[axis]] =
        index ? Values::same((*index)[axis]) : Values();
  }
}

void Lanes::setIteration(Term iteration, int64_t value) { bind(iteration, Values::same(value)); }

void Lanes::bind(Term symbol, const Values &values) {
  bound[symbol] = values;
  caches[2].values.clear();
  caches[2].reaches.clear();
  caches[2].atoms.clear();
}

void Lanes::presume(const Literal &literal) {
  if (presumed.try_emplace(literal.atom, literal.holds).second)
    caches[2] = Cache();
}

Values Lanes::choose(const ThreadSet &chosen, const Values &then, const Values &otherwise) {
  return calculator.make([&](size_t thread) { return (chosen[thread] ? then : otherwise)[thread]; },
                         then.basis | otherwise.basis);
}

Lanes::Cache &Lanes::cacheOf(Term term) {
  return term.has(changing) ? caches[2] : caches[term.has(trait::anyBlock) ? 1 : 0];
}

Values Lanes::variable(Term term) {
  if (const auto found = bound.find(term); found != bound.end())
    return found->second;
  const bool isData = (term.hasDirectly(trait::rounded) ||
                       (term.hasDirectly(trait::data) && !term.hasDirectly(trait::unknown))) &&
                      !term.has(trait::exchanged) && !term.is(Op::Pointer);
  return isData
             ? Values::same(static_cast<int64_t>(std::max<Wide>(term->range.low, 0)), basis::data)
             : Values();
}

Values Lanes::choice(Term term) {
  const bool isCondition = term->type == boolType;
  const Reach &taken = reachOf(isCondition ? term : term[0]);
  const auto side = [&](bool holds) {
    return isCondition ? Values::same(holds ? 1 : 0) : valueOf(term[holds ? 1 : 2]);
  };
  if (taken.possible.none() || taken.sure == everyone().sure) {
    Values values = side(taken.possible.any());
    values.basis |= taken.basis;
    return values;
  }
  const Values then = side(true);
  const Values otherwise = side(false);
  const Basis rests = then.basis | otherwise.basis | taken.basis;
  // An index that is data on either side, as a clamped one is, is still data.
  if ((then.basis & otherwise.basis & basis::data) != 0 && taken.likely == taken.possible)
    return then;
  return calculator.make(
      [&](size_t thread) {
        if (taken.sure[thread] || (taken.possible[thread] && then[thread] == otherwise[thread]))
          return then[thread];
        return taken.possible[thread] ? unknownValue : otherwise[thread];
      },
      rests);
}

Values Lanes::compute(Term term) {
  if (term.isVariable())
    return variable(term);
  // The floating-point constants that have terms are whole quarters.
  if (term.isReal())
    return term[0].exists() ? valueOf(term[0] * 4 / term[1]) : Values();
  if (term.is(Op::Select) || term->type == boolType)
    return choice(term);
  const Values left = valueOf(term[0]);
  if (term.is(Op::Cast))
    return calculator.cast(term->type, left);
  const Values right = valueOf(term[1]);
  if (hidesIndex(term, 0, right) || hidesIndex(term, 1, left))
    return Values::same(unknownValue, left.basis | right.basis);
  Values result = calculator.binary(term->op, term->type, left, right);
  // The first block and the first iteration start at zero, whatever the shape is.
  if (term.is(Op::Mul) && (isFixedZero(left) || isFixedZero(right)))
    result.basis &= ~basis::assumed;
  // A clamp that takes effect gives a value of the code's own, whichever input led there.
  if (term.is(Op::Min) && term[1].is(Op::Constant) && left.areAllKnown() && left.low >= right.low &&
      (result.basis & ~basis::chosen & ~basis::defaulted) == 0 && result.basis != 0)
    result.basis = basis::defaulted;
  return result;
}

Values Lanes::valueOf(Term term) {
  if (!term.exists() || term.is(Op::Constant))
    return term.exists() ? Values::same(static_cast<int64_t>(term->value)) : Values();
  auto &known = cacheOf(term).values;
  if (const auto found = known.find(term); found != known.end())
    return found->second;
  const Values values = compute(term);
  return known[term] = values;
}

Reach Lanes::compare(Term atom) {
  const Values left = atom.isVariable() ? variable(atom) : valueOf(atom[0]);
  const Values right = atom.isVariable() ? Values::same(1) : valueOf(atom[1]);
  const ThreadSet &all = everyone().sure;
  Reach reach;
  reach.basis = left.basis | right.basis;
  const bool hasData = (reach.basis & basis::data) != 0;
  if (!atom.hasDirectly(steering))
    reach.basis = (reach.basis & (basis::opaque | basis::assumed)) |
                  (reach.basis != 0 && !hasData ? basis::defaulted : 0);
  if (hasData || left.high == unknownValue || right.high == unknownValue) {
    reach.possible = all;
    reach.likely = isUpToData(atom) ? all : ThreadSet();
    return reach;
  }
  const bool isLess = atom.is(Op::Less);
  const auto exact = [&](unsigned side, int64_t value) {
    return value < 0 && atom[side]->type.kind != ScalarType::Signed ? sizeType.wrap(value)
                                                                    : Wide{value};
  };
  const auto holdsAt = [&](size_t thread) {
    return isLess ? exact(0, left[thread]) < exact(1, right[thread])
                  : exact(0, left[thread]) == exact(1, right[thread]);
  };
  const bool areApart =
      std::min(left.low, right.low) >= 0 && (left.high < right.low || right.high < left.low);
  if (areApart ||
      (left.isUniform() && right.isUniform() && left.areAllKnown() && right.areAllKnown())) {
    reach.sure = reach.possible = holdsAt(0) ? all : ThreadSet();
  } else {
    for (size_t thread = 0; thread < calculator.threads; ++thread) {
      const bool isDecided = isKnown(left[thread]) && isKnown(right[thread]);
      reach.possible[thread] = !isDecided || holdsAt(thread);
      reach.sure[thread] = isDecided && reach.possible[thread];
    }
    calculator.work += calculator.threads;
  }
  reach.likely = reach.sure;
  return reach;
}

const Reach &Lanes::atomOf(Term atom) {
  auto &known = cacheOf(atom).atoms;
  if (const Reach *found = known.lookup(atom))
    return *found;
  Reach reach = compare(atom);
  if (const auto holds = presumed.find(atom);
      holds != presumed.end() && reach.sure != reach.possible) {
    const ThreadSet threads = holds->second ? reach.possible : reach.sure;
    reach = {threads, threads, threads, reach.basis | basis::data};
  }
  return *(known[atom] = &reaches.emplace_back(reach));
}

const Reach &Lanes::reachOf(Term condition) {
  if (condition.is(Op::Constant))
    return reaches[condition.isTrue() ? 1 : 0];
  if (!condition.is(Op::Select))
    return atomOf(condition);
  auto &known = cacheOf(condition).reaches;
  if (const Reach *found = known.lookup(condition))
    return *found;
  const Reach &atom = atomOf(condition[0]);
  const Reach &then = atom.possible.any() ? reachOf(condition[1]) : reaches[0];
  const Reach &otherwise = atom.sure != everyone().sure ? reachOf(condition[2]) : reaches[0];
  const ThreadSet fails = ~atom.possible;
  const ThreadSet free = atom.likely & ~atom.sure;
  const auto either = [&](const ThreadSet &high, const ThreadSet &low) {
    return (atom.sure & high) | (fails & low) | (high & low);
  };
  const Reach reach{either(then.sure, otherwise.sure),
                    either(then.likely, otherwise.likely) |
                        (free & (then.likely | otherwise.likely)),
                    (atom.possible & then.possible) | (~atom.sure & otherwise.possible),
                    atom.basis | then.basis | otherwise.basis};
  calculator.work += sizeof(Reach) / sizeof(int64_t);
  return *(known[condition] = &reaches.emplace_back(reach));
}

const Reach &Lanes::both(const Reach &left, const Reach &right) {
  if ((left.sure & ~right.sure).none() && (left.likely & ~right.likely).none() &&
      (left.possible & ~right.possible).none())
    return left;
  calculator.work += sizeof(Reach) / sizeof(int64_t);
  return reaches.emplace_back(Reach{left.sure & right.sure, left.likely & right.likely,
                                    left.possible & right.possible, left.basis | right.basis});
}

} // namespace warplint
