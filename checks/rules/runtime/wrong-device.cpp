#include "engine/decide/Uses.h"
#include "engine/decide/runtime/Devices.h"
#include "rules/HostFaults.h"
#include "rules/OnePerCause.h"

namespace warplint {
namespace {

void reportForeign(const Trace &trace, Reporter &reporter, SiteId site,
                   const Violated<DeviceFault> &found) {
  const DeviceFault &fault = found.witness;
  const bool isEvent = fault.kind == DeviceFault::Event;
  reporter
      .report(found.provenance, site, "{0} belongs to another device than {1}",
              reporter.describe(fault.object),
              isEvent ? "the stream that it is recorded on"
                      : "the one that " + describeWork(*fault.event) + " is launched on")
      .callChain(baseOf(*fault.event))
      .note(trace.objects[fault.object].site, "it is made here, while device {0} is current",
            fault.own)
      .note(fault.change != nullptr ? fault.change->site : 0, "the device is last set here")
      .note(site,
            isEvent ? "the stream is device {0}'s; create the event on that device"
                    : "device {0} is current here; call 'cudaSetDevice' first",
            fault.used)
      .evidence("own_device", fault.own)
      .evidence("device", fault.used);
}

Diagnostic reportUnguarded(Reporter &reporter, SiteId site, const Violated<DeviceFault> &found) {
  const AnyEvent &work = *found.witness.event;
  return reporter
      .report(found.provenance, site,
              "{0} runs on the current device, which may not be that of its tensors",
              describeWork(work))
      .note(baseOf(work).site != site ? baseOf(work).site : 0, "it is queued here")
      .note(site, "put 'const c10::cuda::CUDAGuard guard(tensor.device());' before it");
}

void report(const Trace &trace, Reporter &reporter, FileHabit &habit, SiteId site,
            const Violated<DeviceFault> &found) {
  const Event &event = baseOf(*found.witness.event);
  switch (found.witness.kind) {
  case DeviceFault::Unguarded:
    return habit.add(site, found.provenance, "this has no device guard either",
                     [&] { return reportUnguarded(reporter, site, found); });
  case DeviceFault::LeftChanged:
    reporter.report(found.provenance, site, "the function returns with the current device changed")
        .callChain(*found.witness.change)
        .note(event.site, "it returns here")
        .note(site, "put the caller's device back on every path, best with a guard object");
    return;
  case DeviceFault::AsksAboutFirst:
    reporter
        .report(found.provenance, site, "'{0}' asks about device 0, whichever device is current",
                std::get<Demand>(*found.witness.event).function)
        .callChain(event)
        .note(site, "pass the device that 'cudaGetDevice' gives");
    return;
  default:
    return reportForeign(trace, reporter, site, found);
  }
}

void checkWrongDevice(const Trace &trace, Reporter &reporter) {
  FileHabit habit(trace, reporter);
  reportHostFaults(
      trace, reporter,
      [&](const Walk &walk) { return decideDevices(trace, walk, reporter.solver); },
      [&](SiteId site, const auto &found) { report(trace, reporter, habit, site, found); });
}

const RegisterCheck registration(
    {"cuda-wrong-device", "runtime",
     "Work that runs on another device than what it is given belongs to", checkWrongDevice});

} // namespace
} // namespace warplint
