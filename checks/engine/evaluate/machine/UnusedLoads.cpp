#include "engine/evaluate/machine/UnusedLoads.h"

namespace warplint {

void UnusedLoads::add(ObjectId copy, Range bytes, size_t event) {
  copies[copy].push_back({bytes, event});
}

void UnusedLoads::noteRead(ObjectId object, Range bytes) {
  if (const auto found = copies.find(object); found != copies.end())
    for (Piece &piece : found->second)
      piece.isRead |= bytes.low <= piece.bytes.high && piece.bytes.low <= bytes.high;
}

void UnusedLoads::forgetFrom(size_t event) {
  for (auto &[copy, pieces] : copies)
    llvm::erase_if(pieces, [&](const Piece &piece) { return piece.event >= event; });
}

void UnusedLoads::dropFrom(Walk &walk, const Trace &trace) {
  for (const auto &[copy, pieces] : copies) {
    // A copy that nothing reads at all is left to show what its author meant.
    if (llvm::none_of(pieces, std::mem_fn(&Piece::isRead)) ||
        trace.objects[copy].firstAliased != never)
      continue;
    for (const Piece &piece : pieces)
      if (auto &load = std::get<Access>(walk.events[piece.event]); !piece.isRead)
        load.condition = load.condition.like(0);
  }
  copies.clear();
}

} // namespace warplint
