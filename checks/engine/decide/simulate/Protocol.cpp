#include "engine/decide/simulate/Protocol.h"

namespace warplint {
namespace {

bool isPolling(const Execution &execution, const Repeat &loop) {
  if (loop.enters.has(trait::ticket) != loop.condition.has(trait::ticket) ||
      loop.continues.has(trait::ticket) != loop.condition.has(trait::ticket))
    return true;
  return !loop.trips.exists() && llvm::any_of(execution.bodyOf(loop), [&](const AnyEvent &event) {
    const auto *read = std::get_if<Access>(&event);
    return read != nullptr && read->isVolatile && read->kind == Access::Read &&
           loop.continues.has(trait::opaque) && !read->offset.has(trait::iteration);
  });
}

} // namespace

Protocol::Protocol(const Execution &execution) {
  const Repeat *outermost = nullptr;
  for (const AnyEvent &event : execution.kernel.events) {
    const uint32_t order = baseOf(event).order;
    const auto *barrier = std::get_if<Barrier>(&event);
    const auto *loop = std::get_if<Repeat>(&event);
    const auto *access = std::get_if<Access>(&event);
    if (outermost == nullptr || order >= outermost->end)
      outermost = loop;
    const bool isFence = barrier != nullptr && barrier->scope == Barrier::Fence;
    hasFence = hasFence || isFence;
    if (loop != nullptr && isPolling(execution, *loop))
      pollingLoops.insert(loop);
    if (!isFence && !polls(loop) &&
        (access == nullptr || (access->kind != Access::Atomic && !access->isVolatile)))
      continue;
    first = std::min(first, outermost != nullptr ? outermost->order : order);
    last = std::max(last, outermost != nullptr ? outermost->end - 1 : order);
  }
}

bool Protocol::mayOrder(const Access &one, const Access &other) const {
  const auto isSteered = [](const Access &access) {
    return access.condition.has(trait::opaque) || access.offset.has(trait::opaque);
  };
  return exists() && std::max(one.order, other.order) >= first &&
         (std::min(one.order, other.order) <= last || isSteered(one) || isSteered(other));
}

} // namespace warplint
