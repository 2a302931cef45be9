// Everything that the evaluator learned about one file and the code that it calls.
// Checks read this and nothing else.
#pragma once

#include "cuda/Architecture.h"
#include "engine/trace/Events.h"
#include "finding/Location.h"

#include <deque>
#include <map>
#include <set>

namespace warplint {

/// A stretch of source text.
struct Site {
  Location location;
  /// As spelled, on one line; empty if it is long or comes from a macro's body.
  std::string text;
  /// The macro whose body holds it, if any.
  std::string macro;
  /// Its place in that body, if a NOLINT is near.
  std::optional<Location> inMacro;
  bool isInLibrary = false;
  /// The linted file whose module it is from.
  std::string_view source;
};

/// One call in a chain of calls.
struct Frame {
  FrameId caller = 0;
  SiteId callSite = 0;
  std::string function;
  /// What its first parameter that is a stream was given.
  Term stream;
};

/// Later than any event.
inline constexpr uint32_t never = UINT32_MAX;

struct Object {
  Space space = Space::Unknown;
  std::string name;
  SiteId site = 0;
  /// In bytes. No term where it is not known.
  Term size;
  /// For a declared array, its dimensions and the size of an element.
  std::vector<int64_t> extents;
  int64_t elementSize = 0;
  /// The pointer to it came out of an opaque value, so it may be another object in disguise.
  bool isOpaque = false;
  bool isNonBlockingStream = false;
  /// A `static` variable of a device function, with no memory space written on it.
  bool isStaticLocal = false;
  bool isDynamicShared = false;
  /// A variable outside any function; and one that no other file can name.
  bool isGlobal = false;
  bool isFileLocal = false;
  /// Pageable memory that was pinned afterwards; and pinned memory whose device address was taken.
  bool isRegistered = false;
  bool isMapped = false;
  /// For a handle, what it is called in messages.
  std::string_view noun;
  /// For an opaque object, the place that the pointer to it was read from, if that is one place.
  Term foundAt;
  /// For a structure that a caller out of sight passed to an entry function, its type.
  std::string_view record;
  /// The first field of a plain structure that it was put into or read from, as `record::field`;
  /// and whether the pointer has been stored anywhere since.
  std::string_view field;
  bool isCopied = false;
  /// On some path, code out of sight was given it.
  bool isHandedOn = false;
  /// The device that a buffer, a stream or an event belongs to.
  Term device;
  bool isTensor = false;
  /// The handle that stands for a tensor map; its size is that of the map's box.
  bool isTensorMap = false;
  bool isHostPool = false;
  /// Its bytes are undefined at first; or, for `__constant__` memory, have no initialiser.
  bool startsUnwritten = false;
  /// The pointer to it came from a variable, at `foundAt`, that nothing had set.
  bool isUnset = false;
  /// On any path, the order of the first event before which something other than a kernel may have
  /// written it; and of the first before which an opaque pointer may have come to point to it.
  uint32_t firstFilled = never;
  uint32_t firstAliased = never;

  /// A device variable whose address there the host has not asked for.
  bool isOnlySymbol() const {
    return isGlobal && !isMapped && (space == Space::Device || space == Space::Constant);
  }
};

inline std::string_view recordOf(std::string_view field) {
  return field.substr(0, field.rfind("::"));
}

/// A function that takes a plain structure and nothing else, frees, and allocates nothing.
struct CleanUp {
  std::string_view record;
  std::string function;
  SiteId site = 0;
  bool isOwn = false;
  /// It was not followed to its end, or gives the structure to code out of sight.
  bool mayFreeMore = false;
  /// The fields that it frees or gives away. An empty name is a buffer from anywhere else.
  std::set<std::string_view> released;
};

struct ThreadSpace {
  Dim3 threadIdx;
  Dim3 blockIdx;
  Dim3 blockDim;
  Dim3 gridDim;
  Dim3 clusterDim;

  Term lane() const { return rankOf(threadIdx, blockDim) % warpSize; }
};

/// The events from one starting point, in program order.
struct Walk {
  enum Kind : uint8_t {
    Main,
    Function,  ///< Returns to callers that are out of sight.
    Lifecycle, ///< A constructor, a method and the destructor.
    Kernel,
    DeviceFunction,
  };
  Kind kind = Function;
  std::string name;
  SiteId site = 0;
  std::vector<AnyEvent> events;
  /// False if a budget cut the walk short.
  bool isComplete = true;
  /// Code that it passed over, so that its events may not be all that happens.
  std::vector<Reason> gaps;
  /// The linted files that it took code from, first that of its entry.
  std::vector<std::string_view> sources;

  /// On the host, the device that is current at the start.
  Term device;
  /// For a function that a stream calls, where it is queued.
  SiteId calledBackAt = 0;

  ThreadSpace threads;
  /// Where device code prints, and where it follows a null pointer.
  std::vector<Event> prints;
  std::vector<Event> nullAccesses;
  /// Each parameter of a kernel, bound to itself.
  std::vector<Binding> parameters;
  /// Where each of those lies among the arguments.
  struct Slot {
    int64_t parameter = 0;
    int64_t offset = 0;
    ScalarType type;
  };
  std::vector<Slot> slots;
  /// The mangled name of a kernel.
  std::string symbol;
  bool isLaunched = false;
  /// The kernel as its compiler sees it, with nothing that only a launch supplies.
  bool isCompilerView = false;
  /// Walked only to get that view; other walks show how the kernel runs.
  bool isRepeat = false;
  /// A template that nothing instantiates, walked with guessed arguments.
  bool isGuessed = false;
  std::optional<int64_t> maxThreads;
  /// The integer variables of device code, to name things in messages.
  std::vector<std::pair<std::string, Term>> variables;

  bool isDevice() const { return kind == Kernel || kind == DeviceFunction; }

  template <typename Kind> std::vector<std::reference_wrapper<const Kind>> all() const {
    std::vector<std::reference_wrapper<const Kind>> found;
    for (const AnyEvent &event : events)
      if (const auto *wanted = std::get_if<Kind>(&event))
        found.emplace_back(*wanted);
    return found;
  }
};

using Extent = std::array<int64_t, 3>;

/// What the user says of kernels that have no launch in sight.
struct AssumedLaunch {
  std::optional<Extent> block;
  std::optional<Extent> grid;
};

/// A breach of the rules on where a function may run, which nvcc rejects too.
struct Misuse {
  enum Kind : uint8_t { HostCallFromDevice, KernelReturnsValue, KernelCalledPlainly };
  Kind kind = HostCallFromDevice;
  SiteId site = 0;
  SiteId declaration = 0;
};

struct Origin {
  enum Kind : uint8_t { Call, Loop, Assembly, Limit, Approximation };
  Kind kind = Call;
  SiteId site = 0;
  /// For the last two, a phrase such as "is too large to follow".
  std::string_view phrase;
};

struct Trace {
  TermPool terms;
  Architecture architecture;
  /// Stream 0 means each thread's own stream, which does not order itself against others.
  bool hasPerThreadDefaultStream = false;
  /// A file that calls this one looks at the last error after calls that its walks did not follow.
  bool areCallsChecked = false;
  AssumedLaunch assumed;
  /// The most elements that the user says an input has.
  std::optional<int64_t> largestInput;
  std::vector<ProjectFunction> projectFunctions;
  std::vector<Misuse> misuses;
  std::vector<Site> sites{Site{}};
  std::vector<Frame> frames{Frame{}};
  std::deque<Object> objects;
  std::deque<Walk> walks;
  /// Launch::instance to an index of `walks`. Instances that sampling passed over are absent.
  std::map<size_t, size_t> instanceWalks;
  /// From any file, for the structures that the walks put buffers into.
  std::vector<CleanUp> cleanUps;
  /// Conditions under which the program stops, and that later events' conditions leave out.
  std::vector<Term> deadEnds;
  /// The answers to whether the GPU can reach pageable memory.
  std::vector<Term> pageableAccess;
  /// Some walk lets one device reach another's memory.
  bool enablesPeers = false;
  /// Where each 32-bit product that is no constant was first computed.
  llvm::DenseMap<Term, SiteId> products;
  /// Where opaque values come from.
  llvm::DenseMap<Term, Origin> origins;
  /// Kernels as written in the source, and how many of them were walked to their end.
  unsigned kernels = 0;
  unsigned kernelsAnalysed = 0;
  std::vector<std::string> remarks;
  /// Functions, launches and instances that a cap kept from being walked.
  std::vector<Reason> skipped;

  /// In bytes, for a buffer that the work is given. No term where it is not known.
  Term sizeOf(ObjectId object, const Work &work) const {
    const auto tensor = std::ranges::find(work.tensors, object, &TensorArgument::storage);
    return tensor != work.tensors.end() ? tensor->size : objects[object].size;
  }

  const Walk *kernelOf(const Launch &launch) const {
    const auto found = launch.instance ? instanceWalks.find(*launch.instance) : instanceWalks.end();
    return found == instanceWalks.end() ? nullptr : &walks[found->second];
  }
};

/// The trace as text, for `--dump-trace`.
std::string dump(const Trace &trace);

} // namespace warplint
