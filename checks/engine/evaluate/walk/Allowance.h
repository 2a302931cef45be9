// How much work goes into the variants of one piece of code: a template's instances, a kernel's
// launches, a class's methods. It is counted in steps, so small code is never cut.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <algorithm>
#include <cstdint>

namespace warplint {

class Allowance {
public:
  /// `clock` counts the steps of all walks. The first `assured` walks are made at any cost. The
  /// first `cheapSteps` of each walk count a tenth, so that many small walks fit but few large
  /// ones.
  Allowance(const uint64_t &clock, size_t assured, uint64_t steps, uint64_t cheapSteps = 0)
      : clock(clock), assured(assured), steps(steps), cheapSteps(cheapSteps) {}

  /// Whether the steps will last for this many more walks, if they cost what the others did.
  bool affords(size_t more) const { return walks == 0 || spent + (more * spent / walks) <= steps; }
  bool allowsAnother() const { return walks < assured || affords(1); }

  void spendOn(llvm::function_ref<void()> walk) {
    const uint64_t before = clock;
    walk();
    const uint64_t cheap = std::min(clock - before, cheapSteps);
    spent += clock - before - cheap + (cheap / 10);
    ++walks;
  }

private:
  const uint64_t &clock;
  size_t assured;
  uint64_t steps;
  uint64_t cheapSteps;
  size_t walks = 0;
  uint64_t spent = 0;
};

} // namespace warplint
