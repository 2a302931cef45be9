// Whether an execution is a proof about an event, or only a sample of what can happen there.
#pragma once

#include "engine/decide/simulate/Execution.h"

namespace warplint {

class Shortfalls {
public:
  /// Costs nothing, and answers nothing, unless the execution explains.
  explicit Shortfalls(const Execution &execution);

  /// Nothing if every thread that the launch can have was followed through the event exactly.
  std::optional<Reason> at(const Event &event) const;
  /// Nothing if the blocks that were followed to their end are all that the launch has.
  std::optional<Reason> ofGrid() const;
  /// Whether the way to the event, with the loops around it, depends on one of the traits.
  bool pathHas(const Event &event, Traits traits) const;

private:
  struct Record {
    const Repeat *loop = nullptr;
    bool isMet = false;
    bool isInexact = false;
    bool isSkipped = false;
  };
  void note(const Step &step);
  std::vector<Term> pathOf(const Event &event) const;

  const Execution &execution;
  /// By the order of the events.
  std::vector<Record> records;
};

} // namespace warplint
