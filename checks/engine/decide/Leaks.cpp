#include "engine/decide/Leaks.h"

#include "engine/decide/Certainty.h"

namespace warplint {
namespace {

/// What happens to one allocation during a walk.
struct History {
  const Allocate *made = nullptr;
  std::vector<const Release *> releases;
  std::vector<const Overwrite *> overwrites;
  std::vector<const Lose *> losses;
  /// The conditions under which it is released or handed on.
  std::vector<Term> covers;
};

std::map<ObjectId, History> historiesOf(const Trace &trace, const Walk &walk) {
  std::map<ObjectId, History> histories;
  for (const AnyEvent &event : walk.events) {
    if (const auto *made = std::get_if<Allocate>(&event)) {
      histories[made->object].made = made;
    } else if (const auto *release = std::get_if<Release>(&event)) {
      histories[release->object].releases.push_back(release);
      histories[release->object].covers.push_back(release->condition);
    } else if (const auto *escape = std::get_if<Escape>(&event)) {
      histories[escape->object].covers.push_back(escape->condition);
    } else if (const auto *overwrite = std::get_if<Overwrite>(&event)) {
      histories[overwrite->object].overwrites.push_back(overwrite);
    } else if (const auto *loss = std::get_if<Lose>(&event)) {
      histories[loss->object].losses.push_back(loss);
    } else if (const auto *reset = std::get_if<Reset>(&event)) {
      for (auto &[object, history] : histories)
        if (trace.objects[object].space != Space::Pool)
          history.covers.push_back(reset->condition);
    }
  }
  return histories;
}

const char *describe(Lose::Way way) {
  switch (way) {
  case Lose::Return:
    return "the function returns here, and no pointer to it is left";
  case Lose::Iteration:
    return "the iteration ends here, and no pointer to it is left";
  case Lose::ProgramExit:
    return "the program ends here";
  case Lose::Destructor:
    return "the destructor does not free it";
  }
  return "";
}

void report(const Trace &trace, Reporter &reporter, const Walk &walk, const History &history,
            const Lose &loss, const Assignment &witness) {
  const Allocate &made = *history.made;
  const auto overwrite = llvm::find_if(history.overwrites, [&](const Overwrite *event) {
    return event->order < loss.order && witness.evaluate(event->condition) != 0;
  });
  const bool isOverwritten = overwrite != history.overwrites.end();
  const bool isMemory = !isHandle(trace.objects[made.object].space);
  const std::string fault =
      llvm::formatv(history.releases.empty() ? "is never {0}" : "is not {0} on every path",
                    isMemory ? "freed" : "destroyed");
  Diagnostic finding =
      reporter.report(Severity::Warning, made.site, "{0} {1}", reporter.describe(made.object),
                      isOverwritten ? (isMemory ? "is lost when its pointer is overwritten"
                                                : "is lost when it is overwritten")
                                    : fault.c_str());
  finding.callChain(made).evidence("allocator", std::string(made.allocator));
  for (const Status &status : walk.all<Status>())
    if (status.order < loss.order && witness.evaluate(status.value).value_or(0) != 0 &&
        implies(loss.condition, toBool(status.value)))
      finding.note(status.site, "suppose that '{0}' fails here", status.function);
  const SiteId last = isOverwritten ? (*overwrite)->site : loss.site;
  if (isOverwritten)
    finding.note(last, "the pointer is overwritten here").callChain(**overwrite);
  else
    finding.note(last, describe(loss.way));
  if (!history.releases.empty())
    finding.note(history.releases.front()->site, "that path does not reach this '{0}'",
                 history.releases.front()->function);
  finding.note(last, "release it with '{0}' first, or give it to an owner that does",
               made.releasedBy);
  const bool isStillHeld =
      llvm::all_of(history.covers, [&](Term cover) { return excludes(cover, loss.condition); });
  if (isStillHeld && history.overwrites.empty())
    finding.remedy(
        loss.way == Lose::Destructor ? Remedy::ReleaseField : Remedy::Release, loss.site,
        {.subject = trace.objects[made.object].name, .operand = std::string(made.releasedBy)},
        made.site);
}

std::optional<Assignment> findLeak(Solver &solver, const History &history, Term isLost) {
  const auto find = [&](Term situation) {
    return solver.find(uncovered(situation, history.covers, trait::opaque | trait::iteration));
  };
  // A release of whatever the pointer holds in the end is no excuse for what it held before.
  for (const Overwrite *overwrite : history.overwrites)
    if (std::optional<Assignment> witness = find(isLost && overwrite->condition))
      return witness;
  return find(isLost);
}

} // namespace

void reportLeaks(const Trace &trace, Reporter &reporter, const Walk &walk,
                 bool (*isWanted)(Space)) {
  for (const auto &[object, history] : historiesOf(trace, walk)) {
    if (history.made == nullptr || !isWanted(trace.objects[object].space) || !walk.isComplete)
      continue;
    const Term exists = history.made->condition && trace.terms.isPresent(object);
    for (const Lose *loss : history.losses) {
      // A program that bails out early, and cleans up otherwise, has not forgotten anything.
      if (reporter.hasReported(history.made->site) ||
          (loss->way == Lose::ProgramExit && !history.covers.empty()))
        continue;
      if (const std::optional<Assignment> witness =
              findLeak(reporter.solver, history, exists && loss->condition))
        report(trace, reporter, walk, history, *loss, *witness);
    }
  }
}

} // namespace warplint
