// What a walk saw happen. Events own all that a check needs and point nowhere into Clang's tree.
#pragma once

#include "cuda/Api.h"
#include "cuda/Torch.h"
#include "engine/trace/DeviceEvents.h"

#include <string>
#include <variant>
#include <vector>

namespace warplint {

/// A tensor whose elements some work is given, as it is on the way to that work.
struct TensorArgument {
  enum Layout : uint8_t {
    Contiguous, ///< It was made so.
    Checked,    ///< It comes from a caller, and the code tests it or makes it contiguous.
    Unchecked,
    Permuted, ///< Its elements fill their storage, in another order.
    Gapped,   ///< It skips or repeats elements of its storage.
    Handled,  ///< The code reads its strides.
    Unknown,
  };
  ObjectId storage = 0;
  /// Of the storage, in bytes. No term where the work is not told what decides that.
  Term size;
  Layout layout = Unknown;
  /// Where its pointer was taken, and where the view was made that has this layout.
  SiteId takenAt = 0;
  FrameId takenIn = 0;
  SiteId viewedAt = 0;
  const ElementType *held = nullptr;
  /// What a kernel's parameter points to, if that is a type of PyTorch's.
  const ElementType *readAs = nullptr;
};

/// What goes to a stream, or is about one.
struct Work : Event {
  Term stream;
  /// The one that is current when it is issued.
  Term device;
  /// It does not run, but becomes a node of a graph, which stands in for the stream.
  bool isNode = false;
  std::vector<TensorArgument> tensors;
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
  /// The call was given a null pointer to put it in.
  bool isKeptNowhere = false;
  bool isStreamOrdered = false;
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
struct Reset : Event {
  /// The device whose memory, streams and events end. No term if it is not known which do.
  Term device;
};

/// Memory that some work has been given ends with its scope or its owner.
struct Expire : Event {
  ObjectId object = 0;
};

/// The walk's entry returns, or the program exits in success.
struct Leave : Event {
  Term device;
};

/// The host reads a clock.
struct ReadClock : Event {};

/// What a call asks of one of its arguments.
struct Demand : Event {
  enum Kind : uint8_t {
    LeadingDimension, ///< At least `needed`.
    Pitch,            ///< The same.
    PlanType,         ///< Just `needed`.
    Scalar,           ///< A pointer to the side that the pointer mode `needed` says.
    WorkspaceQuery,   ///< `value` is the size that it answers.
    Workspace,        ///< `value` bytes, at `needed`.
    CurrentDevice,    ///< It asks about the device `value`, a literal, while `needed` is current.
  };
  Kind kind = LeadingDimension;
  std::string function;
  std::string_view parameter;
  SiteId argument = 0;
  Term value;
  Term needed;
};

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
  /// It is made by the destructor of a static object; and any failure of it stops the program.
  bool isAtExit = false;
  bool isFatal = false;
  /// Where the value was thrown away, if that was by ignoring a call's result.
  SiteId droppedAt = 0;
};

/// A copy, or a fill if it has no source.
struct Copy : Work {
  std::string function;
  Term destination;
  Term source;
  /// From the first byte touched to the last, so rows count with their pitch.
  Term destinationBytes;
  Term sourceBytes;
  std::optional<Direction> direction;
  bool isAsync = false;
  /// One stretch of bytes, and not rows.
  bool isContiguous = true;
  bool ordersDevices = false;
  SizeHints hints;
};

/// Work that a library queues.
struct LibraryWork : Work {
  struct Operand {
    Term pointer;
    /// It touches all of the first `bytes`, and the last of the first `span`. No terms if not
    /// known.
    Term bytes;
    Term span;
    /// With neither, it may do either.
    bool reads = false;
    bool writes = false;
    std::string_view name;
  };
  std::string function;
  std::vector<Operand> operands;
  /// It runs a function of the program's on the host.
  bool isCallback = false;
  /// It may touch other memory too.
  bool isPartial = false;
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

struct Launch : Work {
  std::string kernel;
  ObjectId function = 0;
  Dim3 grid;
  Dim3 block;
  Term sharedBytes;
  SiteId gridSite = 0;
  SiteId blockSite = 0;
  /// The kernel's `__launch_bounds__`.
  std::optional<int64_t> maxThreads;
  SiteId kernelSite = 0;
  /// The launch was a call that returns its own status.
  bool returnsStatus = false;
  /// Nothing if that is not known.
  std::optional<bool> isCooperative = false;
  /// The blocks of a cluster; ones without clusters.
  Dim3 cluster;
  /// It may start while the kernel before it in its stream still runs.
  bool startsEarly = false;
  /// Its condition, in the terms that what is known of its tensors has put its values in.
  Term tensorPath;
  /// The number of a tensor's elements, if the grid comes from one.
  Term tensorCount;
  std::vector<Binding> bindings;
  /// Pointers that lie in its buffers; `parameter` is where the kernel finds each.
  std::vector<Binding> stored;
  /// Numbers the walk of the kernel that this launch binds; see Trace::kernelOf.
  std::optional<size_t> instance;

  /// The condition to hold its shape and its arguments against.
  Term path() const { return tensorPath.exists() ? tensorPath : condition; }
};

/// A kernel is allowed more dynamic shared memory than the default.
struct SharedOptIn : Event {
  Term kernel;
  Term bytes;
};

/// Ordering between streams, events and the host.
struct StreamOp : Work {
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
    Allocate,
    ChangeGraph,
    ChangeCaptureMode,
    SetDevice,
    FetchStream, ///< The program asks PyTorch for the current stream.
  };
  Kind kind = Enqueue;
  /// Also the graph that a capture or an instantiation makes, or the buffer that is made or freed.
  Term event;
  /// The graph that is instantiated, changed or launched. No term for a change to any.
  Term graph;
  /// For a query, its status: it waits only if the program looks at that.
  Term query;
  std::string function;
  /// A wait that the call may make on the side, for any device.
  bool isIncidental = false;
  /// A record that a graph repeats at each launch.
  bool isExternal = false;
  /// A capture whose mode is, or may be, the relaxed one.
  bool isRelaxed = false;
};

/// Code ran that the walk cannot see, which may have waited for the device.
struct Unseen : Event {
  /// The program's own code, which may also have read the last error.
  bool isUserCode = false;
};

using AnyEvent = std::variant<Allocate, Release, Pass, Escape, Overwrite, Keep, Lose, Reset, Status,
                              Copy, Launch, StreamOp, Unseen, Access, OutOfLineUse, Barrier, WarpOp,
                              SharedOptIn, AsyncStep, Collective, Repeat, ThreadExit, PointerCast,
                              NarrowArithmetic, Promotion, LibraryWork, Demand, Expire, Leave,
                              ReadClock, Signal, Fence, GridOrder, Assembly>;

inline const Event &baseOf(const AnyEvent &event) {
  return std::visit([](const Event &base) -> const Event & { return base; }, event);
}

/// Whether the event may order the accesses of any two threads of a block.
inline bool mayOrderBlock(const AnyEvent &event) {
  const auto *barrier = std::get_if<Barrier>(&event);
  return (barrier != nullptr && barrier->scope >= Barrier::Block) ||
         std::holds_alternative<Signal>(event);
}

/// Null for any other event.
inline const Work *workOf(const AnyEvent &event) {
  return std::visit(
      []<typename Kind>(const Kind &one) -> const Work * {
        if constexpr (std::is_base_of_v<Work, Kind>)
          return &one;
        return nullptr;
      },
      event);
}

} // namespace warplint
