// Gathers what stands between a search that found no fault and a proof that there is none.
#pragma once

#include "engine/decide/Verdict.h"
#include "engine/trace/Trace.h"

namespace warplint {

/// What the walk left out, if anything.
std::optional<Reason> gapOf(const Walk &walk);

/// As a verdict it holds if nothing was added. Otherwise it is unknown, for the reason that says
/// most: a cap, then an exemption, then the first of the others, then a gap in the walk.
class Doubts {
public:
  explicit Doubts(const Walk &walk) : walk(walk) {}

  Doubts &add(Reason::Kind kind, std::string_view text, SiteId site = 0);
  Doubts &add(const std::optional<Reason> &reason);
  /// No witness was found for `fault`, which proves nothing unless it is false as it stands.
  Doubts &addUnlessFalse(Term fault);

  bool isEmpty() const { return !strongest; }

  template <typename Witness> operator Verdict<Witness>() const {
    if (std::optional<Reason> reason = strongest ? strongest : gapOf(walk))
      return std::move(*reason);
    return Holds();
  }

private:
  const Walk &walk;
  std::optional<Reason> strongest;
};

} // namespace warplint
