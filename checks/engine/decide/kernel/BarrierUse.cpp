#include "engine/decide/kernel/BarrierUse.h"

#include "engine/decide/simulate/Witness.h"

namespace warplint {
namespace {

/// Any use of a barrier may have led to the fault. Two inputs that must agree for bytes or counts
/// to match have a contract that is out of sight.
Provenance provenanceOf(const Execution &execution, const Schedule &schedule) {
  Basis rests = execution.scenario.blockBasis;
  for (const std::vector<Act> &acts : schedule.script.acts) {
    for (const Act &act : acts) {
      const auto *signal = act.as<Signal>();
      if (signal == nullptr)
        continue;
      rests |= (act.step.reach->basis & ~basis::opaque) | (act.isPresumed ? basis::defaulted : 0);
      if (signal->kind != Signal::Wait && (act.amount().basis & basis::chosen) != 0)
        rests |= basis::opaque;
    }
  }
  // The barrier may be initialised by code that was passed over.
  if (schedule.fault->kind == BarrierFault::Uninitialized && !schedule.fault->init.exists() &&
      !execution.kernel.gaps.empty())
    rests |= basis::opaque;
  const bool needsBadLuck = schedule.fault->kind == BarrierFault::Overtaken ||
                            schedule.fault->kind == BarrierFault::Surplus;
  return provenanceOf(execution, rests, !needsBadLuck);
}

} // namespace

Answers<BarrierFault> decideBarrierUse(const Execution &execution) {
  Answers<BarrierFault> answers;
  if (execution.kernel.all<Signal>().empty())
    return answers;
  if (const Schedule *schedule = scheduleOf(execution); schedule != nullptr && schedule->fault)
    addViolation(answers, schedule->actAt(schedule->fault->at).step.base().site, *schedule->fault,
                 provenanceOf(execution, *schedule));
  for (const Signal &signal : execution.toExplain<Signal>())
    addQuiet(answers, signal.site, shortfallOf(execution));
  return answers;
}

} // namespace warplint
