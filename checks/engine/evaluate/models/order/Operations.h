// Fences, barriers with phases, asynchronous copies and clusters: the events that PTX and the
// libraries' forms of them have in common.
#pragma once

#include "engine/evaluate/models/Call.h"

namespace warplint {

class OrderModel {
public:
  OrderModel(Machine &machine, SiteId site) : machine(machine), terms(machine.terms), site(site) {}

  void fence(Fence::Scope scope, bool acquires = true, bool releases = true);
  void fence(Fence::Kind kind);

  /// Of the mbarrier at an address. No term for an address that is not known.
  void signal(Signal::Kind kind, Term barrier, Term amount = {});
  /// Gives whether the phase has ended.
  Term tryWait(Term barrier, Term parity);
  /// The barrier's phase waits for all of the thread's earlier `cp.async`.
  void deliverCopies(Term barrier);
  /// No `threads` means all of the block's.
  void namedBarrier(Term number, Term threads, bool waits, bool isAligned);
  void clusterBarrier(Signal::Kind kind);
  void orderGrids(bool waits);

  /// `cp.async`. One that pads with zeros has no `source`, since it may read none of it.
  struct ThreadCopy {
    Place destination;
    Place source;
    Term size;
    bool isOneInstruction = true;
    bool passesCache = false;
  };
  void copy(const ThreadCopy &copy);

  /// Either end has no term if it is not known or lies behind a tensor map.
  struct BulkCopy {
    Term destination;
    Term source;
    Term size;
    /// A copy with none belongs to a batch.
    std::optional<Term> barrier;
    /// The blocks of the cluster that each get the data and the signal.
    Term receivers;
    bool reduces = false;
    int64_t alignment = 16;
  };
  void copy(const BulkCopy &copy);
  /// Takes the size from the map, whose address is given.
  void copyTensor(BulkCopy copy, Term map);
  /// `wgmma` reads a matrix from here.
  void readMatrix(Term address);

  void commit(Engine engine);
  void wait(Engine engine, Term batchesLeft);

  /// The same place in the shared memory of another block of the cluster.
  Term inBlock(Term address, Term rank);
  Dim3 indexInCluster() const;
  Term rankInCluster() const;

private:
  void record(Signal event, Term barrier);
  void touchInBulk(Term address, Access::Kind kind, const BulkCopy &copy);
  bool isShared(Term address) const;

  Machine &machine;
  TermPool &terms;
  SiteId site;
};

/// What a `memory_order` may do.
struct MemoryOrder {
  explicit MemoryOrder(Term order);
  bool acquires = true;
  bool releases = true;
};
/// For the `thread_scope` that the call is given, or nvcc's number for one.
Fence::Scope scopeOf(const Call &call, Term scope);

/// Each carries out a call of its kind, as the models of Call.h do.
Term callFence(Machine &machine, const Call &call);
Term callPhase(Machine &machine, const Call &call);
Term callCluster(Machine &machine, const Call &call);
Term callTransfer(Machine &machine, const Call &call);
Term callPipeline(Machine &machine, const Call &call);

/// The arguments without the tags that choose an overload of `cuda::ptx`.
llvm::SmallVector<Argument, 4> operandsOf(const Call &call);

} // namespace warplint
