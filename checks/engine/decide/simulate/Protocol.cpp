#include "engine/decide/simulate/Protocol.h"

#include "engine/decide/simulate/Conflict.h"
#include "engine/symbolic/Rewrite.h"

namespace warplint {
namespace {

bool isPolling(const Execution &execution, const Repeat &loop) {
  if (llvm::any_of(std::array{loop.enters, loop.continues}, [&](Term test) {
        return test.has(trait::ticket) && within(test, loop.condition).has(trait::ticket);
      }))
    return true;
  return !loop.trips.exists() && llvm::any_of(execution.bodyOf(loop), [&](const AnyEvent &event) {
    const auto *read = std::get_if<Access>(&event);
    return read != nullptr && read->isVolatile && read->kind == Access::Read &&
           loop.continues.has(trait::opaque) && !read->offset.has(trait::iteration);
  });
}

bool maySignal(const Access &access) { return access.kind == Access::Atomic || access.isVolatile; }

} // namespace

Protocol::Protocol(const Execution &execution) {
  const Repeat *outermost = nullptr;
  bool hasFence = false;
  for (const AnyEvent &event : execution.kernel.events) {
    const uint32_t order = baseOf(event).order;
    const auto *fence = std::get_if<Fence>(&event);
    const auto *loop = std::get_if<Repeat>(&event);
    const auto *access = std::get_if<Access>(&event);
    if (outermost == nullptr || order >= outermost->end)
      outermost = loop;
    hasFence = hasFence || (fence != nullptr && fence->kind == Fence::Memory);
    if (loop != nullptr && isPolling(execution, *loop))
      pollingLoops.insert(loop);
    noteLocking(event);
    if (!polls(loop) && (access == nullptr || !maySignal(*access)))
      continue;
    first = std::min(first, outermost != nullptr ? outermost->order : order);
    last = std::max(last, outermost != nullptr ? outermost->end - 1 : order);
  }
  if (first != UINT32_MAX)
    findObservers(execution.kernel);
  exists = !pollingLoops.empty() || (hasFence && !observers.empty());
}

void Protocol::noteLocking(const AnyEvent &event) {
  const auto *barrier = std::get_if<Barrier>(&event);
  const auto *access = std::get_if<Access>(&event);
  const bool isSemaphore = barrier != nullptr && barrier->scope == Barrier::Unknown &&
                           barrier->strength == Barrier::Partial;
  // An addition that polls only looks.
  if (isSemaphore || (access != nullptr && access->kind == Access::Atomic &&
                      !access->old.exists() && isPolled(*access)))
    lockings.push_back(&baseOf(event));
  if (isSemaphore || (access != nullptr && access->writes() && maySignal(*access)))
    lastUnlocking = baseOf(event).order;
}

bool Protocol::mayHoldLock(const Access &access) const {
  const auto isOfAllThreads = [](Term atom) {
    return !atom.has(trait::anyThread) || atom.has(trait::opaque);
  };
  return access.order < lastUnlocking &&
         llvm::any_of(
             lockings,
             [&](const Event *taken) {
               return taken->order < access.order &&
                      implies(access.condition, forSome(taken->condition, isOfAllThreads));
             });
}

void Protocol::findObservers(const Walk &kernel) {
  // A ticket comes from the last atomic before the first event that it steers.
  const Access *lastAtomic = nullptr;
  llvm::DenseSet<Term> tickets;
  for (const AnyEvent &event : kernel.events) {
    const auto *access = std::get_if<Access>(&event);
    for (const Term steering :
         {baseOf(event).condition, access != nullptr ? access->offset : Term()})
      if (lastAtomic != nullptr && steering.exists() && steering.has(trait::ticket))
        for (const Term ticket : variablesOf(steering, trait::ticket))
          if (tickets.insert(ticket).second)
            observers.insert(lastAtomic);
    if (access == nullptr)
      continue;
    lastAtomic = access->kind == Access::Atomic ? access : lastAtomic;
    if (access->kind == Access::Atomic ? isPolled(*access)
                                       : access->isVolatile && access->kind == Access::Read)
      observers.insert(access);
  }
}

bool Protocol::isPolled(const Access &access) const {
  return llvm::any_of(pollingLoops, [&](const Repeat *loop) {
    return loop->order < access.order && access.order < loop->end;
  });
}

bool Protocol::awaits(const Event &event, const Access &observer) const {
  if (event.order <= observer.order)
    return false;
  if (isPolled(observer))
    return true;
  if (observer.value.exists() && observer.kind == Access::Read)
    return dependsOn(event, observer);
  // The last block knows itself by its ticket's value; a mere bound on one shares out work.
  return llvm::any_of(
      impliedLiterals(event.condition, [](Term atom) { return atom.has(trait::ticket); }),
      [&](const Literal &test) {
        return !test.atom.is(Op::Less) && !implies(observer.condition, test.term());
      });
}

bool Protocol::mayOrder(const Access &one, const Access &other) const {
  const auto isSteered = [](const Access &access) {
    return access.condition.has(trait::opaque) || access.offset.has(trait::opaque);
  };
  return exists && std::max(one.order, other.order) >= first &&
         (std::min(one.order, other.order) <= last || isSteered(one) || isSteered(other));
}

} // namespace warplint
