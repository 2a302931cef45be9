// Faults of host code that programs commit on purpose. Each is applied after detection.
#pragma once

#include "engine/trace/Reason.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace warplint {

enum class HostExemption : uint8_t {
  FailingPath,
  Teardown,
  ClearedError,
  ConditionalCheck,
  EarlyExit,
  LazyCache,
  CudaAwareMpi,
  PageableAccess,
  KindChosenElsewhere,
  Signalling,
  ZeroDefault,
  SerialBlock,
  SmallJob,
  DispatchArm,
  TailLaunch,
  InclusiveGuard,
};

struct HostExemptionEntry {
  HostExemption exemption;
  std::string_view name;
  std::string_view reason;
};

inline constexpr auto hostExemptions = std::to_array<HostExemptionEntry>({
    {HostExemption::FailingPath, "failing-path",
     "a release on a path that is already failing has no better error to report"},
    {HostExemption::Teardown, "teardown", "a destructor or a deleter cannot pass a failure on"},
    {HostExemption::ClearedError, "cleared-error", "the last error is read only to clear it"},
    {HostExemption::ConditionalCheck, "conditional-check",
     "a program may check its launches only on some paths, as when debugging"},
    {HostExemption::EarlyExit, "early-exit",
     "a program that exits early, and cleans up otherwise, has forgotten nothing"},
    {HostExemption::LazyCache, "lazy-cache",
     "a buffer that is made on demand and kept in a global lasts for the whole run"},
    {HostExemption::CudaAwareMpi, "cuda-aware-mpi", "an MPI library may take device memory"},
    {HostExemption::PageableAccess, "pageable-access",
     "the program has asked whether the GPU can reach pageable memory"},
    {HostExemption::KindChosenElsewhere, "kind-chosen-elsewhere",
     "code out of sight picks the copy's kind, and may know the pointers"},
    {HostExemption::Signalling, "signalling",
     "a volatile or system-wide access is meant to be seen while a kernel runs"},
    {HostExemption::ZeroDefault, "zero-default",
     "a default of zero marks an option that must be given"},
    {HostExemption::SerialBlock, "serial-block", "a block of one thread does serial work"},
    {HostExemption::SmallJob, "small-job",
     "a single block that is smaller than a warp has little to do"},
    {HostExemption::DispatchArm, "dispatch-arm",
     "a dispatch on the block size has an arm for each small size too"},
    {HostExemption::TailLaunch, "tail-launch",
     "another launch on the same buffer may do the last items"},
    {HostExemption::InclusiveGuard, "inclusive-guard",
     "a guard such as 'i <= n' admits one item too many; the grid is right"},
});

inline Reason exempt(HostExemption exemption, SiteId site = 0) {
  const auto *entry = std::ranges::find(hostExemptions, exemption, &HostExemptionEntry::exemption);
  return {Reason::Exempt, std::string(entry->name), site};
}

} // namespace warplint
