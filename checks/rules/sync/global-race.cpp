#include "engine/decide/simulate/Races.h"
#include "engine/decide/simulate/Updates.h"

namespace warplint {
namespace {

void inspectGlobalRaces(const Execution &execution, Reporter &reporter) {
  reportLoadedUpdates(execution, reporter, false);
  reportRaces(execution, reporter, findRaces(execution, Among::GlobalInBlock),
              "use an atomic, give each thread its own element, or write to a second buffer");
  reportRaces(
      execution, reporter, findRaces(execution, Among::GlobalAcrossBlocks),
      "'__syncthreads()' does not order blocks; use an atomic, a second buffer or a second kernel");
}

const RegisterCheck registration({"cuda-global-race", "sync",
                                  "Two threads that use a place in global memory in no order",
                                  nullptr, inspectGlobalRaces});

} // namespace
} // namespace warplint
