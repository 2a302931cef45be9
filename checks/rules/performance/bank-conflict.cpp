#include "engine/decide/Launches.h"
#include "engine/decide/SharedRequests.h"
#include "engine/decide/simulate/Replays.h"
#include "rules/Check.h"

namespace warplint {
namespace {

constexpr int64_t mostPadding = 32;

struct Conflict {
  const Walk *kernel = nullptr;
  SharedRequest request;
  WarpPattern pattern;
  BankCost cost;
  std::optional<int64_t> padding;
};

/// A flat array is padded by skipping elements after each row of banks.
struct Rows {
  int64_t bytes = bankRowBytes;
  int64_t elementSize = 0;
  bool areDeclared = false;
};

Rows rowsOf(const Object &array, const Access &access) {
  if (array.extents.size() > 1)
    return {array.extents.back() * array.elementSize, array.elementSize, true};
  return {bankRowBytes, std::max<int64_t>(access.width(), 4), false};
}

LaneAddresses padded(LaneAddresses lanes, int64_t rowBytes, int64_t padBytes) {
  for (int64_t &address : lanes)
    if (address != inactiveLane)
      address += address / rowBytes * padBytes;
  return lanes;
}

/// Rows that lose their alignment also lose their merged accesses.
int64_t paddedWidth(const SharedRequest &request, int64_t padBytes) {
  return padBytes % request.width == 0 ? request.width : request.access->width();
}

bool isCuredBy(const SharedRequest &request, int64_t rowBytes, int64_t padBytes) {
  if (padBytes % request.access->width() != 0)
    return false;
  return llvm::all_of(*request.patterns, [&](const WarpPattern &pattern) {
    return bankCost(padded(pattern.lanes, rowBytes, padBytes), paddedWidth(request, padBytes),
                    request.isLoad())
               .excess() == 0;
  });
}

/// The fewest elements a row that leave no access to the array with a conflict.
std::optional<int64_t> findPadding(llvm::ArrayRef<SharedRequest> requests, ObjectId array,
                                   Rows rows) {
  for (int64_t padding = 1; padding <= mostPadding && rows.bytes > 0; ++padding)
    if (llvm::all_of(requests, [&](const SharedRequest &request) {
          return request.access->object != array ||
                 isCuredBy(request, rows.bytes, padding * rows.elementSize);
        }))
      return padding;
  return std::nullopt;
}

void suggestFix(Diagnostic &finding, const Object &array, Rows rows,
                std::optional<int64_t> padding) {
  if (!padding)
    finding.note(array.site,
                 "no padding is known to cure every access to it; have neighbouring lanes use "
                 "neighbouring elements, or swizzle the index");
  else if (rows.areDeclared)
    finding.note(array.site, "with rows of {0} elements, not {1}, no access to it conflicts",
                 array.extents.back() + *padding, array.extents.back());
  else
    finding.note(array.site, "with {0} of padding after every {1}, no access to it conflicts",
                 counted(*padding * rows.elementSize, "byte"), rows.bytes);
  if (padding)
    finding.evidence("padding", *padding);
}

void addReplay(Diagnostic &finding, const Trace &trace, const Conflict &conflict) {
  const Access &access = *conflict.request.access;
  const std::vector<Scenario> scenarios =
      conflict.kernel->kind == Walk::Kernel
          ? scenariosOf(trace, *conflict.kernel, launchesByKernel(trace)[conflict.kernel])
          : std::vector<Scenario>();
  finding.evidence("access", access.writes() ? "write" : "read")
      .replay(scenarios.empty()
                  ? replayOf(*conflict.kernel, Symptom::BankConflict)
                  : replayOf(trace, scenarios.front(), Symptom::BankConflict, &access));
  if (!conflict.padding)
    return;
  const Rows rows = rowsOf(trace.objects[access.object], access);
  const LaneAddresses lanes =
      padded(conflict.pattern.lanes, rows.bytes, *conflict.padding * rows.elementSize);
  finding.evidence("padded_lane_addresses", std::vector(lanes.begin(), lanes.end()))
      .evidence("padded_width",
                paddedWidth(conflict.request, *conflict.padding * rows.elementSize));
  if (rows.areDeclared)
    finding.evidence("padded_row", (rows.bytes / rows.elementSize) + *conflict.padding);
}

/// Whether every kernel with that array stays within the limit when it grows, dynamic memory and
/// all.
bool hasRoomFor(const Trace &trace, SiteId array, int64_t bytes) {
  auto launches = launchesByKernel(trace);
  return llvm::all_of(trace.walks, [&](const Walk &kernel) {
    const auto isOfArray = [&](const Access &access) {
      return trace.objects[access.object].site == array;
    };
    if (!kernel.isDevice() || llvm::none_of(kernel.all<Access>(), isOfArray))
      return true;
    const int64_t room = defaultSharedLimit - staticSharedBytes(trace, kernel) - bytes;
    return room >= 0 && llvm::all_of(launches[&kernel], [&](const Launch *launch) {
             return launch->sharedBytes->range.high <= room;
           });
  });
}

/// The conflicts are of one degree, on one array, and so have one cure.
void report(const Trace &trace, Reporter &reporter, llvm::ArrayRef<const Conflict *> conflicts) {
  const Conflict &conflict = *conflicts.front();
  const Access &access = *conflict.request.access;
  const Object &array = trace.objects[access.object];
  const LaneAddresses &lanes = conflict.pattern.lanes;
  Diagnostic finding = reporter.report(Severity::Advice, access.site,
                                       "{0} {1} takes {2} wavefronts a warp where {3} would do",
                                       access.writes() ? "writing" : "reading",
                                       reporter.quote(access.site, reporter.nameOf(access.object)),
                                       conflict.cost.wavefronts, conflict.cost.ideal);
  finding.callChain(access)
      .evidence("wavefronts", conflict.cost.wavefronts)
      .evidence("ideal", conflict.cost.ideal)
      .evidence("width", conflict.request.width)
      .evidence("lane_addresses", std::vector(lanes.begin(), lanes.end()));
  const auto [first, second] =
      collidingLanes(lanes, conflict.request.width, conflict.request.isLoad());
  finding.note(
      access.site, "in warp {0}, lanes {1} and {2} use bytes {3} and {4}, both in bank {5}",
      conflict.pattern.warp, first, second, lanes[first], lanes[second], bankOf(lanes[first]));
  for (const Conflict *other : conflicts.drop_front())
    finding.note(other->request.access->site, "{0} costs the same",
                 reporter.quote(other->request.access->site, "this access"));
  for (const Launch &launch : allLaunches(trace)) {
    if (trace.kernelOf(launch) == conflict.kernel && volumeOf(launch.block).is(Op::Constant)) {
      finding.note(launch.site, "launched here with blocks of {0}",
                   describeExtent({}, launch.block));
      break;
    }
  }
  addReplay(finding, trace, conflict);
  const Rows rows = rowsOf(array, access);
  suggestFix(finding, array, rows, conflict.padding);
  if (conflict.padding && rows.areDeclared &&
      hasRoomFor(trace, array.site,
                 static_cast<int64_t>(array.size->range.high) / array.extents.back() *
                     *conflict.padding))
    finding.remedy(Remedy::Pad, array.site, {.number = *conflict.padding});
}

/// Lanes that leave the array come from values that the kernel is never given.
bool staysInside(const Object &array, const LaneAddresses &lanes) {
  return !array.size.exists() || std::ranges::max(lanes) < array.size->range.high;
}

/// Inline PTX, such as `ldmatrix`, reads it in patterns that a padding may spoil.
bool isUsedOutOfSight(const Walk &kernel, ObjectId array) {
  return llvm::any_of(kernel.all<Escape>(),
                      [&](const Escape &escape) { return escape.object == array; });
}

void checkBankConflict(const Trace &trace, Reporter &reporter) {
  std::map<SiteId, Conflict> worst;
  for (const Walk &kernel : trace.walks) {
    if (!kernel.isDevice() || kernel.isRepeat)
      continue;
    const std::vector<SharedRequest> requests = sharedRequestsOf(trace, kernel);
    for (const SharedRequest &request : requests) {
      for (const WarpPattern &pattern : *request.patterns) {
        const BankCost cost = bankCost(pattern.lanes, request.width, request.isLoad());
        if (cost.excess() > 0 &&
            staysInside(trace.objects[request.access->object], pattern.lanes) &&
            cost.wavefronts > worst[request.access->site].cost.wavefronts)
          worst[request.access->site] = {&kernel, request, pattern, cost, std::nullopt};
      }
    }
    for (auto &[site, conflict] : worst) {
      if (conflict.kernel != &kernel)
        continue;
      const Access &access = *conflict.request.access;
      if (!isUsedOutOfSight(kernel, access.object))
        conflict.padding =
            findPadding(requests, access.object, rowsOf(trace.objects[access.object], access));
    }
  }
  std::map<std::tuple<SiteId, SiteId, int, int>, std::vector<const Conflict *>> groups;
  for (const auto &[site, conflict] : worst)
    groups[{conflict.kernel->site, trace.objects[conflict.request.access->object].site,
            conflict.cost.wavefronts, conflict.cost.ideal}]
        .push_back(&conflict);
  for (const auto &[key, conflicts] : groups)
    report(trace, reporter, conflicts);
}

const RegisterCheck registration({"cuda-bank-conflict", "performance",
                                  "Lanes of a warp that collide in a shared-memory bank",
                                  checkBankConflict});

} // namespace
} // namespace warplint
