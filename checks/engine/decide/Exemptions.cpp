#include "engine/decide/Exemptions.h"

#include <algorithm>

namespace warplint {
namespace {

struct Entry {
  Exemption exemption;
  std::string_view name;
  std::string_view reason;
};

using enum Exemption;

constexpr auto entries = std::to_array<Entry>({
    {FailingPath, "failing-path",
     "a release on a path that is already failing has no better error to report"},
    {Teardown, "teardown", "a destructor or a deleter cannot pass a failure on"},
    {ClearedError, "cleared-error", "the last error is read only to clear it"},
    {CheckedNext, "checked-next",
     "the very next call looks at the last error, which is this one's"},
    {ConditionalCheck, "conditional-check",
     "a program may check its launches only on some paths, as when debugging"},
    {EarlyExit, "early-exit",
     "a program that exits early, and cleans up otherwise, has forgotten nothing"},
    {LazyCache, "lazy-cache",
     "a buffer that is made on demand and kept in a global lasts for the whole run"},
    {CudaAwareMpi, "cuda-aware-mpi", "an MPI library may take device memory"},
    {PageableAccess, "pageable-access",
     "the program has asked whether the GPU can reach pageable memory"},
    {KindChosenElsewhere, "kind-chosen-elsewhere",
     "code out of sight picks the copy's kind, and may know the pointers"},
    {Signalling, "signalling",
     "a volatile or system-wide access is meant to be seen while a kernel runs"},
    {ZeroDefault, "zero-default", "a default of zero marks an option that must be given"},
    {SerialBlock, "serial-block", "a block of one thread does serial work"},
    {SmallJob, "small-job", "a single block that is smaller than a warp has little to do"},
    {DispatchArm, "dispatch-arm",
     "a dispatch on the block size has an arm for each small size too"},
    {TailLaunch, "tail-launch", "another launch on the same buffer may do the last items"},
    {InclusiveGuard, "inclusive-guard",
     "a guard such as 'i <= n' admits one item too many; the grid is right"},
    {RelaxedCapture, "relaxed-capture", "the relaxed mode allows this call during a capture"},
    {PeerAccess, "peer-access", "the program lets one device reach another's memory"},
    {DeviceAtEntry, "device-at-entry", "much code sets the device at each entry and leaves it so"},
    {OrderedAnyway, "ordered-anyway", "the host waits, so the choice of stream changes nothing"},
    {TimedQueueing, "timed-queueing", "the reading starts an interval, or times the queueing"},
    {ToleratedUnloading, "tolerated-unloading", "a failure of the call does not stop the program"},
    {StridesRead, "strides-read", "the code reads the tensor's strides"},
    {UnreadResult, "unread-result", "nothing reads the result, as in a benchmark"},
    {SameValueStore, "same-value-store", "nothing shows that the threads store different values"},
    {SearchHit, "search-hit", "the data is meant to let one thread find the key"},
    {RaisedFlag, "raised-flag", "each thread only looks at a flag before it raises it"},
    {ClampedRead, "clamped-read", "threads past the end read the last element and drop it"},
    {LookBeforeAtomic, "look-before-atomic", "the plain read only saves an atomic's work"},
    {ShuffleBetween, "shuffle-between",
     "a shuffle or a vote lies between, which orders a warp's accesses on today's GPUs"},
    {LookAtNeighbour, "look-at-neighbour", "graph algorithms use a neighbour while it changes"},
    {VolatileAccess, "volatile-access", "'volatile' says that the value is meant to change"},
    {MemoryProtocol, "memory-protocol",
     "a flag, with a fence or a loop that polls it, may order the accesses"},
    {OneLeader, "one-leader", "a rank in a coalesced group may let only one lane through"},
    {OwnRange, "own-range", "a loop from a loaded start runs over the thread's own range"},
    {FinishedThread, "finished-thread", "the threads return with their shared stores done"},
    {DroppedValue, "dropped-value", "the undefined value is not seen to be stored"},
    {WholeTiles, "whole-tiles", "the kernel is written for sizes that are whole tiles"},
    {PaddedBuffer, "padded-buffer", "other accesses have guards, so this buffer may be padded"},
    {SpareDispatchArm, "spare-dispatch-arm",
     "dispatches list blocks below a warp but rarely use them"},
    {OneWriter, "one-writer", "only one thread of a block writes it"},
    {OwnElement, "own-element", "each block or thread has an element of its own"},
    {HashConstant, "hash-constant", "a constant that sizes nothing may be meant to wrap"},
    {DwarfedSize, "dwarfed-size", "a larger size beside it overflows or outgrows memory first"},
    {WholeRecord, "whole-record", "neighbouring accesses use the rest of each sector"},
    {SmallArray, "small-array", "a stack frame this small costs too little to mention"},
    {SameCause, "same-cause", "its cause is judged at another place"},
    {OtherCheck, "other-check", "it is another check's to report"},
});

std::string_view nameOf(Exemption exemption) {
  return std::ranges::find(entries, exemption, &Entry::exemption)->name;
}

} // namespace

Reason exempt(Exemption exemption, SiteId site) {
  return {Reason::Exempt, std::string(nameOf(exemption)), site};
}

Provenance excused(Provenance provenance, Exemption exemption) {
  return {provenance.harm, Ground::OutOfSight, nameOf(exemption)};
}

std::string_view reasonForExemption(std::string_view name) {
  const auto *found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? std::string_view() : found->reason;
}

} // namespace warplint
