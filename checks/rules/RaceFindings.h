// The findings that the checks for races have in common.
#pragma once

#include "engine/decide/kernel/Races.h"
#include "rules/Threads.h"

namespace warplint {

/// `cure` is the last note.
void reportClash(const Execution &execution, Reporter &reporter, const Clash &clash,
                 Provenance provenance, const char *cure);
void reportUpdate(const Execution &execution, Reporter &reporter, const LoadedUpdate &update,
                  Provenance provenance);

inline bool isWarpSynchronous(const Race &race) {
  const auto *clash = std::get_if<Clash>(&race);
  return clash != nullptr && clash->isWarpSynchronous;
}

} // namespace warplint
