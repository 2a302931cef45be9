// What a host walk does with an object after it has released it.
#pragma once

#include "rules/Check.h"

namespace warplint {

class Lifetimes {
public:
  Lifetimes(const Trace &trace, const Walk &walk, Solver &solver);

  /// An earlier release of the object that `event` can follow. Null if there is none.
  const Release *releaseBefore(const Event &event, ObjectId object) const;
  /// An error if the release is on every path to the event.
  static Severity severityOf(const Release &release, const Event &event);
  /// Notes where the object was made and released.
  void tellStory(Diagnostic &finding, const Release &release) const;

private:
  FrameId outermostCall(FrameId frame) const;

  const Trace &trace;
  const Walk &walk;
  Solver &solver;
  std::map<ObjectId, std::vector<const Release *>> releases;
};

} // namespace warplint
