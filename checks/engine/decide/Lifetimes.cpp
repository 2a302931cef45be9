#include "engine/decide/Lifetimes.h"

#include "engine/decide/Certainty.h"

namespace warplint {

Lifetimes::Lifetimes(const Trace &trace, const Walk &walk, Solver &solver)
    : trace(trace), walk(walk), solver(solver) {
  for (const Release &release : walk.all<Release>())
    if (!release.isDoubtful && !trace.objects[release.object].isOpaque && release.offset.equals(0))
      releases[release.object].push_back(&release);
}

FrameId Lifetimes::outermostCall(FrameId frame) const {
  while (frame != 0 && trace.frames[frame].caller != 0)
    frame = trace.frames[frame].caller;
  return frame;
}

const Release *Lifetimes::releaseBefore(const Event &event, ObjectId object) const {
  const auto found = releases.find(object);
  if (found == releases.end() || event.isDoubtful)
    return nullptr;
  for (const Release *release : found->second) {
    // The order in which a class's methods were walked is no promise of the program's.
    const FrameId call = outermostCall(event.frame);
    const bool isAssumedOrder = walk.kind == Walk::Lifecycle &&
                                call != outermostCall(release->frame) &&
                                !trace.frames[call].function.starts_with("~");
    if (release->order < event.order && !isAssumedOrder &&
        solver.isPossible(together(release->condition, event.condition) &&
                          withoutStatuses(trace.terms.isPresent(object))))
      return release;
  }
  return nullptr;
}

Severity Lifetimes::severityOf(const Release &release, const Event &event) {
  return implies(event.condition, release.condition) &&
                 !withoutStatuses(event.condition).has(trait::input | trait::opaque)
             ? Severity::Error
             : Severity::Warning;
}

void Lifetimes::tellStory(Diagnostic &finding, const Release &release) const {
  finding.note(trace.objects[release.object].site, "it is made here")
      .note(release.site, "'{0}' releases it here", release.function)
      .callChain(release);
}

} // namespace warplint
