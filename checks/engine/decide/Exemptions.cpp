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
    {SameValueStore, "same-value-store", "nothing shows that the threads store different values"},
    {SearchHit, "search-hit", "the data is meant to let one thread find the key"},
    {RaisedFlag, "raised-flag", "each thread only looks at a flag before it raises it"},
    {ClampedRead, "clamped-read", "threads past the end read the last element and drop it"},
    {LookBeforeAtomic, "look-before-atomic", "the plain read only saves an atomic's work"},
    {LookAtNeighbour, "look-at-neighbour", "graph algorithms use a neighbour while it changes"},
    {VolatileAccess, "volatile-access", "'volatile' says that the value is meant to change"},
    {MemoryProtocol, "memory-protocol", "a fence or a polling loop may order the accesses"},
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
