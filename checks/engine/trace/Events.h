// What a walk saw happen. Events own all that a check needs and point nowhere into Clang's tree.
#pragma once

#include "cuda/Api.h"
#include "engine/symbolic/TermPool.h"
#include "engine/trace/Reason.h"

#include <string>
#include <variant>
#include <vector>

namespace warplint {

/// An index into the frames of the Trace. Zero is "none".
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
  /// It is about one of several objects, and something that is not fixed decides which.
  bool isDoubtful = false;
};

/// What the argument that gives a size says of itself.
struct SizeHints {
  /// Of what the buffer holds; zero if that is not known.
  int64_t elementSize = 0;
  /// It was computed from a `sizeof`.
  bool countsBytes = false;
  /// It is a container's length, or is multiplied by a `sizeof` elsewhere.
  bool countsElements = false;
  /// It has `sizeof` of the pointer, where that of an element is another number.
  bool measuresPointer = false;
  SiteId site = 0;
};

struct Allocate : Event {
  SizeHints hints;
  /// The variable that the pointer goes into, if that is one place.
  Term keptAt;
  ObjectId object = 0;
  std::string_view allocator;
  std::string_view releasedBy;
};

struct Release : Event {
  ObjectId object = 0;
  Term offset;
  std::string function;
  /// What that function is for.
  Space space = Space::Host;
};

/// A buffer or a handle is given to a CUDA call that does not keep it.
struct Pass : Event {
  ObjectId object = 0;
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

/// A new buffer is put into a field of a plain structure; Object::field says which.
struct Keep : Event {
  ObjectId object = 0;
  /// The call that names the field. It may give its address to another, which stores.
  FrameId namedIn = 0;
  /// What the field pointed to, if that is one object.
  std::optional<ObjectId> replaced;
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
  /// Every path from it ends in an error return, a failing exit or a throw.
  bool leadsToFailure = false;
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
  /// One stretch of bytes, and not rows.
  bool isContiguous = true;
  SizeHints hints;
};

/// What a kernel's parameter stands for in one launch.
struct Binding {
  /// A variable of the kernel's walk, or a pointer to one of its objects.
  Term parameter;
  Term argument;
  std::string name;
  /// Only for a walk's own parameters: the kernel looks at it.
  bool isRead = true;
};

struct Launch : Event {
  std::string kernel;
  ObjectId function = 0;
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
  /// Pointers that lie in its buffers; `parameter` is where the kernel finds each.
  std::vector<Binding> stored;
  /// Numbers the walk of the kernel that this launch binds; see Trace::kernelOf.
  std::optional<size_t> instance;
};

/// A kernel is allowed more dynamic shared memory than the default.
struct SharedOptIn : Event {
  Term kernel;
  Term bytes;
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
    Instantiate,
    LaunchGraph,
    Free,
  };
  Kind kind = Enqueue;
  Term stream;
  /// Also the graph that a capture or an instantiation makes, or the buffer that is freed.
  Term event;
  /// The graph that is instantiated or launched.
  Term graph;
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
  /// What a write stores, or a read gives. No term where that is not one scalar.
  Term value;
  /// What an atomic addition gives.
  Term old;
  /// What the instruction demands of the address; zero if that is not known.
  int64_t alignment = 0;
  bool isVolatile = false;
  /// An atomic that the host may race with on purpose.
  bool isSystemWide = false;
  /// An atomic that holds only against the threads of its own block.
  bool isBlockWide = false;
  /// An atomic that stores its operand whatever the old value is.
  bool isExchange = false;
  /// A write that lands at some time up to the AsyncStep that waits for it.
  bool isAsync = false;
  /// How many loops that a compiler cannot unroll are around it.
  unsigned loopDepth = 0;
  /// Made by a library function, in instructions of its own choice.
  bool isBulk = false;
  /// MPI may take device memory too.
  bool isByMpi = false;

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
  /// `Unknown` is code that may order any of the block's accesses, or none.
  enum Scope : uint8_t { Fence, Group, Block, Grid, Unknown };
  Scope scope = Block;
  /// For a group, how many neighbouring threads it has at most.
  int64_t groupSize = 0;
  /// Whether it orders the accesses of all those threads; of those that come; or, as a shuffle or a
  /// vote, only happens to do so on today's GPUs.
  enum Strength : uint8_t { Whole, Partial, Incidental };
  Strength strength = Whole;
};

struct WarpOp : Event {
  enum Kind : uint8_t { Vote, Shuffle, ShuffleUp, ShuffleDown, ShuffleXor };
  Kind kind = Vote;
  std::string function;
  Term mask;
  /// For a shuffle: the value given, the lane or distance, and the lanes of a segment.
  Term value;
  Term operand;
  Term width;
};

/// Closes a batch of asynchronous copies, or waits until only some batches are left.
struct AsyncStep : Event {
  /// No term for the close of a batch.
  Term batchesLeft;
};

/// A block-wide primitive of CUB works in its storage.
struct Collective : Event {
  std::string function;
  ObjectId storage = 0;
  Term offset;
};

/// The events up to `end` are one iteration of a loop in device code.
struct Repeat : Event {
  uint32_t end = 0;
  Term iteration;
  /// Where the iteration is entered, and where it leads on to the next.
  Term enters;
  Term continues;
  /// How many iterations run. No term if the loop's test alone does not say.
  Term trips;
  /// Stand for "every earlier iteration went on", in the conditions of the events.
  std::vector<Term> premises;
  /// False if later iterations use other objects than the events name.
  bool isSteady = true;
};

/// Threads leave the kernel.
struct ThreadExit : Event {
  /// By a failed assertion or a trap, which the program means never to happen.
  bool isFailure = false;
};

/// A pointer is cast to one whose pointee needs a stricter alignment.
struct PointerCast : Event {
  ObjectId object = 0;
  int64_t alignment = 0;
};

/// A 32-bit product or sum is converted to 64 bits, or overflows with constant operands.
struct NarrowArithmetic : Event {
  enum Kind : uint8_t {
    Overflows,
    Widened,
    WidenedOnPurpose, ///< By a cast, or into a 64-bit variable.
  };
  Kind kind = Widened;
  Term value;
  /// The same arithmetic in 64 bits.
  Term exact;
};

/// A `double` literal takes `float` arithmetic into double precision.
struct Promotion : Event {
  SiteId literal = 0;
};

using AnyEvent = std::variant<Allocate, Release, Pass, Escape, Overwrite, Keep, Lose, Reset, Status,
                              Copy, Launch, StreamOp, Unseen, Access, OutOfLineUse, Barrier, WarpOp,
                              SharedOptIn, AsyncStep, Collective, Repeat, ThreadExit, PointerCast,
                              NarrowArithmetic, Promotion>;

inline const Event &baseOf(const AnyEvent &event) {
  return std::visit([](const Event &base) -> const Event & { return base; }, event);
}

} // namespace warplint
