// What questions about symbolic threads need to know of a kernel's walk, whatever its launch.
#pragma once

#include "engine/trace/Trace.h"

namespace warplint {

/// Accesses that differ only by constant offsets, as those of an unrolled loop do, and that no
/// barrier separates. One question answers for them all.
struct Bundle {
  std::vector<const Access *> members;
  /// The bytes that they touch, counted from the first one's offset; in order, with `high` one past
  /// the last.
  std::vector<Range> spans;

  const Access &first() const { return *members.front(); }
};

/// In order, and with those that touch made one.
std::vector<Range> joined(std::vector<Range> spans);

class Anatomy {
public:
  Anatomy(const Trace &trace, const Walk &kernel);

  const Trace &trace;
  const Walk &kernel;
  /// Of the accesses whose width is known.
  std::vector<Bundle> bundles;
  /// The variables that each thread has for itself; and those that a block's threads agree on.
  std::vector<Term> ofThread;
  std::vector<Term> ofBlock;
  /// For each buffer that is read, the terms that stand for its contents.
  std::multimap<ObjectId, Term> contents;

  /// Outermost first.
  llvm::SmallVector<const Repeat *, 4> loopsAround(const Event &event) const;
  /// Of the loops around the event, the conversions in their tests that make a counter.
  std::vector<Term> countersAround(const Event &event) const;

private:
  void bundleAccesses();
  void sortVariables();

  /// By the order of the events.
  std::vector<const Repeat *> innermostLoops;
};

} // namespace warplint
