// What looks like a fault, but is of a kind that programs do on purpose. An exemption is applied
// after detection and by name, so `warplint why` can tell which one kept a line quiet.
#pragma once

#include "engine/decide/Provenance.h"
#include "engine/trace/Reason.h"

namespace warplint {

enum class Exemption : uint8_t {
  // In host code
  FailingPath,
  Teardown,
  ClearedError,
  CheckedNext,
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
  RelaxedCapture,
  PeerAccess,
  DeviceAtEntry,
  OrderedAnyway,
  TimedQueueing,
  ToleratedUnloading,
  StridesRead,
  UnreadResult,
  // In kernels
  SameValueStore,
  SearchHit,
  RaisedFlag,
  ClampedRead,
  LookBeforeAtomic,
  ShuffleBetween,
  LookAtNeighbour,
  VolatileAccess,
  MemoryProtocol,
  OneLeader,
  OwnRange,
  FinishedThread,
  DroppedValue,
  WholeTiles,
  PaddedBuffer,
  SpareDispatchArm,
  OneWriter,
  OwnElement,
  HashConstant,
  DwarfedSize,
  WholeRecord,
  SmallArray,
  SameCause,
  OtherCheck,
};

/// The unknown that a fault of this kind becomes.
Reason exempt(Exemption exemption, SiteId site = 0);
/// For an exemption that only makes a fault less likely: it stays, as advice.
Provenance excused(Provenance provenance, Exemption exemption);
/// Why the exemption of this name exists, as a clause. Empty if there is none.
std::string_view reasonForExemption(std::string_view name);

} // namespace warplint
