#include "Causes.h"

#include "engine/decide/Launches.h"

namespace warplint {
namespace {

/// Advice fails no run, and is too plentiful to ask about twice.
bool needsCauses(const Draft &draft) { return draft.finding.severity > Severity::Advice; }

auto lineOf(const Location &place) { return std::pair(std::string_view(place.file), place.line); }

bool isAccountOf(const Draft &account, const Draft &draft) {
  return needsCauses(account) && lineOf(account.finding.location) == lineOf(draft.finding.location);
}

} // namespace

void LaunchCauses::begin(const Walk &walk, llvm::ArrayRef<const Launch *> all) {
  kernel = &walk;
  launches = all;
  lines.clear();
}

bool LaunchCauses::isInKernel(const Location &place) {
  if (lines.empty())
    for (const AnyEvent &event : kernel->events)
      lines.insert(lineOf(trace.sites[baseOf(event).site].location));
  return lines.contains(lineOf(place));
}

void LaunchCauses::blame(Finding &finding, const Launch &launch, const Finding &account) const {
  const auto note =
      std::ranges::find(account.notes, trace.sites[launch.site].location, &Note::location);
  const std::string &message = note != account.notes.end() ? note->message : account.message;
  finding.addCause(causeAt(trace, launch.site, launch.frame, message));
  // Only the first of the launches that are alike is asked about.
  const auto placeOf = [&](const Launch &one) {
    return std::pair(one.site, trace.frames[one.frame].callSite);
  };
  std::set places{placeOf(launch)};
  for (const Launch *other : launches)
    if (!places.contains(placeOf(*other)) &&
        distinctLaunches(trace, {&launch, other}).size() == 1) {
      places.insert(placeOf(*other));
      finding.addCause(causeAt(trace, other->site, other->frame, message));
    }
}

void LaunchCauses::attribute(Reporter &reporter, const Launch *launch, Question ask,
                             Question askAgain) {
  const size_t known = reporter.drafts.size();
  ask(reporter);
  if (!llvm::is_contained(launches, launch))
    return;
  const Cause own = causeAt(trace, launch->site, launch->frame, {});
  std::vector<Draft *> open;
  for (const auto &[index, draft] : llvm::enumerate(reporter.drafts)) {
    const std::vector<Cause> &causes = draft.finding.causes;
    if (needsCauses(draft) && index >= known)
      blame(draft.finding, *launch, draft.finding);
    else if (needsCauses(draft) && isInKernel(draft.finding.location) &&
             !std::ranges::binary_search(causes, own.path, {}, &Cause::path))
      open.push_back(&draft);
  }
  if (open.empty())
    return;
  Reporter again(trace, solver, {});
  askAgain(again);
  for (Draft *draft : open)
    for (const Draft &account : again.drafts)
      if (isAccountOf(account, *draft))
        blame(draft->finding, *launch, account.finding);
}

void blameCallers(const Trace &trace, const Check &check, Reporter &reporter) {
  const auto causeOf = [&](const Draft &draft) {
    return causeAt(trace, draft.site, draft.frame.value_or(0), draft.finding.message);
  };
  bool hasCallers = false;
  for (Draft &draft : llvm::make_filter_range(reporter.drafts, needsCauses)) {
    draft.finding.addCause(causeOf(draft));
    hasCallers = hasCallers || draft.finding.causes.front().path.size() > 1;
  }
  if (!hasCallers)
    return;
  Solver solver(trace.deadEnds);
  Reporter again(trace, solver, {});
  again.wantsRepeats = true;
  check.run(trace, again);
  for (Draft &draft : llvm::make_filter_range(reporter.drafts, needsCauses)) {
    // Callers further out count only if they bring other values.
    const auto keyOf = [&](const Draft &one) {
      return std::pair(std::string_view(one.story), trace.frames[one.frame.value_or(0)].callSite);
    };
    std::set told{keyOf(draft)};
    for (const Draft &account : again.drafts)
      if (needsCauses(account) && account.site == draft.site && told.insert(keyOf(account)).second)
        draft.finding.addCause(causeOf(account));
  }
}

} // namespace warplint
