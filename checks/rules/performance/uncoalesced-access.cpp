#include "engine/decide/simulate/Witness.h"
#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"

#include <set>

namespace warplint {
namespace {

constexpr int64_t sectorBytes = 32;
/// Fewer lanes than this make too small a request to matter.
constexpr size_t fewestLanes = 8;
/// Neighbouring accesses that use up a stride of this much share their sectors in the cache.
constexpr int64_t smallRecord = 16;
/// And so do the pieces of one copy of a struct up to this size.
constexpr int64_t smallStruct = 64;

struct Request {
  size_t firstThread = 0;
  std::vector<int64_t> addresses = std::vector<int64_t>(warpSize, -1);
  int64_t sectors = 0;
  int64_t ideal = 0;
  int64_t stride = 0;
};

/// The first warp's request that has enough lanes.
std::optional<Request> requestOf(const Execution &execution, const Step &step, int64_t width) {
  // Of a guessed block, only a row is sure to lie in one warp.
  const size_t lanes = execution.scenario.isBlockGuessed()
                           ? std::min(execution.scenario.block[0], warpSize)
                           : warpSize;
  for (size_t first = 0; first < execution.threads; first += warpSize) {
    Request request;
    std::set<int64_t> addresses;
    std::set<int64_t> sectors;
    for (size_t thread = first; thread < std::min(first + lanes, execution.threads); ++thread) {
      const int64_t offset = step.offset()[thread];
      if (!step.reach->likely[thread] || offset < 0)
        continue;
      request.addresses[thread - first] = offset;
      request.firstThread = addresses.empty() ? thread : request.firstThread;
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
        !isKnown(other.offset()[request.firstThread]))
      continue;
    const int64_t distance =
        other.offset()[request.firstThread] - step.offset()[request.firstThread];
    for (int64_t byte = distance;
         byte < distance + sibling->width() && std::abs(distance) < request.stride; ++byte)
      bytes.insert(byte);
  }
  return std::ssize(bytes) * 2 > request.stride;
}

void inspectRequests(const Execution &execution, Reporter &reporter) {
  const Block &block = execution.blocks.front();
  std::set<SiteId> seen;
  std::map<std::pair<ObjectId, int64_t>, Diagnostic> findings;
  for (const Step &step : block.steps) {
    const auto *access = step.as<Access>();
    if (access == nullptr || !execution.isGlobal(*access) || access->isBulk ||
        access->kind == Access::Atomic || access->width() == 0 ||
        (step.offset().basis & basis::data) != 0 || step.offset().isUniform() ||
        !seen.insert(access->site).second || reporter.hasReportedLine(access->site))
      continue;
    const std::optional<Request> request = requestOf(execution, step, access->width());
    // A base that is only shifted costs one sector more.
    if (!request || request->sectors < 2 * request->ideal ||
        request->sectors <= request->ideal + 1 ||
        (request->stride <= smallStruct && usesWholeRecord(execution, step, *request)))
      continue;
    // A stride that the caller chooses is often one, unless it is also the length of a loop.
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
    if ((stride & ~step.reach->basis) != 0 || (stride != 0 && isDivided))
      continue;
    // One change of layout cures all accesses to a buffer.
    const std::pair key(access->object, request->stride);
    if (const auto earlier = findings.find(key); earlier != findings.end()) {
      earlier->second.note(access->site, "{0} has the same stride",
                           reporter.quote(access->site, "this access"));
      reporter.cover(access->site, Severity::Advice);
      continue;
    }
    const Touch touch{&block, &step, request->firstThread};
    Diagnostic finding = reporter.report(Severity::Advice, access->site,
                                         "{0} {1} takes {2} sectors a warp where {3} would do",
                                         access->writes() ? "writing" : "reading",
                                         reporter.quote(*access), request->sectors, request->ideal);
    finding.callChain(*access)
        .note(access->site, "lanes use {0} at a time, {1} bytes apart",
              counted(access->width(), "byte"), request->stride)
        .evidence("sectors", request->sectors)
        .evidence("ideal", request->ideal)
        .evidence("width", access->width())
        .evidence("lane_addresses", request->addresses);
    noteLaunch(finding, execution, touch, Symptom::Uncoalesced);
    finding.note(
        access->site,
        "let 'threadIdx.x' run along the innermost dimension, or stage the data in shared memory");
    findings.emplace(key, finding);
  }
}

const RegisterCheck
    registration({"cuda-uncoalesced-access", "performance",
                  "A warp that spreads one access over many sectors of global memory", nullptr,
                  inspectRequests});

} // namespace
} // namespace warplint
