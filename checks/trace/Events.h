// What a walk saw happen. Events own all that a check needs and point nowhere into Clang's tree.
#pragma once

#include "cuda/Api.h"
#include "symbolic/TermPool.h"

#include <string>
#include <variant>
#include <vector>

namespace warplint {

/// Indices into the tables of the Trace. Zero is "none" for sites and frames.
using SiteId = uint32_t;
using FrameId = uint32_t;

using Dim3 = std::array<Term, 3>;

inline Term volumeOf(const Dim3 &extent) { return extent[0] * extent[1] * extent[2]; }

inline Term rankOf(const Dim3 &index, const Dim3 &extent) {
  return index[0] + (extent[0] * (index[1] + (extent[1] * index[2])));
}

struct Event {
  /// The position in its walk.
  uint32_t order = 0;
  SiteId site = 0;
  FrameId frame = 0;
  /// When the event happens, counted from the start of the walk.
  Term condition;
};

struct Allocate : Event {
  ObjectId object = 0;
  const ApiCall *api = nullptr;
};

struct Release : Event {
  ObjectId object = 0;
  Term offset;
  std::string function;
};

/// Code out of sight was given the object, and may free, keep, fill or wait for it.
struct Escape : Event {
  ObjectId object = 0;
};

/// A pointer to an allocation that is still held was replaced.
struct Overwrite : Event {
  ObjectId object = 0;
};

/// Control leaves a scope, and no pointer to the allocation is left.
struct Lose : Event {
  enum Way : uint8_t { Return, Iteration, ProgramExit, Destructor };
  ObjectId object = 0;
  Way way = Return;
};

/// The device is reset or its context destroyed.
struct Reset : Event {};

struct Status : Event {
  enum LastError : uint8_t { Ignores, Peeks, Clears };
  std::string function;
  Term value;
  StatusKind kind = StatusKind::Runtime;
  LastError lastError = Ignores;
  bool isUsed = false;
  /// The call was made while tearing down, where a failure cannot be passed on.
  bool isInDestructor = false;
  /// Where the value was thrown away, if that was by ignoring a call's result.
  SiteId droppedAt = 0;
};

/// A copy, or a fill if it has no source.
struct Copy : Event {
  std::string function;
  Term destination;
  Term source;
  /// From the first byte touched to the last, so rows count with their pitch.
  Term destinationBytes;
  Term sourceBytes;
  Term stream;
  std::optional<Direction> direction;
  bool isAsync = false;
};

/// What a kernel's parameter stands for in one launch.
struct Binding {
  /// A variable of the kernel's walk, or a pointer to one of its objects.
  Term parameter;
  Term argument;
  std::string name;
};

struct Launch : Event {
  std::string kernel;
  Dim3 grid;
  Dim3 block;
  Term sharedBytes;
  Term stream;
  SiteId gridSite = 0;
  SiteId blockSite = 0;
  /// The kernel's `__launch_bounds__`.
  std::optional<int64_t> maxThreads;
  SiteId kernelSite = 0;
  /// The launch was a call that returns its own status.
  bool returnsStatus = false;
  std::vector<Binding> bindings;
  /// Numbers the walk of the kernel that this launch binds; see Trace::kernelOf.
  std::optional<size_t> instance;
};

/// Ordering between streams, events and the host.
struct StreamOp : Event {
  enum Kind : uint8_t {
    Enqueue,
    Record,
    StreamWaitsForEvent,
    HostWaitsForStream,
    HostWaitsForEvent,
    HostWaitsForDevice,
    ReadEventTime,
    BeginCapture,
    EndCapture,
  };
  Kind kind = Enqueue;
  Term stream;
  Term event;
  /// For a query, its status: it waits only if the program looks at that.
  Term query;
};

/// Code ran that the walk cannot see, which may have waited for the device.
struct Unseen : Event {
  /// The program's own code, which may also have read the last error.
  bool isUserCode = false;
};

struct Access : Event {
  enum Kind : uint8_t { Read, Write, Atomic };
  Kind kind = Read;
  ObjectId object = 0;
  Term offset;
  /// In bytes. No term where the extent is not known.
  Term size;
  bool isVolatile = false;
  /// An atomic that the host may race with on purpose.
  bool isSystemWide = false;
  /// How many loops that a compiler cannot unroll are around it.
  unsigned loopDepth = 0;
  /// Made by a library function, in instructions of its own choice.
  bool isBulk = false;

  bool writes() const { return kind != Read; }
  int64_t width() const {
    return size.exists() ? static_cast<int64_t>(size.constant().value_or(0)) : 0;
  }
};

/// The address of a local object goes to a function that will not be inlined.
struct OutOfLineUse : Event {
  ObjectId object = 0;
  std::string function;
};

struct Barrier : Event {
  enum Scope : uint8_t { Fence, Group, Block, Grid };
  Scope scope = Block;
};

struct WarpOp : Event {
  std::string function;
  Term mask;
};

using AnyEvent = std::variant<Allocate, Release, Escape, Overwrite, Lose, Reset, Status, Copy,
                              Launch, StreamOp, Unseen, Access, OutOfLineUse, Barrier, WarpOp>;

} // namespace warplint
