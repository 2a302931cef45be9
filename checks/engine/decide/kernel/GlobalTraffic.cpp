#include "engine/decide/kernel/GlobalTraffic.h"

#include "engine/decide/Exemptions.h"
#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"

#include <llvm/ADT/DenseSet.h>
#include <set>

namespace warplint {
namespace {

/// Below this, the cache does about as well as shared memory would.
constexpr int64_t fewestLoads = 8;
constexpr size_t fewestElements = 32;
constexpr int64_t sectorBytes = 32;
/// Fewer lanes than this make too small a request to matter.
constexpr size_t fewestLanes = 8;
/// Neighbouring accesses that use up a stride of this much share their sectors in the cache.
constexpr int64_t smallRecord = 16;
/// And so do the pieces of one copy of a struct up to this size.
constexpr int64_t smallStruct = 64;

/// The first warp's request that has enough lanes.
std::optional<Request> requestOf(const Execution &execution, const Step &step, int64_t width) {
  // Of a guessed block, only a row is sure to lie in one warp.
  const size_t lanes = execution.scenario.isBlockGuessed()
                           ? std::min(execution.scenario.block[0], warpSize)
                           : warpSize;
  for (size_t first = 0; first < execution.threads; first += warpSize) {
    Request request{{&execution.blocks.front(), &step}};
    std::set<int64_t> addresses;
    std::set<int64_t> sectors;
    for (size_t thread = first; thread < std::min(first + lanes, execution.threads); ++thread) {
      const int64_t offset = step.offset()[thread];
      if (!step.reach->likely[thread] || offset < 0)
        continue;
      request.addresses[thread - first] = offset;
      request.touch.thread = addresses.empty() ? thread : request.touch.thread;
      addresses.insert(offset);
      sectors.insert(offset / sectorBytes);
    }
    if (addresses.size() < fewestLanes)
      continue;
    request.sectors = std::ssize(sectors);
    request.ideal = ((std::ssize(addresses) * width) + sectorBytes - 1) / sectorBytes;
    request.stride = *std::next(addresses.begin()) - *addresses.begin();
    return request;
  }
  return std::nullopt;
}

/// As `p[i].x` and `p[i].y` do, or `a[2 * i]` and `a[2 * i + 1]`.
bool usesWholeRecord(const Execution &execution, const Step &step, const Request &request) {
  const Access &access = *step.as<Access>();
  std::set<int64_t> bytes;
  for (const Step &other : execution.blocks.front().steps) {
    const auto *sibling = other.as<Access>();
    if (sibling == nullptr || sibling->object != access.object ||
        sibling->writes() != access.writes() ||
        (request.stride > smallRecord && sibling->site != access.site) ||
        !isKnown(other.offset()[request.touch.thread]))
      continue;
    const int64_t distance =
        other.offset()[request.touch.thread] - step.offset()[request.touch.thread];
    for (int64_t byte = distance;
         byte < distance + sibling->width() && std::abs(distance) < request.stride; ++byte)
      bytes.insert(byte);
  }
  return std::ssize(bytes) * 2 > request.stride;
}

/// A stride that the caller chooses is often one, unless it is also the length of a loop.
bool hasChosenStride(const Execution &execution, const Step &step) {
  const Access *access = step.as<Access>();
  const Term perThread = Polynomial(access->offset)
                             .filter([](const auto &part) { return part.has(trait::anyThread); })
                             .toTerm();
  Basis stride = 0;
  for (const Term factor : variablesOf(perThread, trait::parameter))
    stride |= execution.scenario.parameters.lookup(factor).basis & basis::chosen &
              ~execution.scenario.blockBasis;
  const bool isDivided = !partsOf(perThread, trait::parameter, [](Term part) {
                            return part.is(Op::Div) || part.is(Op::Rem);
                          }).empty();
  return (stride & ~step.reach->basis) != 0 || (stride != 0 && isDivided);
}

bool isRequest(const Execution &execution, const Access &access) {
  return execution.isGlobal(access) && !access.isBulk && access.kind != Access::Atomic &&
         access.width() > 0;
}

std::optional<Verdict<Request>> judgeRequest(const Execution &execution, const Step &step) {
  const std::optional<Request> request = requestOf(execution, step, step.as<Access>()->width());
  // A base that is only shifted costs one sector more.
  if (!request || request->sectors < 2 * request->ideal || request->sectors <= request->ideal + 1)
    return std::nullopt;
  if (request->stride <= smallStruct && usesWholeRecord(execution, step, *request))
    return exempt(Exemption::WholeRecord);
  if (hasChosenStride(execution, step))
    return Reason{Reason::Opaque, "its stride is an input, which may be one"};
  return Violated<Request>{*request, {Harm::Cost}};
}

/// It is proved for lanes that all use one element, or all use neighbouring ones.
std::optional<Reason> doubtAboutRequest(const Walk &kernel, const Access &access) {
  if (access.offset.isWarpUniform())
    return std::nullopt;
  const Polynomial inWarp =
      Polynomial(access.offset).filter([](const auto &part) { return part.has(trait::lane); });
  if (access.condition.isWarpUniform() &&
      (inWarp - Polynomial(toOffset(kernel.threads.threadIdx[0]) * access.width())).isZero())
    return std::nullopt;
  if (inWarp.toTerm().has(trait::opaque))
    return Reason{Reason::Opaque,
                  "its lanes' addresses depend on data or on code that is not followed"};
  return Reason{Reason::Sample, "only the first request of 8 or more lanes is measured"};
}

struct Traffic {
  const Step *first = nullptr;
  /// A warp's lanes share one load of an address.
  int64_t loads = 0;
  llvm::DenseSet<int64_t> addresses;
  bool isExcluded = false;
};

std::map<ObjectId, Traffic> trafficOf(const Execution &execution, const Block &block) {
  std::map<ObjectId, Traffic> traffic;
  for (const Step &step : block.steps) {
    const auto *access = step.as<Access>();
    if (access == nullptr || !execution.isGlobal(*access))
      continue;
    Traffic &buffer = traffic[access->object];
    buffer.isExcluded = buffer.isExcluded || access->writes() || access->width() == 0 ||
                        (step.offset().basis & basis::data) != 0;
    buffer.first = buffer.first != nullptr ? buffer.first : &step;
    for (size_t first = 0; first < execution.threads && !buffer.isExcluded; first += warpSize) {
      llvm::SmallDenseSet<int64_t, 64> request;
      for (size_t thread = first; thread < std::min<size_t>(first + warpSize, execution.threads);
           ++thread)
        if (step.reach->sure[thread] && step.offset()[thread] >= 0)
          request.insert(step.offset()[thread]);
      buffer.loads += request.size();
      buffer.addresses.insert_range(request);
    }
  }
  return traffic;
}

} // namespace

Answers<Request> decideCoalescing(const Execution &execution) {
  Answers<Request> answers;
  llvm::DenseSet<SiteId> seen;
  for (const Step &step : execution.blocks.front().steps) {
    const auto *access = step.as<Access>();
    if (access == nullptr || !isRequest(execution, *access) ||
        (step.offset().basis & basis::data) != 0 || step.offset().isUniform() ||
        !seen.insert(access->site).second)
      continue;
    if (std::optional<Verdict<Request>> verdict = judgeRequest(execution, step))
      answers.push_back({access->site, std::move(*verdict)});
  }
  for (const Access &access : execution.toExplain<Access>())
    if (isRequest(execution, access))
      addQuiet(answers, access.site, doubtAboutRequest(execution.kernel, access));
  return answers;
}

Answers<Reuse> decideReuse(const Execution &execution) {
  Answers<Reuse> answers;
  const Block &block = execution.blocks.front();
  for (const auto &[object, buffer] : trafficOf(execution, block)) {
    const SiteId site = buffer.first->base().site;
    const int64_t times =
        buffer.addresses.size() < fewestElements ? 0 : buffer.loads / buffer.addresses.size();
    if (buffer.isExcluded)
      addQuiet(answers, site,
               Reason{Reason::Sample,
                      "a buffer that is written, or read at loaded indices, is not measured"});
    else if (times < fewestLoads)
      addQuiet(
          answers, site,
          Reason{Reason::Sample, "the first block does not load 32 of its elements 8 times each"});
    else
      addViolation(answers, site, {{&block, buffer.first, 0}, times}, {Harm::Cost});
  }
  return answers;
}

} // namespace warplint
