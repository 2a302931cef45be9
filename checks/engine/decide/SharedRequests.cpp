#include "engine/decide/SharedRequests.h"

#include "engine/decide/Certainty.h"
#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"

#include <set>

namespace warplint {
namespace {

constexpr int64_t widestAccess = 16;
constexpr int64_t addressSpan = int64_t{1} << 24;
constexpr int64_t assumedBlock = 256;
constexpr Wide iterationsTried = 6;
constexpr unsigned mostPatternsOfSite = 40;

using Monomial = Polynomial::Monomial;

/// An access, with its address split into the part that moves and a constant.
struct Split {
  const Access *access = nullptr;
  Polynomial moving;
  int64_t constant = 0;
  /// Accesses can merge only within a group.
  std::tuple<ObjectId, Access::Kind, uint32_t, uint32_t, unsigned> group;
};

/// The width of the instruction that ptxas makes of an access and its neighbours.
int64_t mergedWidth(const Split &split, const std::set<int64_t> &neighbours) {
  const Access &access = *split.access;
  const int64_t width = access.width();
  const auto sweeps = [&](const auto &entry) {
    return entry.second == width && entry.first.factors.size() == 1 &&
           entry.first.has(trait::iteration) && !entry.first.has(trait::rolled | trait::varying);
  };
  for (int64_t chunk = widestAccess; chunk > width && !access.isVolatile; chunk /= 2) {
    const auto &parts = split.moving.coefficients();
    if (!llvm::all_of(
            parts, [&](const auto &entry) { return entry.second % chunk == 0 || sweeps(entry); }))
      continue;
    const int64_t first = split.constant & ~(chunk - 1);
    const auto countIn = [&](int64_t begin, int64_t end) {
      return std::distance(neighbours.lower_bound(begin), neighbours.lower_bound(end));
    };
    const bool isWhole = countIn(first, first + chunk) * width == chunk;
    const bool spansHalves =
        countIn(first, first + (chunk / 2)) > 0 && countIn(first + (chunk / 2), first + chunk) > 0;
    if (isWhole || llvm::any_of(parts, sweeps) || (access.kind == Access::Read && spansHalves))
      return chunk;
  }
  return width;
}

/// An undecided test lets a lane through, except one that picks a single thread.
bool isActive(const Assignment &values, Term condition) {
  if (const std::optional<Wide> known = values.evaluate(condition))
    return *known != 0;
  const bool isLiteral = !condition.is(Op::Select);
  const Term atom = isLiteral ? condition : condition[0];
  const std::optional<Wide> decided = values.evaluate(atom);
  const bool mayHold =
      decided ? *decided != 0 : !(atom.is(Op::Equal) && atom.hasDirectly(trait::anyThread));
  if (isLiteral)
    return mayHold;
  return (mayHold && isActive(values, condition[1])) ||
         (decided != 1 && isActive(values, condition[2]));
}

class Lanes {
public:
  explicit Lanes(const Walk &kernel) : threads(kernel.threads) {
    bool isGuessed = false;
    Traits used = 0;
    for (const Access &access : kernel.all<Access>())
      used |= access.offset->traits | access.condition->traits;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const std::optional<Wide> extent = threads.blockDim[axis].constant();
      const int64_t guess = axis == 0 ? kernel.maxThreads.value_or(assumedBlock) : 1;
      block[axis] = static_cast<int64_t>(extent.value_or(guess));
      isGuessed = isGuessed || !extent;
    }
    const bool hasRows = (used & (trait::thread(1) | trait::thread(2))) != 0;
    const bool rowIsKnown = threads.blockDim[0].is(Op::Constant) && block[0] % warpSize == 0;
    isKnown = !isGuessed || rowIsKnown || (!hasRows && block[1] * block[2] == 1);
    if (block[0] * block[1] * block[2] > maxThreadsPerBlock)
      isKnown = false;
  }

  bool isKnown = false;

  std::vector<WarpPattern> patterns(Term address, Term condition, const Object &array) const {
    const std::vector<Term> iterations = variablesOf({address, condition}, trait::iteration);
    const bool iterationMatters =
        llvm::any_of(Polynomial(address).coefficients(), [](const auto &entry) {
          return entry.first.has(trait::iteration) && entry.first.has(trait::varying);
        });
    std::vector<WarpPattern> found;
    for (Wide iteration = 0; iteration < (iterations.empty() ? 1 : iterationsTried); ++iteration) {
      if (!iterationMatters && !found.empty())
        break;
      Assignment values;
      for (const Term variable : iterations)
        values.set(variable, std::min(iteration, variable->range.high));
      for (unsigned axis = 0; axis < 3; ++axis) {
        values.set(threads.blockIdx[axis], 0);
        values.set(threads.blockDim[axis], block[axis]);
      }
      for (int64_t warp = 0; warp * warpSize < block[0] * block[1] * block[2]; ++warp) {
        std::optional<WarpPattern> pattern = patternOf(values, warp, address, condition);
        if (!pattern)
          return {};
        // A lane past the array must have been stopped by a test that could not be decided.
        for (int64_t &lane : pattern->lanes)
          if (array.size.exists() && lane >= array.size->range.high && lane < addressSpan / 2)
            lane = inactiveLane;
        if (std::ranges::max(pattern->lanes) != inactiveLane &&
            llvm::none_of(found, [&](const auto &known) { return known.lanes == pattern->lanes; }))
          found.push_back(*pattern);
      }
    }
    return found;
  }

private:
  std::optional<WarpPattern> patternOf(Assignment &values, int64_t warp, Term address,
                                       Term condition) const {
    WarpPattern pattern{warp, {}};
    pattern.lanes.fill(inactiveLane);
    for (int64_t lane = 0; lane < warpSize; ++lane) {
      int64_t rank = (warp * warpSize) + lane;
      for (unsigned axis = 0; axis < 3; ++axis) {
        values.set(threads.threadIdx[axis], rank % block[axis]);
        rank /= block[axis];
      }
      if (rank > 0 || !isActive(values, condition))
        continue;
      const std::optional<Wide> value = values.evaluate(address);
      if (!value)
        return std::nullopt;
      // Below the array only because an unknown base was left out; any base gives the same banks.

      pattern.lanes[lane] =
          static_cast<int64_t>(((*value % addressSpan) + addressSpan) % addressSpan);
    }
    return pattern;
  }

  const ThreadSpace &threads;
  std::array<int64_t, 3> block{};
};

bool hasKnownLanes(const Split &split) {
  const auto mayHideLanes = [](Term atom) {
    return atom.hasDirectly(trait::unknown) && atom.has(trait::lane);
  };
  const auto isUnknownStride = [](const auto &entry) {
    return entry.first.has(trait::lane) && entry.first.has(trait::opaque | trait::parameter);
  };
  return llvm::none_of(split.moving.coefficients(), isUnknownStride) &&
         !forAll(split.access->condition, mayHideLanes).isFalse();
}

std::vector<Split> splitAccesses(const Trace &trace, const Walk &kernel) {
  std::vector<Split> splits;
  unsigned barriers = 0;
  for (const AnyEvent &event : kernel.events) {
    barriers += std::holds_alternative<Barrier>(event) ? 1 : 0;
    const auto *access = std::get_if<Access>(&event);
    if (access == nullptr || trace.objects[access->object].space != Space::Shared ||
        access->isBulk || access->kind == Access::Atomic || access->offset.isWarpUniform() ||
        access->width() < 1 || access->width() > widestAccess)
      continue;
    const Polynomial address(access->offset);
    const Polynomial moving =
        address.filter([](const Monomial &one) { return !one.factors.empty(); });
    splits.push_back(
        {access,
         moving,
         static_cast<int64_t>(address.constantPart()),
         {access->object, access->kind, access->condition->id, moving.toTerm()->id, barriers}});
  }
  return splits;
}

} // namespace

std::vector<SharedRequest> sharedRequestsOf(const Trace &trace, const Walk &kernel) {
  const std::vector<Split> splits = splitAccesses(trace, kernel);
  if (splits.empty())
    return {};
  const Lanes lanes(kernel);
  if (!lanes.isKnown)
    return {};
  std::map<decltype(Split::group), std::set<int64_t>> groups;
  for (const Split &split : splits)
    groups[split.group].insert(split.constant);

  // Moving all lanes by whole 16-byte steps changes no cost, so such accesses share their patterns.
  using Shape = std::tuple<ObjectId, uint32_t, uint32_t, int64_t>;
  std::map<Shape, std::shared_ptr<const std::vector<WarpPattern>>> known;
  std::set<std::tuple<SiteId, Access::Kind, int64_t, Shape>> listed;
  llvm::DenseMap<SiteId, unsigned> patternsOfSite;
  std::vector<SharedRequest> requests;
  for (const Split &split : splits) {
    const Access &access = *split.access;
    if (!hasKnownLanes(split))
      continue;
    const int64_t width = mergedWidth(split, groups[split.group]);
    const int64_t constant = split.constant & ~(width - 1);
    const Term moving =
        split.moving
            .filter([](const Monomial &one) {
              return one.has(trait::varying) && !one.has(trait::opaque | trait::parameter);
            })
            .toTerm();
    const Shape shape{access.object, moving->id, access.condition->id, constant % widestAccess};
    if (!listed.emplace(access.site, access.kind, width, shape).second)
      continue;
    auto &patterns = known[shape];
    if (!patterns && ++patternsOfSite[access.site] <= mostPatternsOfSite)
      patterns = std::make_shared<const std::vector<WarpPattern>>(
          lanes.patterns(moving + constant, access.condition, trace.objects[access.object]));
    if (patterns)
      requests.push_back({&access, width, patterns});
  }
  return requests;
}

} // namespace warplint
