#include "engine/decide/Doubts.h"

namespace warplint {
namespace {

int weightOf(Reason::Kind kind) {
  if (kind == Reason::Cap)
    return 2;
  return kind == Reason::Exempt ? 1 : 0;
}

} // namespace

std::optional<Reason> gapOf(const Walk &walk) {
  if (!walk.isComplete)
    return Reason{Reason::Cap, "the walk of '" + walk.name + "' ran out of steps", walk.site};
  return walk.gaps.empty() ? std::nullopt : std::optional(walk.gaps.front());
}

Doubts &Doubts::add(Reason::Kind kind, std::string_view text, SiteId site) {
  if (!strongest || weightOf(kind) > weightOf(strongest->kind))
    strongest = Reason{kind, std::string(text), site};
  return *this;
}

Doubts &Doubts::add(const std::optional<Reason> &reason) {
  return reason ? add(reason->kind, reason->text, reason->site) : *this;
}

Doubts &Doubts::addUnlessFalse(Term fault) {
  if (fault.isFalse())
    return *this;
  if (fault.has(trait::opaque))
    return add(Reason::Opaque, "it depends on a value that is out of sight");
  if (fault.has(trait::input))
    return add(Reason::Opaque, "it depends on an input, whose limits are out of sight");
  return add(Reason::Sample, "the search found no values that make it happen");
}

} // namespace warplint
