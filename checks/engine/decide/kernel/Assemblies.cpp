#include "engine/decide/kernel/Assemblies.h"

namespace warplint {
namespace {

/// How many events on either side of a statement are looked at.
constexpr size_t reach = 64;

bool waits(const AnyEvent &event) {
  const auto *signal = std::get_if<Signal>(&event);
  const auto *step = std::get_if<AsyncStep>(&event);
  const auto *barrier = std::get_if<Barrier>(&event);
  return (signal != nullptr && signal->kind == Signal::Wait) ||
         (step != nullptr && step->batchesLeft.exists() && step->engine == Engine::Copy) ||
         (barrier != nullptr && barrier->scope == Barrier::Block);
}

bool arrives(const AnyEvent &event) {
  const auto *signal = std::get_if<Signal>(&event);
  const auto *barrier = std::get_if<Barrier>(&event);
  return (signal != nullptr && signal->kind == Signal::Arrive) ||
         (barrier != nullptr && barrier->scope == Barrier::Block);
}

class AssemblyQuestion {
public:
  AssemblyQuestion(const Trace &trace, const Walk &walk)
      : trace(trace), walk(walk), owners(walk.events.size()) {
    for (const Assembly &statement : walk.all<Assembly>())
      std::fill(owners.begin() + statement.order, owners.begin() + statement.end, &statement);
  }

  Verdict<LooseAssembly> decide(const Assembly &statement) const {
    if (statement.clobbersMemory && (statement.isVolatile || !statement.readsClock))
      return Holds();
    if (statement.isVolatile)
      return decideOrder(statement);
    if (statement.readsClock)
      return Violated<LooseAssembly>{{LooseAssembly::Clock, &statement}, {Harm::Risk}};
    for (const AnyEvent &event : eventsOf(statement)) {
      const auto *access = std::get_if<Access>(&event);
      if (std::holds_alternative<Signal>(event) || waits(event) ||
          (access != nullptr && access->writes()))
        return Violated<LooseAssembly>{{LooseAssembly::Effect, &statement}, {Harm::Risk}};
      const Access *write = access != nullptr ? changerOf(*access) : nullptr;
      if (write != nullptr || (access != nullptr && access->isVolatile))
        return Violated<LooseAssembly>{{LooseAssembly::Load, &statement, write}, {Harm::Risk}};
    }
    return Reason{Reason::Sample, "nothing in sight writes what it reads before it runs"};
  }

private:
  llvm::ArrayRef<AnyEvent> eventsOf(const Assembly &statement) const {
    return llvm::ArrayRef(walk.events)
        .slice(statement.order + 1, statement.end - statement.order - 1);
  }

  /// A write that the load is meant to see: before it, or in an earlier round of a loop.
  const Access *changerOf(const Access &load) const {
    uint32_t end = load.order;
    for (const Repeat &loop : walk.all<Repeat>())
      if (loop.order < load.order && !load.offset.has(trait::iteration))
        end = std::max(end, loop.end);
    // Other threads' writes are handed over in shared memory, or by atomics.
    const bool isShared = trace.objects[load.object].space == Space::Shared;
    for (const Access &write : walk.all<Access>())
      if (write.order < end && write.writes() && write.object == load.object &&
          (isShared || write.kind == Access::Atomic || write.offset == load.offset))
        return &write;
    return nullptr;
  }

  /// No access moves across a clobber, or across a library's barrier.
  bool pinsAccesses(const AnyEvent &event) const {
    if (const Assembly *owner = owners[baseOf(event).order])
      return owner->clobbersMemory;
    return std::holds_alternative<Barrier>(event) || std::holds_alternative<Signal>(event) ||
           std::holds_alternative<Fence>(event) || std::holds_alternative<AsyncStep>(event) ||
           std::holds_alternative<Unseen>(event);
  }

  bool mustStay(const Access &plain, const Assembly &statement) const {
    const bool isAfter = plain.order > statement.order;
    return llvm::any_of(eventsOf(statement), [&](const AnyEvent &event) {
      if (const auto *own = std::get_if<Access>(&event))
        return own->object == plain.object && own->offset == plain.offset && !own->isAsync() &&
               !own->isVolatile && (own->writes() || plain.writes());
      return trace.objects[plain.object].space == Space::Shared &&
             (isAfter ? waits(event) && !plain.writes() : arrives(event) && plain.writes());
    });
  }

  template <typename Events>
  const Access *findLoose(const Events &neighbours, const Assembly &statement) const {
    for (const AnyEvent &event : neighbours) {
      if (pinsAccesses(event))
        break;
      const auto *access = std::get_if<Access>(&event);
      if (access != nullptr && owners[access->order] == nullptr && !access->isVolatile &&
          !access->isBulk && access->kind != Access::Atomic &&
          !excludes(access->condition, statement.condition) && mustStay(*access, statement))
        return access;
    }
    return nullptr;
  }

  Verdict<LooseAssembly> decideOrder(const Assembly &statement) const {
    const llvm::ArrayRef<AnyEvent> events = walk.events;
    const Access *loose = findLoose(events.drop_front(statement.end).take_front(reach), statement);
    if (loose == nullptr)
      loose =
          findLoose(llvm::reverse(events.take_front(statement.order).take_back(reach)), statement);
    if (loose == nullptr)
      return Reason{Reason::Sample, "no access near it was seen to need a clobber"};
    // nvcc is allowed to move the access, but has not been seen to.
    return Violated<LooseAssembly>{{LooseAssembly::Unordered, &statement, loose},
                                   {Harm::Risk, Ground::OutOfSight}};
  }

  const Trace &trace;
  const Walk &walk;
  /// By the order of the events.
  std::vector<const Assembly *> owners;
};

} // namespace

Answers<LooseAssembly> decideAssemblies(const Trace &trace, const Walk &walk) {
  Answers<LooseAssembly> answers;
  const auto statements = walk.all<Assembly>();
  if (statements.empty())
    return answers;
  const AssemblyQuestion question(trace, walk);
  for (const Assembly &statement : statements)
    answers.push_back({statement.site, question.decide(statement)});
  return answers;
}

} // namespace warplint
