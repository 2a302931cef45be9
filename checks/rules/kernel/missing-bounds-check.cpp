#include "engine/decide/Certainty.h"
#include "engine/decide/Surplus.h"
#include "engine/decide/simulate/Replays.h"
#include "engine/symbolic/Polynomial.h"
#include "rules/Check.h"

#include <set>

namespace warplint {
namespace {

/// Of an access in an unrolled loop, the first and the last instances decide; so do a few launches.
constexpr unsigned mostLaunchesOfKernel = 12;

/// The kernel's accesses to global memory that lack a guard, writes first.
std::vector<const Access *> suspectsOf(const Trace &trace, const Walk &kernel) {
  std::map<std::tuple<bool, SiteId, ObjectId>, std::pair<const Access *, const Access *>> ends;
  for (const Access &access : kernel.all<Access>()) {
    const Space space = trace.objects[access.object].space;
    if (space == Space::Device || space == Space::Managed)
      ends.try_emplace({!access.writes(), access.site, access.object}, &access, &access)
          .first->second.second = &access;
  }
  std::vector<const Access *> suspects;
  for (const auto &[key, pair] : ends)
    for (const Access *access : {pair.first, pair.second})
      if (!unguardedAxes(*access).empty() && (suspects.empty() || suspects.back() != access))
        suspects.push_back(access);
  return suspects;
}

/// The argument that the index has just passed; best the one that the grid was made from.
const Binding *boundOf(BoundLaunch &bound, Term index, const Surplus &surplus) {
  const Assignment &witness = surplus.witness;
  const int64_t reach = witness[bound(index)];
  const auto rank = [&](const Binding &binding) {
    return std::pair(surplus.rounding &&
                         toOffset(binding.argument) == toOffset(surplus.rounding->items),
                     witness[binding.argument]);
  };
  const Binding *closest = nullptr;
  for (const Binding &binding : bound.launch.bindings) {
    const std::optional<Wide> value = witness.evaluate(binding.argument);
    if (value && !binding.argument.isAddress() && *value <= reach &&
        *value + maxThreadsPerBlock > reach && *value > 0 &&
        (closest == nullptr || rank(binding) > rank(*closest)))
      closest = &binding;
  }
  return closest;
}

/// Names the guard in the kernel's own words: "i >= count".
void suggestGuard(Diagnostic &finding, BoundLaunch &bound, const Access &access,
                  const Surplus &surplus) {
  const Traits axis =
      access.offset.has(trait::anyBlock) ? trait::block(surplus.axis) : trait::thread(surplus.axis);
  for (const auto &[name, index] : bound.kernel.variables) {
    if (!index.has(axis) || !index.has(trait::anyThread) || index.has(trait::opaque) ||
        partsOf(access.offset, axis, [&, index = index](Term part) {
          return part == index;
        }).empty())
      continue;
    const bool mayLeave = bound.kernel.all<Barrier>().empty() && bound.kernel.all<WarpOp>().empty();
    if (const Binding *limit = boundOf(bound, index, surplus))
      finding.note(access.site, "skip the access when '{0} >= {1}'", name, limit->name)
          .remedy(Remedy::Guard, access.site,
                  {.subject = name, .operand = limit->name, .number = mayLeave ? 1 : 0});
    else
      finding.note(access.site,
                   "skip the access when '{0}' is past the end, which the kernel must be told",
                   name);
    return;
  }
  finding.note(access.site, "skip the access for threads whose index is past the end");
}

/// A kernel that guards its other accesses may mean this one to cover a padded or per-thread
/// buffer.
bool mayBeDeliberate(const Walk &kernel, const Access &access, unsigned axis) {
  return llvm::any_of(kernel.all<Access>(), [&](const Access &other) {
    const std::vector<Term> guards = guardsOn(other.condition, trait::block(axis));
    return other.object != access.object && !guards.empty() &&
           ((access.writes() && !other.writes()) || guards.front().has(trait::iteration));
  });
}

/// A kernel that steps through a size tile by tile and guards nothing is written for whole tiles.
/// It does not contradict itself; whether it goes wrong is up to its callers.
bool takesWholeTiles(const Walk &kernel) {
  const auto stepsByTiles = [&](const Repeat &loop) {
    const auto body = llvm::ArrayRef(kernel.events).slice(loop.order, loop.end - loop.order);
    return loop.enters.has(trait::parameter) && !loop.enters.has(trait::anyThread) &&
           llvm::any_of(
               body, [](const AnyEvent &event) { return std::holds_alternative<Barrier>(event); });
  };
  return llvm::any_of(kernel.all<Repeat>(), stepsByTiles) &&
         llvm::none_of(kernel.all<Access>(), [](const Access &access) {
           return access.condition.hasDirectly(trait::anyBlock);
         });
}

void report(const Trace &trace, Reporter &reporter, BoundLaunch &bound, const Access &access,
            const Surplus &surplus) {
  const Launch &launch = bound.launch;
  const Assignment &witness = surplus.witness;
  const Object &buffer = trace.objects[surplus.target.object];
  std::vector<Term> sizes(launch.grid.begin(), launch.grid.end());
  sizes.insert(sizes.end(),
               {surplus.target.offset, buffer.size.exists() ? buffer.size : launch.grid[0]});
  const auto anySizeHas = [&](Traits traits) {
    return llvm::any_of(sizes, [&](Term size) { return size.has(traits); });
  };
  Severity severity = anySizeHas(trait::input) ? Severity::Warning : Severity::Error;
  if (surplus.rounding &&
      (anySizeHas(trait::opaque) ||
       (!buffer.size.exists() &&
        (mayBeDeliberate(bound.kernel, access, surplus.axis) || takesWholeTiles(bound.kernel)))))
    severity = Severity::Advice;
  else if (!buffer.size.exists())
    severity = Severity::Warning;

  const char *verb = access.writes() ? "writes" : "reads";
  const int64_t element = witness[surplus.target.offset] / access.width();
  Diagnostic finding = reporter.report(severity, access.site, "{0} is {1} past the end of its {2}",
                                       reporter.quote(access.site, reporter.nameOf(access.object)),
                                       access.writes() ? "written" : "read",
                                       buffer.size.exists() ? "buffer" : "data");
  const std::string blocks = describeExtent(witness, launch.grid);
  finding.callChain(access)
      .note(launch.site,
            "{0}this launch has {1} block{2} of {3}, so thread {4} of block {5} {6} element {7}",
            describeInputs(witness, sizes), blocks, blocks == "1" ? "" : "s",
            describeExtent(witness, launch.block),
            describeIndex(witness, bound.threadIdx, launch.block),
            describeIndex(witness, bound.blockIdx, launch.grid), verb, element)
      .callChain(launch)
      .evidence("element", element);
  if (buffer.size.exists())
    finding
        .note(buffer.site, "the buffer holds {0}",
              counted(witness[buffer.size] / access.width(), "element"))
        .evidence("elements", witness[buffer.size] / access.width());
  else if (surplus.rounding)
    finding.note(launch.gridSite, "the grid's {0} extent is rounded up from {1}",
                 axisNames[surplus.axis], counted(witness[surplus.rounding->items], "item"));
  if (const std::optional<Scenario> scenario = scenarioOf(trace, launch, witness))
    finding.replay(replayOf(trace, *scenario, Symptom::Bounds, &access));
  suggestGuard(finding, bound, access, surplus);
}

/// `blockIdx * blockDim + threadIdx`, as it stands in an address.
bool usesGlobalIndex(const Walk &kernel, const Access &access, unsigned axis) {
  const ThreadSpace &threads = kernel.threads;
  const Polynomial address(access.offset);
  const std::optional<Polynomial> perBlock = address.slope(threads.blockIdx[axis]);
  const std::optional<Polynomial> perThread = address.slope(threads.threadIdx[axis]);
  return perBlock && perThread && !perThread->isZero() &&
         (*perBlock - Polynomial(perThread->toTerm() * toOffset(threads.blockDim[axis]))).isZero();
}

void adviseUnlaunched(const Trace &trace, Reporter &reporter, const Walk &kernel) {
  std::optional<Diagnostic> finding;
  std::set<unsigned> lines;
  for (const Access *access : suspectsOf(trace, kernel)) {
    const bool isGlobal = llvm::any_of(unguardedAxes(*access), [&](unsigned axis) {
      return usesGlobalIndex(kernel, *access, axis);
    });
    if (!isGlobal || surelyReachable(access->condition).isFalse() ||
        !lines.insert(trace.sites[access->site].location.line).second)
      continue;
    const std::string element = reporter.quote(access->site, reporter.nameOf(access->object));
    if (finding)
      finding->note(access->site, "{0} has no guard either", element);
    else
      finding
          .emplace(reporter.report(
              Severity::Advice, access->site,
              "{0} is indexed by the thread's place in the grid, with no bounds check", element))
          .callChain(*access)
          .note(kernel.site, "no launch of this kernel is in sight; unless every grid fits the "
                             "data exactly, compare the index with the data's size");
  }
}

bool isBufferInSight(const Trace &trace, BoundLaunch &bound, const Access &access) {
  return llvm::any_of(bound.targetsOf(access), [&](const Target &target) {
    return trace.objects[target.object].size.exists();
  });
}

/// The grid comes from out of sight, but a guard along another axis says that it may not fit.
void adviseOnSiblingAxis(Reporter &reporter, const Walk &kernel, const Launch &launch,
                         const Access &access) {
  const auto isGuarded = [&](unsigned axis) {
    return usesGlobalIndex(kernel, access, axis) &&
           !guardsOn(access.condition, trait::block(axis)).empty();
  };
  const std::array axes{0U, 1U, 2U};
  const auto *sibling = llvm::find_if(axes, isGuarded);
  for (const unsigned axis : unguardedAxes(access)) {
    const Term extent = launch.grid[axis];
    const bool isExact = isFixed(extent).isTrue() || (quotientOf(extent) && !roundingOf(extent));
    if (sibling == axes.end() || isExact || !usesGlobalIndex(kernel, access, axis) ||
        reporter.hasReportedLine(access.site))
      continue;
    reporter
        .report(Severity::Advice, access.site,
                "{0} has a bounds check along {1}, but none along {2}", reporter.quote(access),
                axisNames[*sibling], axisNames[axis])
        .callChain(access)
        .note(launch.gridSite,
              "unless this grid always fits the data exactly along {0}, compare that index with "
              "the data's size too",
              axisNames[axis]);
  }
}

void checkMissingBoundsCheck(const Trace &trace, Reporter &reporter) {
  auto launches = launchesByKernel(trace);
  for (const Walk &kernel : trace.walks) {
    if (kernel.kind != Walk::Kernel || kernel.isRepeat)
      continue;
    if (!kernel.isLaunched && !trace.assumed.grid)
      adviseUnlaunched(trace, reporter, kernel);
    const std::vector<const Access *> suspects = suspectsOf(trace, kernel);
    // One test of the sizes on the host cures all accesses of such a kernel.
    bool isTilingReported = false;
    for (const Launch *launch : llvm::ArrayRef(launches[&kernel])
                                    .take_front(suspects.empty() ? 0 : mostLaunchesOfKernel)) {
      BoundLaunch bound(trace, *launch, kernel);
      for (const Access *access : suspects) {
        const bool isLineTaken = reporter.hasReportedLine(access->site, Severity::Warning);
        // After advice, only a buffer in sight can make a stronger case.
        const bool mayBeStronger = isBufferInSight(trace, bound, *access);
        if (isLineTaken || reporter.hasReported(access->site, mayBeStronger ? Severity::Warning
                                                                            : Severity::Advice))
          continue;
        if (isTilingReported && !mayBeStronger)
          continue;
        if (const std::optional<Surplus> surplus =
                findSurplus(trace, reporter.solver, bound, *access)) {
          report(trace, reporter, bound, *access, *surplus);
          isTilingReported = takesWholeTiles(kernel);
        }
      }
    }
    if (suspects.empty() || launches[&kernel].empty())
      continue;
    BoundLaunch first(trace, *launches[&kernel].front(), kernel);
    for (const Access *access : suspects)
      if (!isBufferInSight(trace, first, *access))
        adviseOnSiblingAxis(reporter, kernel, first.launch, *access);
  }
}

const RegisterCheck registration({"cuda-missing-bounds-check", "kernel",
                                  "Surplus threads that reach an access with no guard",
                                  checkMissingBoundsCheck});

} // namespace
} // namespace warplint
