#include "engine/decide/Leaks.h"

#include "engine/decide/Certainty.h"
#include "engine/decide/Exemptions.h"
#include "engine/symbolic/Rewrite.h"

namespace warplint {
namespace {

using History = Leaks::History;

std::map<ObjectId, History> historiesOf(const Trace &trace, const Walk &walk) {
  std::map<ObjectId, History> histories;
  for (const AnyEvent &event : walk.events) {
    if (const auto *made = std::get_if<Allocate>(&event)) {
      histories.try_emplace(made->object);
    } else if (const auto *release = std::get_if<Release>(&event)) {
      histories[release->object].releases.push_back(release);
      histories[release->object].covers.push_back(release->condition);
    } else if (const auto *escape = std::get_if<Escape>(&event)) {
      History &history = histories[escape->object];
      history.covers.push_back(escape->condition);
      history.firstEscape = history.firstEscape != nullptr ? history.firstEscape : escape;
    } else if (const auto *overwrite = std::get_if<Overwrite>(&event)) {
      histories[overwrite->object].overwrites.push_back(overwrite);
    } else if (const auto *loss = std::get_if<Lose>(&event)) {
      histories[loss->object].losses.push_back(loss);
    } else if (const auto *reset = std::get_if<Reset>(&event)) {
      for (auto &[object, history] : histories) {
        if (trace.objects[object].space != Space::Pool) {
          history.resets.push_back(reset);
          history.covers.push_back(reset->condition);
        }
      }
    }
  }
  return histories;
}

/// A look at the last error that comes straight after the call is its check. That it finds an older
/// error instead is nothing that the code shows.
Term isKnownToExist(const Trace &trace, const Walk &walk, const Allocate &made) {
  const Term exists = made.condition && trace.terms.isPresent(made.object);
  for (const AnyEvent &event : llvm::ArrayRef(walk.events).drop_front(made.order)) {
    const auto *status = std::get_if<Status>(&event);
    if (status != nullptr && status->lastError != Status::Ignores)
      return exists && !(status->condition && toBool(status->value));
    if (status != nullptr || std::holds_alternative<Launch>(event) ||
        std::holds_alternative<Unseen>(event))
      break;
  }
  return exists;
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

LostPointer storyOf(const Walk &walk, const History &history, const Lose &loss,
                    const Assignment &witness) {
  LostPointer lost;
  lost.loss = &loss;
  const auto overwrite = llvm::find_if(history.overwrites, [&](const Overwrite *event) {
    return event->order < loss.order && witness.evaluate(event->condition) != 0;
  });
  lost.overwrite = overwrite != history.overwrites.end() ? *overwrite : nullptr;
  lost.isHandedOn = history.firstEscape != nullptr;
  lost.missed = history.releases.empty() ? nullptr : history.releases.front();
  for (const Status &status : walk.all<Status>())
    if (status.order < loss.order && witness.evaluate(status.value).value_or(0) != 0 &&
        implies(loss.condition, toBool(status.value)))
      lost.failures.push_back(&status);
  lost.isStillHeld = history.overwrites.empty() && llvm::all_of(history.covers, [&](Term cover) {
                       return excludes(cover, loss.condition);
                     });
  return lost;
}

const Release *findSiblingRelease(const Walk &walk, const std::map<ObjectId, History> &histories,
                                  const Allocate &made, const Lose &loss) {
  for (const Allocate &other : walk.all<Allocate>())
    if (made.keptAt.exists() && other.keptAt.exists() && other.keptAt != made.keptAt &&
        other.keptAt.object() == made.keptAt.object() && other.frame == made.frame)
      for (const Release *release : histories.at(other.object).releases)
        if (release->frame != loss.frame && release->frame != made.frame &&
            release->order < loss.order && !excludes(release->condition, loss.condition))
          return release;
  return nullptr;
}

bool isEarlyExit(const History &history, const Lose &loss) {
  return loss.way == Lose::ProgramExit && !history.covers.empty();
}

/// A made-up caller may give an object a tag that no real one gives with this constructor.
bool restsOnTag(const Walk &walk, const Allocate &made, const LostPointer &lost) {
  return walk.kind == Walk::Lifecycle && lost.overwrite == nullptr && lost.missed != nullptr &&
         llvm::any_of(atomsOf(lost.missed->condition), [&](Term atom) {
           return atom.is(Op::Equal) && atom[0].isVariable() && atom[0].has(trait::input) &&
                  atom[1].is(Op::Constant) && !atom[1].equals(0) &&
                  !llvm::is_contained(variablesOf(made.condition, trait::input), atom[0]);
         });
}

bool isAlwaysReleased(const History &history, Term exists) {
  Term released = exists.like(0);
  for (const Release *release : history.releases)
    released = released || release->condition;
  for (const Reset *reset : history.resets)
    released = released || reset->condition;
  return implies(exists, released);
}

const char *describe(const Walk &walk, const Escape &escape) {
  if (escape.site == 0)
    return "it is returned or stored for code out of sight";
  for (const AnyEvent &event :
       llvm::reverse(llvm::ArrayRef(walk.events).take_front(escape.order))) {
    if (baseOf(event).site != escape.site)
      break;
    if (std::holds_alternative<Release>(event))
      return "it lies in a table, and a release of an unknown entry may be for it";
  }
  return "it is handed to code out of sight, which may release it";
}

} // namespace

Verdict<Leak> Leaks::decide(const Walk &walk, const Allocate &made) {
  Doubts doubts(walk);
  if (!walk.isComplete)
    return doubts;
  if (std::exchange(current, &walk) != &walk)
    histories = historiesOf(trace, walk);
  const History &history = histories[made.object];
  const Term exists = isKnownToExist(trace, walk, made);
  for (const Lose *loss : history.losses) {
    const std::optional<Assignment> witness = findLeak(solver, history, exists && loss->condition);
    if (!witness)
      continue;
    if (isEarlyExit(history, *loss)) {
      doubts.add(exempt(Exemption::EarlyExit, loss->site));
      continue;
    }
    LostPointer lost = storyOf(walk, history, *loss, *witness);
    if (lost.missed == nullptr && lost.overwrite == nullptr)
      lost.ofSibling = findSiblingRelease(walk, histories, made, *loss);
    return Violated<Leak>{
        lost, {Harm::Risk, restsOnTag(walk, made, lost) ? Ground::OutOfSight : Ground::Fixed}};
  }
  if (isAlwaysReleased(history, made.condition && trace.terms.isPresent(made.object)))
    return doubts;

  if (mayBeKept(trace, made)) {
    if (!keptBuffers)
      keptBuffers.emplace(trace);
    if (const std::optional<KeptBuffer> kept = keptBuffers->findUnreleased(walk, made, doubts))
      return Violated<Leak>{*kept, {Harm::Risk, Ground::OutOfSight}};
  }
  if (const Escape *escape = history.firstEscape)
    return doubts.add(Reason::Opaque, describe(walk, *escape), escape->site);
  if (!history.losses.empty())
    return doubts.add(Reason::Opaque, "a release may cover each path on which it is lost");
  return doubts.add(Reason::Opaque,
                    "where it is not released, a pointer to it is kept or the program fails");
}

std::vector<LostPointer> Leaks::allLosses(const Walk &walk, const Allocate &made) {
  const History &history = histories[made.object];
  const Term exists = isKnownToExist(trace, walk, made);
  std::vector<LostPointer> all;
  for (const Lose *loss : history.losses)
    if (const std::optional<Assignment> witness =
            isEarlyExit(history, *loss) ? std::nullopt
                                        : findLeak(solver, history, exists && loss->condition))
      all.push_back(storyOf(walk, history, *loss, *witness));
  return all;
}

} // namespace warplint
