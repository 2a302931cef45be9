#include "engine/decide/KeptBuffers.h"

#include "engine/decide/Certainty.h"

namespace warplint {
namespace {

class KeptBuffers {
public:
  KeptBuffers(const Trace &trace, Reporter &reporter) : trace(trace), reporter(reporter) {
    for (const Walk &walk : trace.walks) {
      std::vector<const Release *> &own = releases.emplace_back();
      for (const Release &release : walk.all<Release>())
        if (release.space != Space::Host)
          own.push_back(&release);
    }
    for (const Object &object : trace.objects)
      if (object.isHandedOn)
        handedOn.push_back(&object);
  }

  void advise(const Walk &walk) {
    std::vector<const Allocate *> kept;
    for (const Allocate &made : walk.all<Allocate>())
      if (made.keptAt.exists() && isCudaMemory(trace.objects[made.object].space) &&
          (keeperOf(made).isGlobal ||
           (!keeperOf(made).record.empty() && made.keptAt[0].is(Op::Constant))))
        kept.push_back(&made);
    for (const Allocate *made : kept) {
      if (reporter.hasReported(made->site) || mayBeReleased(*made))
        continue;
      const Object &keeper = keeperOf(*made);
      const Release *cleanUp = findCleanUp(kept, *made);
      const bool isFilesOwn = keeper.isGlobal && (keeper.isFileLocal || walk.kind == Walk::Main) &&
                              withoutStatuses(made->condition).isTrue();
      // Any call out of sight may reach a global; a clean-up that is here says that none frees it.
      const bool isKeptInSight = keeper.isFileLocal || (keeper.isGlobal && cleanUp != nullptr);
      if ((cleanUp != nullptr || isFilesOwn) && !isHandedOn(*made, isKeptInSight))
        report(*made, cleanUp);
    }
  }

private:
  const Object &keeperOf(const Allocate &made) const { return trace.objects[made.keptAt.object()]; }

  /// Whether it is the buffer, or was read from where that is kept, in any walk.
  bool isSame(const Object &object, const Allocate &made) const {
    if (object.site == made.site || !object.foundAt.exists())
      return object.site == made.site;
    const Object &source = trace.objects[object.foundAt.object()];
    const Object &keeper = keeperOf(made);
    return (keeper.isGlobal ? source.site == keeper.site : source.record == keeper.record) &&
           (object.foundAt[0] == made.keptAt[0] || !made.keptAt[0].is(Op::Constant));
  }

  bool mayBeReleased(const Allocate &made) const {
    const auto mayBeIt = [&](const Release *release) {
      const Object &object = trace.objects[release->object];
      return isSame(object, made) || (object.site == 0 && !object.foundAt.exists());
    };
    return llvm::any_of(releases, [&](const auto &own) { return llvm::any_of(own, mayBeIt); });
  }

  bool isHandedOn(const Allocate &made, bool isKeptInSight) const {
    const std::string &record = keeperOf(made).record;
    return llvm::any_of(handedOn, [&](const Object *object) {
      return (!isKeptInSight || object->site != made.site) &&
             (isSame(*object, made) || (!record.empty() && object->record == record));
    });
  }

  /// The first release in a function that frees most of the buffers in `kept` that are like `made`.
  const Release *findCleanUp(llvm::ArrayRef<const Allocate *> kept, const Allocate &made) const {
    const Term when = withoutStatuses(made.condition);
    std::vector<const Allocate *> siblings;
    llvm::copy_if(kept, std::back_inserter(siblings), [&](const Allocate *other) {
      return keeperOf(*other).record == keeperOf(made).record &&
             withoutStatuses(other->condition) == when;
    });
    for (const std::vector<const Release *> &own : releases) {
      std::vector<const Release *> found;
      for (const Allocate *sibling : siblings) {
        const auto release = llvm::find_if(
            own, [&](const Release *one) { return isSame(trace.objects[one->object], *sibling); });
        if (release != own.end())
          found.push_back(*release);
      }
      if (found.size() * 2 > siblings.size())
        return found.front();
    }
    return nullptr;
  }

  void report(const Allocate &made, const Release *cleanUp) {
    Diagnostic finding = reporter.report(Severity::Advice, made.site, "{0} is never freed",
                                         reporter.describe(made.object));
    finding.evidence("allocator", std::string(made.allocator));
    if (keeperOf(made).isGlobal)
      finding.note(keeperOf(made).site, "it is kept in this variable, and nothing frees that");
    if (cleanUp != nullptr)
      finding.note(cleanUp->site, "buffers allocated with it are freed here; add its '{0}'",
                   made.releasedBy);
    else
      finding.note(made.site,
                   "unless it is allocated once for the whole run, release it with '{0}'",
                   made.releasedBy);
  }

  const Trace &trace;
  Reporter &reporter;
  /// By walk.
  std::vector<std::vector<const Release *>> releases;
  std::vector<const Object *> handedOn;
};

} // namespace

void adviseOnKeptBuffers(const Trace &trace, Reporter &reporter) {
  // The reset in an error handler is on no path that goes on.
  const auto happens = [](const Reset &reset) { return !reset.condition.isFalse(); };
  if (llvm::any_of(trace.walks, [&](const Walk &walk) {
        return !walk.isComplete || llvm::any_of(walk.all<Reset>(), happens);
      }))
    return;
  KeptBuffers buffers(trace, reporter);
  for (const Walk &walk : trace.walks)
    buffers.advise(walk);
}

} // namespace warplint
