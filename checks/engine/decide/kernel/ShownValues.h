// The values that a program itself shows the data in an index to have.
#pragma once

#include "engine/decide/kernel/LoadedIndices.h"

namespace warplint {

struct ShownValue {
  BadIndex::Sign sign = BadIndex::Stored;
  /// A part of the access's offset.
  Term subject;
  Number value;
  SiteId site = 0;
  /// The code expects the value, and does not merely allow it.
  bool isSure = true;
};

std::vector<ShownValue> valuesShownFor(const Execution &execution, const Access &access);

} // namespace warplint
