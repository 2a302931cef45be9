// A kernel that copies a structure into a local variable loads only the fields that it goes on to
// use, since the compiler drops the other loads.
#pragma once

#include "engine/trace/Trace.h"

namespace warplint {

class UnusedLoads {
public:
  /// The walk's event with this index loads `bytes` of the new variable `copy`.
  void add(ObjectId copy, Range bytes, size_t event);
  void noteRead(ObjectId object, Range bytes);
  /// The walk has taken back its events from this index on.
  void forgetFrom(size_t event);
  /// Makes the loads that nothing has read unreachable, and starts afresh.
  void dropFrom(Walk &walk, const Trace &trace);

private:
  struct Piece {
    Range bytes;
    size_t event = 0;
    bool isRead = false;
  };
  llvm::DenseMap<ObjectId, llvm::SmallVector<Piece, 4>> copies;
};

} // namespace warplint
