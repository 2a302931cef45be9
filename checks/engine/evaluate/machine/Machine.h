// The state of one walk, and the operations on it that leave events in the trace. The tree walker
// and the models of library calls both drive it; it knows nothing of Clang.
#pragma once

#include "engine/evaluate/machine/Memory.h"
#include "engine/evaluate/machine/RuntimeState.h"
#include "engine/evaluate/machine/Tensors.h"
#include "engine/evaluate/machine/TypeInfo.h"
#include "engine/evaluate/machine/UnusedLoads.h"
#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Pointers.h"

#include <llvm/ADT/MapVector.h>

#include <cassert>

namespace warplint {

/// How an expression names the memory that it reads or writes.
struct Place {
  Term address;
  SiteId site = 0;
  bool isVolatile = false;
  bool isSystemWide = false;
  bool isBlockWide = false;
  bool isExchange = false;
  bool isByMpi = false;
  /// A member of a packed struct, which needs no alignment.
  bool isPacked = false;
};

class Machine {
public:
  explicit Machine(Trace &trace) : trace(trace), terms(trace.terms), memory(trace, state) {}

  Trace &trace;
  TermPool &terms;
  State state;
  Memory memory;
  RuntimeState runtime{*this};
  Tensors tensors{*this};
  FrameId frame = 0;
  /// Counts only loops that a compiler cannot unroll.
  unsigned loopDepth = 0;
  unsigned destructorDepth = 0;
  /// Static objects are being destroyed.
  bool isExiting = false;
  /// While above zero, nothing is recorded: a loop or an initialiser is only being studied.
  unsigned muted = 0;

  Walk &beginWalk(Walk::Kind kind, std::string name, SiteId site);
  void endWalk();
  Walk &walk() { return *current; }
  bool isDevice() const { return current->isDevice(); }

  template <typename Kind> void record(Kind event, SiteId site, Term guard = {}) {
    if (muted > 0 || state.isDead())
      return;
    event.condition = guard.exists() ? (state.path && guard) : state.path;
    if (event.condition.isFalse())
      return;
    assert(event.condition->type == boolType && site < trace.sites.size());
    event.isDoubtful = guard.exists() && isDoubtful(guard);
    event.order = static_cast<uint32_t>(current->events.size());
    event.site = site;
    event.frame = frame;
    if constexpr (std::is_base_of_v<Work, Kind>)
      event.device = runtime.device();
    current->events.emplace_back(std::move(event));
  }

  /// For what device code does that no simulation needs to see.
  void noteAside(std::vector<Event> &list, SiteId site) {
    if (muted == 0 && !state.isDead())
      list.push_back({static_cast<uint32_t>(current->events.size()), site, frame, state.path});
  }

  void assume(Term condition) { state.path = state.path && condition; }
  void stop() { state.path = terms.boolean(false); }
  /// Call when control came from `before` and all that did not arrive ended the program. What that
  /// proves is moved out of the path condition, which would otherwise grow with every check.
  void shedFacts(Term before);
  /// What holds of tensors here, also by facts that were shed.
  const std::vector<Literal> &tensorFacts();
  Term withSettledStatuses(Term condition) const;
  /// Drops the alternatives of a value that the path rules out.
  Term refined(Term value) const { return state.isDead() ? value : refined(value, state.path); }
  Term refined(Term value, Term path) const;
  /// A value that nothing is known about. In device code it may differ between threads.
  Term unknown(ScalarType type, Traits origin = trait::unknown);

  Term newVariable(std::string name, const TypeInfo &type, SiteId site,
                   Lifetime lifetime = Lifetime::Automatic, Traits origin = trait::unknown);

  Term load(const Place &place, ScalarType type);
  void store(const Place &place, Term value);
  void copy(const Place &destination, const Place &source, const TypeInfo &type);
  /// As load() and store(), for the evaluator's own bookkeeping: they record no access.
  Term peek(Term address, ScalarType type);
  void poke(Term address, Term value);
  /// Sets bytes to zero or to unknown ones. With no size, everything from the address on.
  void fill(Term address, Term size, Term bytes);
  void forget(Term address, Term size = {}, Traits origin = trait::unknown);
  void recordAccess(const Place &place, Access::Kind kind, Term size, bool isBulk = false);
  /// `address` is that of an element, `column` bytes after the start of the row that was named.
  void noteColumn(Term address, Term column);
  /// Completes the access with what the place says, once for each object that it may be in.
  void recordAt(const Place &place, Access access);
  /// An access by one instruction, which needs its address aligned to its size.
  void recordInstruction(const Place &place, Access::Kind kind, int64_t size, Term value = {});
  /// A kernel may change any number in its buffers. It rarely changes a pointer stored there.
  void forgetNumbersIn(Term pointer);
  /// After a barrier, other threads' writes are visible.
  void forgetSharedData();
  void synchronize(Barrier::Scope scope, SiteId site, int64_t groupSize = 0,
                   Barrier::Strength strength = Barrier::Partial);
  /// Ends the threads for which `condition` holds.
  void exitThreads(Term condition, bool isFailure, SiteId site);
  /// Notes where a new opaque value comes from.
  void explain(Term value, Origin origin);
  /// Forgets bytes, for a reason that the user can ask for.
  void giveUp(Term address, int64_t size, Origin why, Traits origin = trait::unknown);
  /// Notes code that the walk passes over.
  void noteGap(Reason gap);

  /// Marks the statuses that a value was made from as looked at.
  void use(Term value);
  void drop(Term value, SiteId site);

  // Ownership.cpp

  void noteAllocation(ObjectId object);
  void noteRelease(ObjectId object, Term guard);
  /// What `malloc` or `new` gives in a kernel.
  Term allocateOnHeap(Term bytes, SiteId site, std::string_view allocator,
                      std::string_view releasedBy);
  void release(const Target &target, std::string function, SiteId site, Space space = Space::Host);
  /// Hands what `value` points to, and all that it reaches, to code out of sight.
  void escape(Term value, SiteId site);
  /// Forgets the contents of what `value` points to, and of all that it reaches.
  void forgetReachable(Term value);
  /// Something that is no kernel in sight may write the object; or all that `value` reaches.
  void noteFilled(ObjectId object);
  void noteReachableFilled(Term value);
  /// Work is given the pointer, and may use it after the call has returned.
  void noteQueued(Term pointer);
  /// What it points to ends here, where `guard` holds.
  void expire(Term pointer, SiteId site, Term guard = {});
  /// Other code may change the variable whenever it runs.
  void exposeGlobal(ObjectId object) { globals.push_back(object); }
  /// Forgets what code out of sight can reach.
  void forgetExposed();
  void runUnseenCode(SiteId site);
  /// Forgets what the pointers inside an object lead to, but not the object.
  void forgetPointees(Term address);
  /// An opaque pointer may from now on point to anything that `value` reaches.
  void lend(Term value);
  /// Records which of the allocations from the `first` on can no longer be reached.
  void findLost(size_t first, Lose::Way way, SiteId site, Term guard = {});

  struct Allocation {
    ObjectId object = 0;
    /// Where it was made and has not been released, handed on or lost.
    Term isHeld;
  };
  /// Values that were computed from a `sizeof`, in 64 bits.
  llvm::DenseSet<Term> byteCounts;
  /// Values that count elements of more than a byte.
  llvm::DenseSet<Term> elementCounts;
  /// What the walk has allocated, in order.
  std::vector<Allocation> allocations;
  /// Addresses that active calls hold outside memory: `this`, references and result slots.
  std::vector<Term> borrowed;
  /// The addresses of the scalars in a kernel's parameters that nothing has looked at yet.
  llvm::DenseSet<Term> unread;
  UnusedLoads unusedLoads;
  /// By the bytes of their boxes.
  std::map<int64_t, ObjectId> tensorMaps;
  bool hasRunUnseenCode = false;
  /// The code that is being passed over is known, and releases nothing.
  bool onlyLends = false;
  /// By address, the pointer fields of plain structures that the host code has named, each with the
  /// call that did so last.
  llvm::DenseMap<Term, std::pair<std::string_view, FrameId>> fields;

private:
  // Fields.cpp
  void noteFieldRead(const Place &place, Term value);
  void noteFieldWrite(const Place &place, Term value);

  bool isDoubtful(Term guard) const;
  bool tracksContents(ObjectId object) const;
  Term columnOf(const Target &target, int64_t width) const;
  void copyUnlisted(Term destination, Term source, int64_t size);
  Allocation *allocationOf(ObjectId object);
  void noteOverwrite(const Place &place, Term value);
  using Objects = llvm::SmallSetVector<ObjectId, 8>;
  Objects reachableFrom(Objects objects);
  Objects reachableFrom(Term value);
  Objects exposedObjects() const;
  void handOver(const Objects &objects, SiteId site);
  Term asPossiblePointer(Term value);
  /// Objects, each with the condition under which it can be reached.
  using Reach = llvm::MapVector<ObjectId, Term>;
  void addTargets(Reach &reach, Term value, Term guard);
  void extendReach(Reach &reach);

  Walk *current = nullptr;
  llvm::DenseMap<Term, bool> settled;
  llvm::DenseSet<Term> usedValues;
  llvm::DenseMap<Term, SiteId> droppedStatuses;
  llvm::DenseMap<std::pair<ObjectId, Term>, Term> columns;
  llvm::DenseSet<ObjectId> exposed;
  /// A path that came from `before` has gone on only where `after` holds.
  struct ShedFact {
    Term before;
    Term after;
    std::vector<Literal> literals;
  };
  std::vector<ShedFact> shedTensorFacts;
  /// The path that tensorFacts() was last asked on, and its answer.
  std::pair<Term, std::vector<Literal>> knownOfTensors;
  std::vector<ObjectId> globals;
};

/// Raises a counter for a scope.
class Nesting {
public:
  explicit Nesting(unsigned &depth, bool applies = true) : depth(depth), step(applies ? 1 : 0) {
    depth += step;
  }
  ~Nesting() { depth -= step; }
  Nesting(const Nesting &) = delete;
  Nesting &operator=(const Nesting &) = delete;

private:
  unsigned &depth;
  unsigned step;
};

} // namespace warplint
