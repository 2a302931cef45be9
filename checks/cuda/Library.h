// What the functions of libraries do, by their qualified names: C and C++, CUDA's intrinsics,
// cooperative groups, CUB and PyTorch. The runtime and driver APIs are in Api.h, and the libraries
// that queue work in Routines.h.
#pragma once

#include "cuda/Torch.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace warplint {

/// `Standard` and `C` take in the toolkit's own headers. `Other` is whatever else is on a system
/// path, and the part of libcu++ that is not in the C++ standard.
enum class Library : uint8_t { C, Standard, Cuda, Thrust, Cub, Groups, Other };

namespace model {

enum class General : uint8_t {
  Walked, ///< Its body is simple, and is entered.
  Plain,  ///< It uses the memory that it is given, and orders nothing.
  Identity,
  Assume,
  CopyBytes,
  SetBytes,
};

enum class Arithmetic : uint8_t {
  Min,
  Max,
  Clamp,
  Saturate,
  Abs,
  Mul24,
  Ceil,
  Floor,
  Sqrt,
  Log2,
  Pow
};

enum class Heap : uint8_t { Allocate, AllocateArray, Free };

enum class Host : uint8_t {
  Borrows, ///< It uses its arguments only while the call lasts.
  Keeps,
  Prints, ///< It borrows, and writes to no argument.
  ReadsInput,
  ComparesText,
  Waits,
  Joins, ///< It waits for another thread, which has run the program's own code.
  KeepsForExit,
  ReadsClock,
  Exits,
};

enum class Vector : uint8_t {
  Assign,
  Size,
  IsEmpty,
  Element,
  Data,
  Back,
  Begin,
  End,
  Append,
  RemoveLast,
  Swap,
  Resize,
  Clear,
  Reserve,
  Other,
};

/// A smart pointer.
enum class Owner : uint8_t { Adopt, Get, IsSet, Element, Release };

/// Thrust's vectors, and its classes that wrap one raw pointer.
enum class Thrust : uint8_t { MakeVector, Size, Begin, End, Element, Wrap, Convert, Unwrap };

/// Thrust's execution policy for a stream.
enum class Policy : uint8_t { OnStream };

enum class Optional : uint8_t { Assign, HasValue, Value, ValueOr, Reset };

/// Between two iterators of a vector, or two `type_info`.
enum class Comparison : uint8_t { Equal, Unequal, Less };

/// Indices are of arguments. The size is the product of `factors`, or unknown if there are none.
struct BufferUse {
  size_t buffer = 0;
  bool isWritten = false;
  std::vector<size_t> factors;
};

struct Buffers {
  enum Kind : uint8_t { Plain, Input, Mpi };
  std::vector<BufferUse> uses;
  Kind kind = Plain;
};

/// What each argument of a standard algorithm is. The first starts its range.
struct Algorithm {
  enum Part : uint8_t {
    Read,
    Written,
    End,
    Count,
    SecondRead,
    Output,      ///< Gets an element for each of the range's.
    ShortOutput, ///< Gets some.
    Changed,     ///< Read, and then written.
    SecondChanged,
    SecondReadOrOutput, ///< The output, unless another iterator follows.
  };
  std::vector<Part> parts;
};

enum class Device : uint8_t {
  Trap,
  ConvertAddress,
  Load,
  VolatileLoad,
  Store,
  AdvanceGenerator,
  DrawUniform, ///< Advances the generator, and gives a number above 0 and up to 1.
  WriteSurface,
  LoadFragment,
  StoreFragment,
  AtomicObject,
};

struct Atomic {
  enum Kind : uint8_t { Load, Exchange, Addition, Update };
  enum Reach : uint8_t { Block, Device, System };
  /// What each argument after the address is.
  enum Part : uint8_t { Other, Operand, OperandAt, ExpectedAt, ResultAt, Order, Scope };
  Kind kind = Update;
  /// Unless an argument says otherwise.
  Reach reach = Device;
  std::vector<Part> parts;
};

enum class Sync : uint8_t {
  BlockBarrier,
  MayOrder,
  Semaphore,
  BlockPrimitive,
  WarpPrimitive,
};

enum class Fence : uint8_t {
  Block,
  Cluster,
  Device,
  ByOrder, ///< Takes a memory order, and perhaps a scope.
  ByTags,  ///< Takes the tags of `cuda::ptx`.
  Proxy,
  Other, ///< Orders nothing that is followed.
};

/// A barrier with phases. One in memory is the object, or the first argument that is no tag.
enum class Phase : uint8_t {
  Init,
  Arrive,
  ArriveAndWait,
  ArriveAndDrop,
  ArriveExpecting,      ///< Takes the bytes,
  ArriveCountExpecting, ///< or a count and the bytes.
  Expect,
  ArriveOnCopies,
  CountCopiesAsArrival,
  Wait,
  WaitParity,
  TryWait,
  TryWaitParity,
  Handle,
  Nothing,
  NamedAligned,
  Named,
  ClusterArrive,
  ClusterWait,
  GridWait,
  GridRelease,
};

enum class Transfer : uint8_t {
  Primitive, ///< Of `cuda_pipeline.h`, as the next two.
  Commit,
  Wait,
  Async, ///< `memcpy_async`, in all its forms.
  AsyncWithBytes,
  GroupWait,
  Bulk,
  Tensor,
  BulkCommit,
  BulkWait,
};

/// `cuda::pipeline`.
enum class Pipeline : uint8_t { Make, Acquire, Commit, Wait, WaitPrior, Release, CommitTo };

enum class Cluster : uint8_t { Map, Rank, Size };

/// As an intrinsic it takes a mask first; as a method it works on its group.
enum class Warp : uint8_t { Vote, Shuffle, ShuffleUp, ShuffleDown, ShuffleXor };

enum class Group : uint8_t {
  Make, ///< Or converts, or assigns.
  MakeOfThread,
  Partition, ///< With a size that is no template argument.
  Sync,
  Collective,
  Broadcast, ///< The shuffle inside a collective.
  Elect,
  Rank,
  Size,
  MetaRank,
  MetaSize,
  BlockRank,
  Blocks,
  ThreadIndex,
  BlockIndex,
  GroupIndex,
  ThreadExtent,
  BlockExtent,
  GroupExtent,
  Arrive,
  Wait,
  MapShared,
};

} // namespace model

using Model =
    std::variant<model::General, model::Arithmetic, model::Heap, model::Host, model::Vector,
                 model::Owner, model::Thrust, model::Comparison, model::Buffers, model::Algorithm,
                 model::Device, model::Atomic, model::Sync, model::Warp, model::Group,
                 model::Policy, model::Optional, model::TensorHandle, model::TensorQuery,
                 model::TensorMaker, model::TensorView, model::TensorOperation, model::Setting,
                 model::List, model::Accessor, model::TorchRuntime, model::Fence, model::Phase,
                 model::Transfer, model::Pipeline, model::Cluster>;

struct LibraryRow {
  /// A qualified name, without inline namespaces or template arguments. `{a,b}` lists variants, a
  /// last `/2` takes only the overloads with two parameters, and `*` is any member of a class.
  std::string_view names;
  Model model;
};

const std::vector<LibraryRow> &libraryRows();
/// The part of those that is about PyTorch.
std::vector<LibraryRow> torchRows();
/// The part that is about fences, barriers with phases and asynchronous copies.
std::vector<LibraryRow> orderRows();
/// The names that a row's `{a,b}` stand for.
std::vector<std::string> variantsOf(std::string_view names);
/// `scope` is empty or ends in `::`. Null if the function has no model.
const Model *findModel(std::string_view scope, std::string_view name, size_t parameters);
bool isWalked(const Model *model);
/// Whether a call may wait for the device, or synchronise threads.
bool mayOrderAccesses(const Model &model);

/// Of a scope that is not the global one.
Library libraryOfScope(std::string_view scope);
/// False for the libraries that take too long to parse, among those that are `Library::Other`.
bool isWorthParsing(std::string_view scope);

/// `Any` is the class that every group converts to.
enum class GroupKind : uint8_t { None, Any, Block, Grid, Tile, Slice, Coalesced, Cluster, Other };

/// For a class of cooperative groups, by its own name.
GroupKind groupKindOf(std::string_view className);
/// Whether whoever is given an object of this class, by its qualified name, can wait with it: a
/// stream, an event, a barrier or their like.
bool isMeansToWait(std::string_view className);
/// For the state of a generator of cuRAND that belongs to one thread.
bool isGeneratorState(std::string_view className);
/// The state of MTGP, which the threads of a block share.
bool isSharedGeneratorState(std::string_view className);

} // namespace warplint
