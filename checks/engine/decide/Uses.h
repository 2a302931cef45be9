// Which bytes of the host's objects a piece of queued work touches.
#pragma once

#include "engine/trace/Trace.h"

namespace warplint {

struct Use {
  Term condition;
  Term offset;
  Term size;
  bool writes = false;
  /// The kernel's access; zero for other work.
  SiteId site = 0;
  bool isAtomic = false;
  /// Volatile or system-wide: meant to be seen while the kernel runs.
  bool isSystemWide = false;
  /// The offset that the first thread of the first block uses.
  Term firstOffset;
  /// The kernel has not waited for the grid before it when it comes here.
  bool isEarly = false;
};

/// What one piece of work does to one object.
struct Footprint {
  std::vector<Use> uses;
  /// Why there may be more uses than these.
  std::optional<Reason> omission;
  /// Every byte of `uses` lies in it.
  Range bytes{0, -1};

  bool mayMeet(const Range &other) const {
    return !uses.empty() && bytes.low <= other.high && other.low <= bytes.high;
  }
};

/// The bytes that `size` of them at `offset` may cover.
Range bytesAt(Term offset, Term size);

/// The pointers that the work is given, and the stream that it goes to; no term if it is no work.
llvm::SmallVector<Term> pointersOf(const AnyEvent &work);
Term streamOf(const AnyEvent &work);
/// The objects that the work is given, less those that only something unfixed chooses.
std::vector<ObjectId> objectsOf(const AnyEvent &work);
/// Its name in quotes, such as "kernel 'scale'".
std::string describeWork(const AnyEvent &work);

/// Remembers its answers, and gives identical launches the same one.
class Uses {
public:
  explicit Uses(const Trace &trace) : trace(trace) {}

  const Footprint &of(const AnyEvent &work, ObjectId object, bool onlyWrites);

  /// What a kernel touches besides the buffers that it is given.
  struct Reach {
    std::vector<ObjectId> globals;
    /// Why it may touch any other memory too.
    std::optional<Reason> blindSpot;
  };
  const Reach &reachOf(const Launch &launch);

private:
  const AnyEvent &firstLike(const AnyEvent &work);

  const Trace &trace;
  std::map<std::tuple<const AnyEvent *, ObjectId, bool>, Footprint> footprints;
  std::map<const Walk *, Reach> reaches;
  std::map<std::vector<uint32_t>, const AnyEvent *> launchesByTerms;
  llvm::DenseMap<const AnyEvent *, const AnyEvent *> firstLaunches;
};

} // namespace warplint
