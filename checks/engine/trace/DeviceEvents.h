// The events of device code. The host makes accesses and narrow arithmetic too.
#pragma once

#include "engine/trace/Event.h"

#include <string>
#include <vector>

namespace warplint {

/// What carries out an access. All but the thread itself take from the access's event up to the
/// AsyncStep or Signal that waits for them.
enum class Engine : uint8_t {
  Thread,
  Copy,   ///< `cp.async`.
  Bulk,   ///< Bulk and tensor copies.
  Matrix, ///< `wgmma`.
};
inline constexpr size_t engineCount = 4;

struct Access : Event {
  enum Kind : uint8_t { Read, Write, Atomic };
  Kind kind = Read;
  ObjectId object = 0;
  Term offset;
  /// In a shared array of rows, how far the last subscript goes into its row, in bytes. No term if
  /// the address was made in another way.
  Term column;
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
  Engine engine = Engine::Thread;
  /// The block of the cluster whose shared memory it is. No term for the thread's own.
  Term rank;
  /// How many loops that a compiler cannot unroll are around it.
  unsigned loopDepth = 0;
  /// Made by a library function, in instructions of its own choice.
  bool isBulk = false;
  /// One such instruction, which the banks serve as it stands: `ldmatrix`, `stmatrix`,
  /// `cp.async.ca`.
  bool isOneRequest = false;
  /// MPI may take device memory too.
  bool isByMpi = false;

  bool writes() const { return kind != Read; }
  bool isAsync() const { return engine != Engine::Thread; }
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
  /// `Unknown` is code that may order any of the block's accesses, or none; if `Partial`, a
  /// semaphore.
  enum Scope : uint8_t { Group, Block, Grid, Unknown };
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

/// Closes a batch of an engine's work, or waits until only some batches are left.
struct AsyncStep : Event {
  Engine engine = Engine::Copy;
  /// No term for the close of a batch.
  Term batchesLeft;
};

/// A use of a barrier that has an identity and goes through phases.
struct Signal : Event {
  enum Medium : uint8_t {
    Memory, ///< An mbarrier, and what libraries build on one.
    Named,
    Cluster,
  };
  /// With what `amount` is.
  enum Kind : uint8_t {
    Init,    ///< The arrivals that end a phase.
    Join,    ///< Each thread adds one to those, before the first phase.
    Arrive,  ///< As how many each thread counts. At a named barrier, the threads that take part.
    Drop,    ///< An arrival that later phases go without.
    Expect,  ///< Bytes.
    Deliver, ///< The bytes of the `engine`'s copies, which the phase then waits for.
    Wait,    ///< The parity of the phase.
  };
  Medium medium = Memory;
  Kind kind = Arrive;
  Engine engine = Engine::Bulk;
  /// Every thread of a warp must come through this very instruction.
  bool isAligned = false;
  ObjectId object = 0;
  /// For a named barrier, its number.
  Term offset;
  /// As Access::rank.
  Term rank;
  /// No term for all threads, for bytes that are not known, and for the phase of the thread's own
  /// last arrival.
  Term amount;
  /// For a wait that may give up, its result.
  Term passes;
};

struct Fence : Event {
  enum Kind : uint8_t {
    Memory,
    Proxy,  ///< Between threads' accesses and those of the bulk and matrix engines.
    Matrix, ///< Between threads' use of registers and that of the matrix engine.
  };
  enum Scope : uint8_t { Block, Cluster, Device };
  Kind kind = Memory;
  Scope scope = Device;
  bool acquires = true;
  bool releases = true;
};

/// Programmatic dependent launch: a wait for the grid before, or leave for the next one to start.
struct GridOrder : Event {
  bool waits = true;
};

/// The events up to `end` are those of one `asm` statement.
struct Assembly : Event {
  uint32_t end = 0;
  bool isVolatile = false;
  bool clobbersMemory = false;
  bool readsClock = false;
  /// Its first instruction that does more than compute.
  std::string opcode;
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
  /// A number that the loop changes with no closed form. Only a simulation can follow it.
  struct Carry {
    /// The symbol for its value where an iteration begins, and its value where that one ends.
    Term during;
    Term next;
    /// The symbol for its value after the loop, and its value in the iteration that leaves.
    Term after;
    Term leaving;
  };
  std::vector<Carry> carries;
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

/// A 32-bit product or sum is converted to 64 bits, or overflows with constant operands; or a
/// tensor's count is cut to 32 bits.
struct NarrowArithmetic : Event {
  enum Kind : uint8_t {
    Overflows,
    Widened,
    WidenedOnPurpose, ///< By a cast, or into a 64-bit variable.
    Narrowed,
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

} // namespace warplint
