// One loop being walked: an iteration at a time, with the means to take iterations back.
#pragma once

#include "engine/evaluate/walk/Walker.h"

namespace warplint {

class Loop {
public:
  Loop(Walker &walker, const ir::Loop &statement);

  Walker &walker;
  Machine &machine;
  const ir::Loop &statement;
  /// The states that left by `break`, and those that left because the test failed.
  JumpTarget broken;
  State finished;

  /// Evaluates the test, and goes on where it and `also` hold. Gives the test alone.
  Term enter(Term also = {});
  void runBody();
  /// Continues after the loop from every state that left it.
  void leave();

  /// All that walking changes, apart from facts that do no harm if they stay.
  struct Checkpoint {
    State state;
    State broken;
    State finished;
    State returned;
    State thrown;
    State suspected;
    decltype(Activation::gotos) gotos;
    std::vector<Machine::Allocation> allocations;
    size_t events = 0;
    size_t entered = 0;
  };
  Checkpoint save() const;
  void restore(const Checkpoint &checkpoint);
};

/// Walks a loop over one symbolic iteration, or on the host two where one may disturb the next.
void summarize(Loop &loop);

} // namespace warplint
