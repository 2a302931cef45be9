// What each call of the runtime and driver APIs does. Their names appear here and in no check.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplint {

/// Where an object lives, or what kind of handle it is.
enum class Space : uint8_t {
  Unknown, ///< Behind a pointer that came from out of sight.
  Host,    ///< Pageable.
  Pinned,
  Managed,
  Device,
  Pool, ///< Stream-ordered device memory.
  Shared,
  Local,
  Constant,
  Heap, ///< From `malloc` or `new` in a kernel.
  Stream,
  Event,
  Handle, ///< Of a graph, an array, a texture or a library.
  Function,
};

std::string_view nameOf(Space space);
/// The memory that CUDA allocates, and that the program must give back.
bool isCudaMemory(Space space);
bool isHandle(Space space);

enum class Effect : uint8_t {
  Plain, ///< Fills its outputs or changes a setting; it neither waits nor keeps an argument.
  Keep,  ///< Keeps or gives up its arguments, in a way that is not followed.
  Allocate,
  Release,
  Copy, ///< Or a fill, when it has no source.
  Copy3D,
  FillWithConfig,
  Transfer, ///< Writes its buffers, to an extent that is not followed. With no stream it may wait.
  Register,
  Alias, ///< Gives another name for its resource.
  Launch,
  LaunchWithConfig,
  Enqueue, ///< Work that changes no buffer. With no roles, its stream comes last.
  CallBack,
  LaunchGraph,
  UpdateGraph, ///< Its resource takes the nodes of its graph.
  ChangeGraph, ///< A node is changed or taken out.
  RecordEvent,
  StreamWaitsForEvent,
  Wait, ///< For its event, else its stream, else the device.
  Query,
  ReadEventTime,
  BeginCapture,
  EndCapture,
  ChangeCaptureMode,
  Reset,
  SetDevice,
  GetDevice,
  ChangeContext, ///< Any device may be current afterwards.
  EnablePeer,
  GetLastError,
  PeekAtLastError,
  GetProperties,
  GetAttribute,
  SetKernelAttribute,
  SetStreamOfHandle,
  GetStreamOfHandle,
  SetPointerMode,
};

enum class Role : uint8_t {
  Other,
  Out,
  OutPitch,
  Resource,
  Bytes,
  Rows,
  Destination,
  DestinationPitch,
  DestinationOffset,
  Source,
  SourcePitch,
  SourceOffset,
  Direction,
  Stream,
  Event,
  EarlierEvent,
  Flags,
  Attribute,
  Kernel,
  Grid,
  Block,
  Arguments,
  SharedBytes,
  Config,
  Graph,
  Device,
  Pool,
  /// Of a transform's plan: the length of its last axis, and a factor of how many such rows it has.
  Length,
  Repeats,
  /// The address of the handle to release.
  ResourceAddress,
};

/// The values of cudaMemcpyKind.
enum class Direction : uint8_t { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Inferred };

struct ApiCall {
  std::string_view name;
  Effect effect;
  /// What each argument is, in order.
  std::vector<Role> roles;
  Space space = Space::Unknown;
  /// The call that gives back what this one allocates.
  std::string_view releasedBy;
  /// What a handle is called in messages.
  std::string_view noun;
  std::optional<Direction> direction;
  /// The size of what `Role::Bytes` counts.
  int64_t unit = 1;
  /// Its work does not run, but becomes a node of its graph, or takes the place of one.
  enum Node : uint8_t { NoNode, NewNode, ChangedNode };
  Node node = NoNode;
  /// A capture that is not relaxed forbids it, whichever stream captures.
  bool isUnsafeInCapture = false;
  bool isCooperative = false;
  /// It is ordered with all work on the two devices that it copies between.
  bool ordersDevices = false;
  /// A reset that ends the current device's memory, streams and events.
  bool endsResources = false;

  std::optional<size_t> indexOf(Role role) const;
};

const std::vector<ApiCall> &apiCalls();
/// Version suffixes such as `_v2` and `_ptsz` are ignored.
const ApiCall *findApiCall(std::string_view name);
std::string_view withoutVersionSuffix(std::string_view name);

/// A function or macro of the project, as its configuration describes it.
struct ProjectFunction {
  enum Kind : uint8_t { Allocates, Releases, Waits, ChecksErrors };
  Kind kind = Allocates;
  /// With as many of its namespaces and classes as tell it apart.
  std::string name;
  Space space = Space::Device;
  std::string releasedBy;

  bool isNamed(std::string_view qualifiedName) const {
    return qualifiedName == name || qualifiedName.ends_with("::" + name);
  }
};

enum class StatusKind : uint8_t { None, Runtime, Other };

/// Whether an enumeration, named by its tag or typedef, is the status of a CUDA API or library.
StatusKind statusKindOf(std::string_view enumeration);
/// True for the C names of CUDA and its libraries, such as `cublasSgemm`.
bool hasCudaPrefix(std::string_view function);

/// What the words in its name say of a call that the table lacks. The APIs have thousands, and name
/// them by these conventions.
enum class NameHint : uint8_t {
  Releases,
  KeepsArguments, ///< For a callback, or in a graph.
  Waits,
  Returns,   ///< Without waiting, though it is given a buffer.
  Inspects,  ///< Its buffer or handle may be dead.
  SpellsOut, ///< An error.
};
bool hasHint(std::string_view function, NameHint hint);

inline constexpr int64_t nonBlockingStreamFlag = 1;
inline constexpr int64_t legacyStreamHandle = 1;
inline constexpr int64_t perThreadStreamHandle = 2;
inline constexpr int64_t maxDynamicSharedAttribute = 8;
inline constexpr int64_t pageableAccessAttribute = 88;
inline constexpr int64_t relaxedCaptureMode = 2;
inline constexpr int64_t deviceLocation = 1;
inline constexpr std::string_view hostGeneratorNoun = "cuRAND host generator";

/// The layout of `cudaLaunchAttribute`, and the ids that matter.
namespace launch_attribute {
inline constexpr int64_t size = 72;
inline constexpr int64_t valueOffset = 8;
inline constexpr int64_t cooperative = 2;
inline constexpr int64_t cluster = 4;
inline constexpr int64_t earlyStart = 6;
inline constexpr int64_t programmaticEvent = 7;
inline constexpr int64_t completionEvent = 12;
} // namespace launch_attribute

} // namespace warplint
