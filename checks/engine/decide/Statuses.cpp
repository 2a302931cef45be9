#include "engine/decide/Statuses.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Doubts.h"
#include "engine/decide/Exemptions.h"

#include <llvm/ADT/DenseSet.h>

namespace warplint {
namespace {

/// A call in its context, the same in every iteration of the loops around it.
std::vector<SiteId> contextOf(const Trace &trace, const Event &event) {
  std::vector<SiteId> sites{event.site};
  for (FrameId frame = event.frame; frame != 0; frame = trace.frames[frame].caller)
    sites.push_back(trace.frames[frame].callSite);
  return sites;
}

template <typename Kind>
llvm::ArrayRef<const Kind *> after(const Event &event, const std::vector<const Kind *> &events) {
  const auto first = std::ranges::upper_bound(events, event.order, {}, &Event::order);
  return llvm::ArrayRef(events).drop_front(first - events.begin());
}

bool givesBack(const Status &status) {
  const ApiCall *api = findApiCall(status.function);
  return hasHint(status.function, NameHint::Releases) ||
         (api != nullptr && (api->effect == Effect::Release || api->effect == Effect::Reset));
}

bool isNextCall(const Walk &walk, const Status &call, const Status &look) {
  return implies(call.condition, look.condition) &&
         llvm::none_of(
             llvm::ArrayRef(walk.events).slice(call.order + 1, look.order - call.order - 1),
             [](const AnyEvent &event) {
               return std::holds_alternative<Status>(event) ||
                      std::holds_alternative<Launch>(event) ||
                      std::holds_alternative<Unseen>(event);
             });
}

} // namespace

Statuses::Statuses(const Trace &trace, const Walk &walk, Solver &solver)
    : trace(trace), walk(walk), solver(solver) {
  for (const AnyEvent &event : walk.events) {
    const auto *status = std::get_if<Status>(&event);
    const auto *unseen = std::get_if<Unseen>(&event);
    if (status != nullptr && status->lastError != Status::Ignores)
      looks.push_back(status);
    else if (unseen != nullptr && unseen->isUserCode)
      unseenCode.push_back(unseen);
  }
}

bool Statuses::isUsedInSomeIteration(const Status &status) {
  if (!usedContexts) {
    usedContexts.emplace();
    for (const Status &other : walk.all<Status>())
      if (other.isUsed)
        usedContexts->insert(contextOf(trace, other));
  }
  return usedContexts->contains(contextOf(trace, status));
}

/// No run in which every call succeeds gets there. A query that says "not ready" has not failed.
bool Statuses::isOnFailingPath(const Status &status) {
  if (!allSucceed) {
    llvm::DenseSet<Term> queries;
    for (const StreamOp &operation : walk.all<StreamOp>())
      if (operation.query.exists())
        queries.insert(operation.query);
    allSucceed.emplace();
    for (const Status &other : walk.all<Status>())
      if (!queries.contains(other.value))
        allSucceed->replace(other.value, other.value.like(0));
  }
  return (*allSucceed)(status.condition).isFalse();
}

/// The runtime remembers its last error, so a later look at that still finds the failure.
const Status *Statuses::laterCatch(const Status &status) const {
  if (status.kind != StatusKind::Runtime)
    return nullptr;
  for (const Status *look : after(status, looks)) {
    if (excludes(status.condition, look->condition))
      continue;
    if (look->isUsed)
      return look;
    if (look->lastError == Status::Clears)
      break;
  }
  return nullptr;
}

Verdict<UncheckedCall> Statuses::decide(const Status &status) {
  Doubts doubts(walk);
  const bool mayBeReadLater = status.droppedAt == 0 && !walk.isComplete;
  if (status.isUsed || mayBeReadLater)
    return doubts;
  if (isUsedInSomeIteration(status))
    return doubts.add(Reason::Sample, "the same call's status is read in another iteration");
  if (status.isInDestructor)
    return exempt(Exemption::Teardown);
  if (status.lastError == Status::Clears)
    return exempt(Exemption::ClearedError);
  if (givesBack(status) && (status.leadsToFailure || isOnFailingPath(status)))
    return exempt(Exemption::FailingPath);
  // A failure that is caught later is not hidden, and only takes longer to trace.
  const Status *caught = laterCatch(status);
  if (caught != nullptr && isNextCall(walk, status, *caught))
    return exempt(Exemption::CheckedNext, caught->site);
  return Violated<UncheckedCall>{{caught}, {caught != nullptr ? Harm::Cost : Harm::Risk}};
}

Verdict<UncheckedLaunch> Statuses::decide(const Launch &launch) {
  Doubts doubts(walk);
  if (!walk.isComplete)
    return doubts;
  UncheckedLaunch unchecked;
  for (const Status *look : after(launch, looks)) {
    if (excludes(launch.condition, look->condition))
      continue;
    if (look->isUsed) {
      // A path on which another call fails first has a failure to report already.
      if (!implies(launch.condition, look->condition) &&
          !implies(launch.condition, withoutStatuses(look->condition)))
        doubts.add(exempt(Exemption::ConditionalCheck, look->site));
      return doubts;
    }
    if (look->lastError != Status::Clears)
      continue;
    if (implies(launch.condition, look->condition)) {
      unchecked.clearedBy = look;
      break;
    }
    doubts.add(Reason::Sample, "the error is cleared unread on some paths", look->site);
  }
  unchecked.reachesCallers = walk.kind != Walk::Main && unchecked.clearedBy == nullptr;
  if (unchecked.reachesCallers && trace.areCallsChecked)
    return doubts.add(Reason::Opaque, "a caller in another file looks at the last error");
  for (const Unseen *unseen : after(launch, unseenCode)) {
    if (unchecked.clearedBy != nullptr && unseen->order > unchecked.clearedBy->order)
      break;
    if (!excludes(launch.condition, unseen->condition)) {
      unchecked.unseenCode = unseen;
      break;
    }
  }
  const bool mayBeChecked = unchecked.unseenCode != nullptr || unchecked.reachesCallers;
  // One way to a launch is enough for advice, and a dispatch has hundreds.
  if (!(mayBeChecked && reached.contains(launch.site)) &&
      !solver.findAmongMany(launch.condition, launch.site))
    return doubts.addUnlessFalse(launch.condition);
  reached.insert(launch.site);
  return Violated<UncheckedLaunch>{unchecked,
                                   {Harm::Risk, mayBeChecked ? Ground::OutOfSight : Ground::Fixed}};
}

bool checksUnfollowedCalls(const Trace &trace) {
  for (const Walk &walk : trace.walks) {
    bool hasCalled = false;
    for (const AnyEvent &event : walk.events) {
      const auto *unseen = std::get_if<Unseen>(&event);
      const auto *status = std::get_if<Status>(&event);
      hasCalled = hasCalled || (unseen != nullptr && unseen->isUserCode);
      if (hasCalled && status != nullptr && status->isUsed && status->lastError != Status::Ignores)
        return true;
    }
  }
  return false;
}

} // namespace warplint
