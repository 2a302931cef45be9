// The answer to a question about the program: it is violated, it holds, or it is unknown.
#pragma once

#include "engine/decide/Provenance.h"
#include "engine/trace/Reason.h"

#include <optional>
#include <variant>
#include <vector>

namespace warplint {

template <typename Witness> struct Violated {
  Witness witness;
  Provenance provenance;
};

/// A proof, for every input that the code admits. A search that found nothing is no proof.
struct Holds {};

template <typename Witness> class Verdict {
public:
  Verdict(Violated<Witness> violated) : answer(std::move(violated)) {}
  Verdict(Holds holds) : answer(holds) {}
  Verdict(Reason unknown) : answer(std::move(unknown)) {}

  const Violated<Witness> *violation() const { return std::get_if<Violated<Witness>>(&answer); }
  bool holds() const { return std::holds_alternative<Holds>(answer); }
  const Reason *unknown() const { return std::get_if<Reason>(&answer); }

private:
  std::variant<Violated<Witness>, Holds, Reason> answer;
};

/// One of the verdicts that a question gives about a place. A place holds only if all of them do.
template <typename Witness> struct Answer {
  SiteId site = 0;
  Verdict<Witness> verdict;
};

template <typename Witness> using Answers = std::vector<Answer<Witness>>;

/// Holds, unless there is a doubt.
template <typename Witness>
void addQuiet(Answers<Witness> &answers, SiteId site, std::optional<Reason> doubt) {
  answers.push_back({site, doubt ? Verdict<Witness>(std::move(*doubt)) : Holds()});
}

template <typename Witness>
void addViolation(Answers<Witness> &answers, SiteId site, std::type_identity_t<Witness> witness,
                  Provenance provenance) {
  answers.push_back({site, Violated<Witness>{std::move(witness), provenance}});
}

} // namespace warplint
